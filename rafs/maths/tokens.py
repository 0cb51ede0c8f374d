"""Cuts text that mixes prose, plain maths and LaTeX into tokens, in one pass."""

import re
from string import ascii_letters
from unicodedata import normalize

from msgspec import Struct

from rafs.maths.symbols import DISPLAYS, IGNORED, MATRICES, RESERVED, SUPERSCRIPTS, SYMBOLS, Kind

MAX_INLINE = 600
"""A `$` whose partner is further away than this is a currency sign."""
MAX_PRODUCT_LETTERS = 3
"""In maths mode, `abc` is a product and `area` is a word."""
_FROM_SUPERSCRIPT = str.maketrans(SUPERSCRIPTS, "-0123456789")
_ALPHABET = ascii_letters[:26]
"""A run of it, such as `abcd`, is a product at any length."""


class Token(Struct, gc=False):
    """`text` is the symbol's one name, or the source text of a number or of words."""

    kind: Kind
    text: str
    start: int
    end: int
    maths: bool
    """Whether it stands between maths delimiters."""


_CURRENCY_CODE = r"(?:Rs\.?|USD|EUR|GBP|INR)(?= ?[0-9])"
_CODE = re.compile(_CURRENCY_CODE)
_WORD = (
    rf"(?!(?:{'|'.join(RESERVED)})(?![A-Za-z])|m(?:ax|in)\([-0-9]|{_CURRENCY_CODE})"
    r"(?:[A-Za-z]{2,}+(?:['’][a-z]++|-[a-z]{3,}+)*+|[aAI](?= [a-z]{3})|I['’][a-z]++)"
)
_SPACED = r"(?:(?<=[$€£])|(?=[0-9]{1,3}(?: [0-9]{3})? 000))[1-9][0-9]{0,2}(?: [0-9]{3}(?![0-9]))++"
"""Digits grouped by spaces, where they can't be a list: `$17 500`, `40 000`."""
_NUMBER = (
    rf"(?:{_SPACED}|"
    r"[1-9][0-9]{0,2}(?:(?:,|\{,\}|,\\! ?|\\,)[0-9]{3}(?![0-9]))++|[0-9]++|(?<![A-Za-z.)])(?=\.[0-9]))"
    r"(?:\.[0-9]*+\\(?:overline|bar)\{[0-9]++\}|\.[0-9]++)?"
)
_TEXT = r"(?:text(?:bf|it|rm|normal)?|mbox|math(?:rm|it)|operatorname|tag|label) ?\{[^{}]*+\}"
_ENVIRONMENT = r"(?:begin|end)\{[A-Za-z]++\*?\}"
_SEGMENT = r"overline\{[A-Z]{2}\}"
_ANGLE = r"(?:m ?)?(?:\\angle|∠) ?(?:\{[A-Z]{1,3}\}|[A-Z]{1,3}+|[0-9])(?![0-9a-z])"
_WHOLE_ANGLE = re.compile(_ANGLE)
_EXPONENT = re.compile("-?[0-9]{1,4}")
_SHORT = r"[(){}+,^\n/_:?]|[-=](?![=>])|\.(?![.0-9])|[0-9]++(?![.,{\\]| [0-9]{3})|[b-ln-zB-HJ-Z](?![A-Za-z])"
"""The commonest pieces, which are tried first. None may open a longer piece, as `m` does `m∠A`."""
_PIECE = re.compile(
    rf"[^\S\n]*+(?:{_SHORT}|(?<=[0-9] )% (?=[0-9])"
    rf"|\\(?:[()\[\]]|{_TEXT}|{_ENVIRONMENT}|{_SEGMENT}|not=|(?!angle)[A-Za-z]++|[^a\n])"
    rf"|{_NUMBER}|{_ANGLE}|{_WORD}(?: {_WORD})*+|{_CURRENCY_CODE}|\\?[A-Za-z]++"
    rf"|[{SUPERSCRIPTS}]++|\.\.\.|<<|>>|[<>=~]=|(?<= )!=|[=-]>|\$\$|\*\*|\S)"
)
"""One token with the space before it. The pieces cover the text, so their lengths give their places."""

_DIGITS = frozenset("0123456789.")
_VULGAR_FRACTIONS = frozenset("½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞")
_SPELLINGS: dict[str, tuple[Kind, str]] = {
    **SYMBOLS,
    **RESERVED,
    "% ": ("operator", "mod"),  # As in `17 % 5`.
    **{letter: ("letter", letter) for letter in ascii_letters if letter not in "aAI"},
    **{str(number): ("number", str(number)) for number in range(101)},
}
_PLAIN = {
    space + spelling: (kind, name, len(spelling))
    for spelling, (kind, name) in _SPELLINGS.items()
    for space in ("", " ")
    if kind != "delimiter" and name != "\n"
}
"""The pieces that mean the same wherever they stand, which is most of them."""


def tokenize(text: str, *, maths: bool = False) -> list[Token]:
    """Cut text into tokens.

    Args:
        text: Prose, plain maths and LaTeX, in any mix.
        maths: Read it as if it stood between maths delimiters.

    Returns:
        The tokens in order, each with its place in `text`.

    Example:
        >>> [token.text for token in tokenize("3 × 4 = 12")]
        ['3', '*', '4', '=', '12']
    """
    reader = _Reader(text, maths)
    tokens, end = reader.tokens, 0
    for piece in _PIECE.findall(text.rstrip()):
        end += len(piece)
        if plain := _PLAIN.get(piece):
            kind, name, length = plain
            tokens.append(Token(kind, name, end - length, end, reader.maths))
        else:
            reader.read(piece.lstrip() or "\n", end)
    return tokens


class _Reader:
    """Reads the pieces whose meaning depends on the mode, and keeps track of that mode."""

    __slots__ = ("always", "closer", "in_matrix", "maths", "text", "tokens")

    def __init__(self, text: str, maths: bool) -> None:
        self.text = text
        self.tokens: list[Token] = []
        self.maths = self.always = maths
        self.closer = ""
        self.in_matrix = False

    def read(self, piece: str, end: int) -> None:
        start = end - len(piece)
        kind: Kind | None
        if piece in _SPELLINGS:
            kind, name = _SPELLINGS[piece]
            if kind == "delimiter":
                kind = self._delimit(name, start)
            elif name == "\n" and self.maths:
                kind = self._end_line(end)
        elif piece[0] in _DIGITS:
            kind, name = "number", piece
        elif piece in IGNORED:
            kind, name = self._layout(piece, start)
        elif piece in ("max", "min") and self.text.startswith("(", end):
            kind, name = "function", piece
        elif _CODE.match(self.text, start):
            kind, name = SYMBOLS["€"]
        elif piece in _VULGAR_FRACTIONS:
            self.tokens.append(Token("command", "frac", start, end, self.maths))
            self.tokens += [
                Token("number", digit, start, end, self.maths) for digit in normalize("NFKC", piece)[::2]
            ]
            return
        elif piece[0] not in ascii_letters or "\\" in piece or "∠" in piece:
            kind, name = self._markup(piece)
        elif not self.maths and (len(piece) > 1 or _is_article(self.text, end)):
            kind, name = "words", piece
        else:
            self.tokens += _names(piece, start, self.maths)
            return
        if kind:
            self.tokens.append(Token(kind, name, start, end, self.maths))

    def _delimit(self, name: str, start: int) -> Kind:
        if name == self.closer:
            self._leave()
        elif name == "$" and (self.closer or not _opens_maths(self.text, start)):
            return "currency"
        elif name != r"\)":
            self.maths, self.closer = True, r"\)" if name == r"\(" else name
        return "delimiter"

    def _leave(self) -> None:
        self.maths, self.closer, self.in_matrix = self.always, "", False

    def _end_line(self, end: int) -> Kind | None:
        """A formula may run over lines, but an unclosed one ends with its paragraph."""
        if not self.text.startswith("\n", end):
            return None
        self._leave()
        return "break"

    def _layout(self, piece: str, start: int) -> tuple[Kind | None, str]:
        if piece == "**" and _is_power(self.text, start):
            return "operator", "^"
        return ("break" if piece == "&" and self.in_matrix else None), piece

    def _markup(self, piece: str) -> tuple[Kind | None, str]:
        """An angle, a command with its argument, or a sign that we don't know."""
        command, brace, argument = piece.partition("{")
        argument = argument[:-1].strip()
        if _WHOLE_ANGLE.fullmatch(piece):
            points = "".join(filter(str.isalnum, piece.rpartition("angle")[2])).lstrip("m")
            return "letter", "∠" + min(points, points[::-1])
        if piece[0] != "\\" and _EXPONENT.fullmatch(exponent := piece.translate(_FROM_SUPERSCRIPT)):
            return "superscript", f"^{exponent}"
        if not (brace and piece.endswith("}")):
            return "unknown", piece
        if command in (r"\begin", r"\end"):
            return self._environment(argument.rstrip("*"), opens=command == r"\begin")
        if command == r"\overline":
            return "letter", argument
        if not argument or command in (r"\tag", r"\label"):
            return None, ""
        return RESERVED.get(argument) or ("words", argument)

    def _environment(self, name: str, *, opens: bool) -> tuple[Kind, str]:
        if name in MATRICES:
            self.in_matrix = opens
            return ("command", MATRICES[name]) if opens else ("close", "matrix end")
        if name not in DISPLAYS:
            return "unknown", f"\\{'begin' if opens else 'end'}{{{name}}}"
        if self.closer in ("", name):
            self.maths, self.closer = (True, name) if opens else (self.always, "")
        return "delimiter", "$$"


def _is_article(text: str, end: int) -> bool:
    """Whether the `a` or `I` that ends here has a word after it."""
    following = text[end : end + 4]
    return len(following) == 4 and following[0] == " " and following[1:].isalpha() and following.islower()


def _names(piece: str, start: int, maths: bool) -> list[Token]:
    """Letters side by side: a word, a segment such as `AB`, or a product."""
    if len(piece) == 1 or (piece.isupper() and piece.isalpha()):
        return [Token("letter", piece, start, start + len(piece), maths)]
    if any(len(word) > MAX_PRODUCT_LETTERS and word not in _ALPHABET for word in piece.split()):
        return [Token("words", piece, start, start + len(piece), maths)]
    return [
        Token(
            "letter" if letter.isalpha() else "operator" if letter == "-" else "unknown",
            letter,
            at,
            at + 1,
            maths,
        )
        for at, letter in enumerate(piece, start)
        if letter != " "
    ]


def _is_power(text: str, at: int) -> bool:
    """Python's `2**3`, as against Markdown's bold."""
    before, after = text[max(at - 1, 0) : at], text[at + 2 : at + 3]
    return (
        (before.isalnum() or before == ")") and (after.isdigit() or after == "(")
    ) or before == after == " "


def _opens_maths(text: str, at: int) -> bool:
    """Tell the `$` of `$5x$` from those of `$5 and $6`, or of `5$ and 6$`."""
    partner = text.find("$", at + 1, at + MAX_INLINE)
    while partner > 0 and text[partner - 1] == "\\":
        partner = text.find("$", partner + 1, at + MAX_INLINE)
    if partner < 0 or text[max(at - 1, 0) : at].isdigit() or text.startswith("<<", at + 1):
        return False
    inside = text[at + 1 : partner]
    if "\n\n" in inside:
        return False
    if not inside.lstrip(" -.")[:1].isdigit():
        return "\\" in inside or not text[partner + 1 : partner + 2].isdigit()
    after = text[partner + 1 : partner + 2]
    return not (after.isdigit() or after == "<") and (
        inside[-1] != " " or (inside[0] == " " and "\\" in inside)
    )
