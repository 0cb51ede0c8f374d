"""Every spelling of a symbol, in LaTeX, Unicode or plain text, mapped to one kind and one name."""

from typing import Literal

from rafs.maths.words import word_set

Kind = Literal[
    "number",
    "letter",  # a variable
    "words",  # a run of prose, or the inside of \text{}
    "constant",
    "operator",
    "postfix",
    "superscript",  # an exponent in raised digits
    "relation",
    "function",
    "command",  # takes arguments in braces
    "open",
    "close",
    "currency",
    "delimiter",  # enters or leaves maths mode
    "break",  # punctuation and spacing that end a formula
    "annotation",  # the brackets of a GSM8K calculator note
    "unknown",
]

_GREEK = "alpha beta gamma delta epsilon theta lambda mu rho sigma tau phi varphi psi zeta omega ell Delta"
_FUNCTIONS = "sin cos tan cot sec csc arcsin arccos arctan log ln exp cis gcd lcm min max det"

# kind -> name -> other spellings. A name is a spelling too, except that LaTeX words need their backslash.
_SPELLINGS: dict[Kind, dict[str, str]] = {
    "operator": {
        "+": "",
        "-": "− –",
        "*": r"\times \cdot \ast × · ⋅ ∗ \*",
        "/": "",
        "÷": r"\div",
        "^": "",
        "_": "",
        "±": r"\pm",
        "∓": r"\mp",
        "mod": r"\bmod \mod",
        "pmod": r"\pmod",
        "choose": r"\choose",
    },
    "postfix": {"!": "", "%": r"\%", "°": r"\circ \degree º"},
    "relation": {
        "=": "==",
        "≈": r"\approx ~= ≅",
        "≡": r"\equiv",
        "≠": r"\ne \neq != \not=",
        "<": r"\lt",
        ">": r"\gt",
        "≤": r"\le \leq \leqslant <=",
        "≥": r"\ge \geq \geqslant >=",
    },
    "constant": {"pi": r"\pi π", "infinity": r"\infty ∞"},
    "function": {name: "\\" + name for name in _FUNCTIONS.split()},
    "command": {
        "frac": r"\frac \dfrac \tfrac \cfrac",
        "binom": r"\binom \dbinom \tbinom",
        "sqrt": r"\sqrt √",
        "boxed": r"\boxed \fbox",
        "sum": r"\sum",
        "prod": r"\prod",
    },
    "letter": {name: "\\" + name for name in _GREEK.split()}
    | {"theta": r"\theta θ", "alpha": r"\alpha α", "beta": r"\beta β"},
    "open": {"(": "", "[": "", "{": "", r"\{": r"\lbrace", "⌊": r"\lfloor", "⌈": r"\lceil", "|": r"\lvert"},
    "close": {")": "", "]": "", "}": "", r"\}": r"\rbrace", "⌋": r"\rfloor", "⌉": r"\rceil"},
    "currency": {r"\$": "€ £ ¥ ₹"},
    "delimiter": {r"\(": r"\[", r"\)": r"\]", "$$": "", "$": ""},
    "break": {
        ",": "",
        ".": "",
        ";": "",
        ":": "",
        "?": "",
        "\n": "",
        "\\\\": r"\quad \qquad",
        "⇒": r"\implies \Rightarrow \Longrightarrow \iff \Leftrightarrow \Longleftrightarrow => ⟹ \therefore",
        "→": r"\to \rightarrow ->",
    },
    "annotation": {"<<": "", ">>": ""},
    "unknown": {"…": r"... \dots \ldots \cdots \dotsb \dotsm"},
}

SYMBOLS: dict[str, tuple[Kind, str]] = {
    spelling: (kind, name)
    for kind, names in _SPELLINGS.items()
    for name, others in names.items()
    for spelling in ([] if name.isascii() and name.isalpha() else [name]) + others.split()
} | {r"\rvert": ("open", "|"), r"\vert": ("open", "|")}

# Words that are maths even with no backslash.
RESERVED: dict[str, tuple[Kind, str]] = {
    name: ("function", name)
    for name in sorted(word_set("sin cos tan arcsin arccos arctan cis log ln gcd lcm"))
} | {
    "GCD": ("function", "gcd"),
    "GCF": ("function", "gcd"),
    "LCM": ("function", "lcm"),
    "sqrt": ("command", "sqrt"),
    "pi": ("constant", "pi"),
    "mod": ("operator", "mod"),
}

SUPERSCRIPTS = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"

# Layout with no meaning.
IGNORED = (
    word_set(r"\left \right \big \Big \bigg \Bigg \bigl \bigr \Bigl \Bigr \biggl \biggr")
    | word_set(r"\displaystyle \limits \nonumber \notag \, \; \: \! & ** ` #")
    | {"\\ "}
)

# Environments that only line formulas up.
DISPLAYS = frozenset(["align", "aligned", "equation", "eqnarray", "gather", "gathered", "split", "multline"])

MATRICES = {"pmatrix": "matrix", "bmatrix": "matrix", "vmatrix": "det"}

CLOSING = {"(": ")", "[": "]", "{": "}", "⌊": "⌋", "⌈": "⌉", "|": "|"}
