"""Rewrites the numbers and signs of other languages as English writes them, with every offset unchanged."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple
from unicodedata import normalize

from rafs.reading.language import separators

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_ACCENTED = {
    code: ord(plain)
    for code in range(0xC0, 0x180)
    if chr(code).isalpha() and (plain := normalize("NFD", chr(code))[0]).isascii()
}
# Chinese puts no space after a comma, so a plain one would pass for a mark inside a number.
_SIGNS = _FULL_WIDTH | str.maketrans("，、。：；！？【】\u3000∶", ";;;;;;;() :")
_LETTERS = _ACCENTED | str.maketrans("ßœ'’", "soxx")
_WORD = re.compile(r"[a-zA-ZÀ-ÖØ-öø-ſ](?:[a-zA-ZÀ-ÖØ-öø-ſ]|['’](?=[^\W\d]{2}))++")
_WIDE_MARK = re.compile(r"(?<=[０-９])，(?=[０-９]{3}(?![０-９]))|(?<=\d)：(?=\d)")
_REAIS = re.compile(r"(?<![\w$\\])R\\?\$(?= ?\d)")

_POINT = r"(?:[.,]|\{[.,]\})"
_SPACE = r"(?:[ \xa0\u2009\u202f]|\\[, ])"
_NUMERAL = re.compile(rf"(?<![\d_])(?<!_\{{)\d++(?:{_POINT}\d++|{_SPACE}\d{{3}}(?!\d))++")
_MARK = re.compile(r"(\D++)")
_COLON = re.compile(r"(?<=[\d)€])( ?):\1(?=[\d(])")
_LABELLED = re.compile(r"[^\W\d] \d{1,2} $")


class Mark(NamedTuple):
    """A number or a colon at `start`, and what to write in its place."""

    start: int
    likely: str
    other: str
    """Its other fair reading, if it has one."""
    kind: Literal["numeral", "decimal", "division", "colon"]
    """A `decimal` such as `1,2` may be a list instead, and a `colon` is division only if that is true."""

    @property
    def end(self) -> int:
        return self.start + len(self.likely)


def with_plain_signs(text: str) -> str:
    """The text with ASCII for full-width characters, Chinese punctuation and the accents of words.

    >>> with_plain_signs("１２＋３＝１５，más")
    '12+3=15;mas'
    """
    text = _REAIS.sub(lambda found: "€".rjust(len(found[0])), text)
    text = _WIDE_MARK.sub(lambda found: found[0].translate(_FULL_WIDTH), text).translate(_SIGNS)
    return _WORD.sub(lambda found: found[0].translate(_LETTERS), text)


def find_marks(text: str, language: str, *, decimal: str) -> list[Mark]:
    """Find what a language with a decimal comma writes otherwise than English does.

    A number such as `1.250` has two readings. It is taken for a decimal only if it doesn't end in 0, and its
    mark is the one that the text's other decimals have.

    Args:
        text: A problem or a trace.
        language: The language whose conventions it may follow.
        decimal: The decimal mark to assume if none of the text's numbers shows it.

    Returns:
        The marks in order.

    Example:
        >>> [mark.likely for mark in find_marks("1.250,50 - 1.200 = 50,5", "es", decimal=",")]
        ['01250.50', '1,200', '50.5']
    """
    if separators(language).decimal != ",":
        return []
    numerals = [found for found in _NUMERAL.finditer(text) if not _is_pair(text, found)]
    points = Counter(_decimal_mark(_MARK.split(found[0])) for found in numerals)
    groups = Counter(found[0][-4:-3] for found in numerals if found[0].endswith("0"))
    decimal = max((decimal, ",", "."), key=lambda mark: (points[mark], -groups[mark]))
    marks = [mark for found in numerals if (mark := _numeral(found, decimal))]
    return sorted([*marks, *_colons(text, language)])


def rewritten(text: str, marks: Iterable[Mark], offset: int = 0) -> str:
    """The text, which starts at `offset`, with each mark's likely reading in its place."""
    pieces, position = [], 0
    for mark in marks:
        pieces += [text[position : mark.start - offset], mark.likely]
        position = mark.end - offset
    return "".join([*pieces, text[position:]])


def _is_pair(text: str, numeral: re.Match[str]) -> bool:
    """Such as the point `(1,2)`, the interval `]0,1]` and the set `\\{1,2\\}`."""
    start, end = numeral.span()
    before = text[max(start - 8, 0) : start].removesuffix("-")
    opens = before.endswith(("(", "[", "]", "\\{")) and not before.endswith(("\\(", "\\["))
    return opens and "," in numeral[0].replace("{,}", "") and text.startswith((")", "]", "[", "\\}"), end)


def _decimal_mark(parts: list[str]) -> str:
    """The last mark of a numeral's digits and marks, if it can only be a decimal mark."""
    *before, last = (mark.strip("{}") for mark in parts[1::2])
    may_group = not before and len(parts[0]) <= 3 and len(parts[-1]) == 3 and parts[0][0] != "0"
    return last if last in (",", ".") and last not in before and not may_group else ""


def _numeral(found: re.Match[str], decimal: str) -> Mark | None:
    """`None` for what is no one number, as the list `1,2,3` and the date `3.10.2024` are not."""
    start, parts = found.start(), _MARK.split(found[0])
    as_decimal = f"{''.join(parts[:-2:2])}.{parts[-1]}".zfill(len(found[0]))
    groups = parts[:-2] if (point := _decimal_mark(parts)) else parts
    if groups[1:] and (len(groups[0]) > 3 or any(len(digits) != 3 for digits in groups[2::2])):
        return None
    if point:
        return Mark(start, as_decimal, "", "decimal" if parts[1:-1] == [","] else "numeral")
    grouped = _MARK.sub(lambda mark: {1: ",", 2: "\\,", 3: "{,}"}[len(mark[0])], found[0])
    if len(parts) > 3 or parts[1].strip("{}") not in (",", "."):
        return Mark(start, grouped, "", "numeral")
    is_decimal = decimal in parts[1] and not found[0].endswith("0")
    return Mark(start, *((as_decimal, grouped) if is_decimal else (grouped, as_decimal)), "numeral")


def _colons(text: str, language: str) -> Iterator[Mark]:
    for found in _COLON.finditer(text):
        at = found.end(1)
        # French also sets a space before the colon of a label, as in `Jour 2 : 5 × 3`.
        may_label = language == "fr" and _LABELLED.search(text, max(at - 6, 0), at)
        yield Mark(at, "÷", ":", "division" if found[1] and not may_label else "colon")
