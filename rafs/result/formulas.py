"""Finds the LaTeX in a text, and turns it into MathML, which browsers draw with no script."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from math_core import LatexError, LatexToMathML

MAX_CHARACTERS = 5_000
"""A longer formula is shown as source, which bounds the converter's work."""
MAX_CONSTRUCTS = 400
"""The converter recurses once for each command, group or script that is open, with no limit of its own."""
MAX_DEPTH = 32
"""Of MathML elements. A browser's work grows much faster than the nesting."""
CACHE_SIZE = 256
"""How many drawn formulas are remembered. A trace writes the same few again and again."""

_GROUP = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}"
_ENVIRONMENT = r"(?:align|aligned|equation|eqnarray|gather|multline|array|cases|[pbv]?matrix)\*?"
# Each pattern stops at the next opener, so an unclosed one costs no second pass.
_FORMULA = re.compile(
    rf"""\\[\\$]
    | \\\[ (?P<brackets>(?:[^\\]++|\\[^\[\]])++) \\\]
    | \$\$ (?P<doubled>(?:[^\\$]++|\\.)++) \$\$
    | (?P<environment>\\begin\{{(?P<name>{_ENVIRONMENT})\}}
        (?:[^\\]++|\\(?!(?:begin|end)\{{(?P=name)\}}).)*+ \\end\{{(?P=name)\}})
    | \\\( (?P<parentheses>(?:[^\\]++|\\[^()])++) \\\)
    | \$(?:(?<!\d\$)|(?=[\\^]))(?!<<) (?P<dollars>(?:[^\\$\n]++|\\.|\n(?!\s*\n))++) \$(?!\.?\d|<<)
    | (?P<bare>\\(?:boxed|sqrt|[dt]?frac)(?:{_GROUP}){{1,2}})""",
    re.VERBOSE | re.DOTALL,
)
_DISPLAYED = ("brackets", "doubled", "environment")
_AMOUNT = re.compile(r"\s?-?\.?\d")
_PROSE_WORD = re.compile(r"\s[a-zA-Z]{3}")
_MARKUP = re.compile(r"\\[a-zA-Z]|[\^_]\{")
_CONSTRUCT = re.compile(r"[\\{^_']")
_COMMAND = re.compile(r"\\([a-zA-Z]+|.)")
_ESCAPED_OR_SIGN = re.compile(r"(\\.)|[%$]")
_TAG_EDGE = re.compile("</|/>|<")

# These define commands, make links, or recolour, hide or move text. A reader should see that they are there.
_SHOWN_AS_SOURCE = frozenset(
    """def gdef edef xdef let futurelet newcommand renewcommand providecommand DeclareMathOperator
    label ref eqref color textcolor colorbox fcolorbox phantom hphantom vphantom genfrac mathchoice
    raisebox hspace mspace kern mkern hskip mskip rlap llap clap mathrlap mathllap mathclap""".split()  # noqa: SIM905
)
_MACROS = {
    "dotsb": r"\cdots",
    "dotsc": r"\ldots",
    "dotsm": r"\cdots",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "tag": r"\qquad(#1)",
}
_CONVERTER = LatexToMathML(
    macros=_MACROS,
    allow_unreliable_rendering=True,
    fancy_error=False,
    max_expansions=MAX_CONSTRUCTS,
)


class Formula(NamedTuple):
    """LaTeX at `start:end` of a text, delimiters included."""

    start: int
    end: int
    latex: str
    display: bool


def find_formulas(text: str) -> Iterator[Formula]:
    """The formulas of a text, in order."""
    position = 0
    while found := _FORMULA.search(text, position):
        kind, position = found.lastgroup, found.end()
        if kind == "dollars" and _is_money(found[kind]):
            position = found.start() + 1
        elif kind:
            yield Formula(found.start(), position, found[kind], kind in _DISPLAYED)


def _is_money(between: str) -> bool:
    """Whether the text between two dollar signs runs from one price to the next.

    A closing sign with a number after it, or an opening one with a number before it, never gets here.
    """
    padded_before, padded_after = between[0].isspace(), between[-1].isspace()
    if is_latex(between):
        return bool(_AMOUNT.match(between)) and padded_after and not padded_before
    if _AMOUNT.match(between):
        ends_in_operator = between.rstrip()[-1] in "+-*/=×("
        return padded_before != padded_after or ends_in_operator or bool(_PROSE_WORD.search(between))
    return (padded_before or padded_after) and bool(_PROSE_WORD.search(between))


def is_latex(text: str) -> bool:
    """Whether text with no delimiters is LaTeX. `2^10` is not, and would be drawn as 2¹0."""
    return _MARKUP.search(text) is not None


@lru_cache(maxsize=CACHE_SIZE)
def to_mathml(latex: str, *, display: bool) -> str | None:
    """MathML, or `None` for a formula that is better shown as it was written."""
    if len(latex) > MAX_CHARACTERS or len(_CONSTRUCT.findall(latex)) > MAX_CONSTRUCTS:
        return None
    if not _SHOWN_AS_SOURCE.isdisjoint(_COMMAND.findall(latex)):
        return None
    # A model means per cent and dollars, where TeX would drop the rest of the line or stop.
    latex = _ESCAPED_OR_SIGN.sub(lambda found: found[1] or f"\\{found[0]}", latex)
    try:
        mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError:
        return None
    if mathml.count("</") < MAX_DEPTH:
        return mathml
    depths = accumulate(1 if edge == "<" else -1 for edge in _TAG_EDGE.findall(mathml))
    return mathml if max(depths) <= MAX_DEPTH else None
