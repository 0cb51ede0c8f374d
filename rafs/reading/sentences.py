"""Cuts a passage into sentences, by rules that look at the words and hardly at the white space."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rafs.reading.words import ABBREVIATIONS, DANGLING, SHORTENED

MAX_LABEL = 24
"""Characters in a label such as `Case 2:`, which stays with the words after it."""

# Each formula pattern stops at the next opener, so an unclosed one costs no second pass.
DISPLAY = r"\\\[(?:[^\\]++|\\[^\[\]])*+\\\]|\$\$(?:[^$]++|\$(?!\$))++\$\$"
INLINE = r"\\\((?:[^\\]++|\\[^()])*+\\\)"
_ENVIRONMENT = r"\\begin\{(?P<name>\w+\*?)\}(?:[^\\]++|\\(?!(?:begin|end)\{(?P=name)\}))*+\\end\{(?P=name)\}"
_DISPLAY_ENVIRONMENTS = ("align", "equation", "eqnarray", "gather", "multline")
_CLOSERS = r"""(?:[$*"'”’)]|\\\))*+"""
_EVENT = re.compile(
    rf"""\n|\.{_CLOSERS}(?=\s)|:\**+(?=\s)|\?{_CLOSERS}(?=\s)|!(?<=[a-z]{{2}}!){_CLOSERS}(?=\s)|。"""
    rf"|{INLINE}|{DISPLAY}|{_ENVIRONMENT}"
)
_MARKER = r"""(?:
      (?:\#{1,3}|\#{5,6}|\#{4}(?=[ \t]+[*A-Za-z]))[ \t]+
    | [-*+•>][ \t]+
    | (?:\*\*)?(?i:step)[ ]?\d{1,3}(?:\*\*)?(?:[:.)]|[ ][-–—](?=[ ])|(?=[ \t]*\n))(?!\d)(?:\*\*)?\s*+
    | (?:\*\*)?\(?\d{1,2}[.)](?:\*\*)?[ \t]++(?![=+*/×÷^\r\n]|$)
)"""
_OPENING = re.compile(rf"(?:\s++|[-*_=]{{3,}}+(?=\s|$)|```\w*+)*+(?P<markers>{_MARKER}*+)\s*+", re.VERBOSE)
_NEXT = re.compile(
    rf"""\s*+(?:
      (?P<marker>{_MARKER})
    | (?P<display>\\\[|\$\$|\\begin\{{(?:{"|".join(_DISPLAY_ENVIRONMENTS)}))
    | (?P<relation>=(?![=>])|≈)
    | (?P<capital>(?:\*\*)?[A-Z](?:[a-z]|[ ][a-z]{{2}}))
    | (?P<lower>[a-z]{{2}})
    | )""",
    re.VERBOSE,
)
_PUNCTUATION = re.compile(r"[ \t]*+[.,;]")
_CLOSED_FORMULA = re.compile(r"\.\s*+(?:\\end\{\w+\*?\}\s*+)?(?:\\\]|\$\$|\\\)|)$")
_LAST_WORD = re.compile(r"(?<![\w.'])[A-Za-z][A-Za-z.']*+$")


class Sentence(NamedTuple):
    """A sentence at `start:end`, whose list marker or label begins at `marker`."""

    marker: int
    start: int
    end: int


def split_sentences(text: str, start: int, end: int) -> Iterator[Sentence]:
    """The sentences of `text[start:end]`, in order."""
    while start < end:
        opening = _OPENING.match(text, start, end)
        assert opening is not None
        first = opening.end()
        if first == end:
            return
        start = _sentence_end(text, first, end)
        yield Sentence(opening.start("markers"), first, first + len(text[first:start].rstrip()))


def last_word(text: str, start: int, end: int) -> str:
    """The word that ends at `end`, in lower case; empty if something else does."""
    word = _LAST_WORD.search(text, max(start, end - 12), end)
    return word[0].lower() if word else ""


def _sentence_end(text: str, start: int, limit: int) -> int:
    position = start
    while event := _EVENT.search(text, position, limit):
        at, position = event.span()
        sign = text[at]
        if sign == "\\" and text[at + 1] == "(":
            if text[position - 3] == "." and _following(text, position, limit)[0] == "capital":
                return position
            continue
        if sign in "\\$":
            if event["name"] and not event["name"].startswith(_DISPLAY_ENVIRONMENTS):
                continue
            if punctuation := _PUNCTUATION.match(text, position, limit):
                position = punctuation.end()
        follows, resume = _following(text, position, limit)
        if sign == ".":
            ends = _full_stop_ends(text, start, at, follows)
        elif sign == ":":
            ends = _colon_ends(text[position:resume], at - start, follows)
        elif sign == "\n":
            ends = _line_ends(text, start, at, follows)
        elif sign in "\\$":
            ends = follows != "lower" or bool(_CLOSED_FORMULA.search(text, max(at, position - 30), position))
        else:
            ends = follows != "relation"
        if ends:
            return position
        position = resume
    return limit


def _following(text: str, position: int, limit: int) -> tuple[str | None, int]:
    """What kind of thing comes after the white space at `position`, and where it starts."""
    found = _NEXT.match(text, position, limit)
    assert found is not None
    return found.lastgroup, found.start(found.lastgroup) if found.lastgroup else found.end()


def _full_stop_ends(text: str, start: int, at: int, follows: str | None) -> bool:
    if text[at - 1] == ".":
        return follows in ("capital", "marker")
    if not text[at - 1].isalpha():
        return True
    word = last_word(text, start, at)
    if text[at + 1] in "\r\n" and not text.endswith(("\\right", "\\left"), start, at):
        return True
    if word in ("left", "right"):
        return text[at - len(word) - 1] != "\\"
    return word not in ABBREVIATIONS and (word not in SHORTENED or follows in ("capital", "marker"))


def _colon_ends(gap: str, length: int, follows: str | None) -> bool:
    """A colon keeps the maths that it leads into, and lets go of a list or a new sentence."""
    if "\n" in gap:
        return follows in ("marker", "capital")
    return follows == "capital" and length > MAX_LABEL


def _line_ends(text: str, start: int, at: int, follows: str | None) -> bool:
    if follows in ("display", "relation"):
        return False
    if follows in ("marker", "capital"):
        return True
    while text[at - 1].isspace():
        at -= 1
    return text[at - 1] not in "=+×" and last_word(text, start, at) not in DANGLING
