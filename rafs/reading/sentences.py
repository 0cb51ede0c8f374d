"""Cuts a passage into sentences, by rules that look at the words and hardly at the white space."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rafs.reading.spans import Span
from rafs.reading.words import ABBREVIATIONS, DANGLING, OPENING, SHORTENED

# Each formula pattern stops at the next opener, so an unclosed one costs no second pass.
DISPLAY = r"\\\[(?:[^\\]++|\\[^\[\]])*+\\\]|\$\$(?:[^$]++|\$(?!\$))++\$\$"
INLINE = r"\\\((?:[^\\]++|\\[^()])*+\\\)"
_DISPLAYED = r"(?:align|alignat|aligned|equation|eqnarray|gather|multline)\*?"
_ENVIRONMENT = (
    rf"\\begin\{{(?P<name>{_DISPLAYED})\}}"
    r"(?:[^\\]++|\\(?!(?:begin|end)\{(?P=name)\}))*+\\end\{(?P=name)\}"
)
_ARRAY = r"\\begin\{(?:[^\\]++|\\(?!begin\{|end\{))*+\\end\{(?P<array>\w+)\}"
_CLOSERS = r"""(?:[$*"'”’)]|\\\))*+"""
_EVENT = re.compile(
    rf"""\n|\.{_CLOSERS}(?=\s)|:\**+(?=\s)|\?{_CLOSERS}(?=\s)|!(?<=[a-z]{{2}}!){_CLOSERS}(?=\s)|。"""
    r"|[A-Z](?<=[\d)$!] [A-Z])[a-z]++"
    rf"|{INLINE}|{DISPLAY}|{_ENVIRONMENT}|{_ARRAY}"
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
    | (?P<display>\\\[|\$\$|\\begin\{{{_DISPLAYED})
    | (?P<relation>=(?![=>])|≈)
    | (?P<capital>(?:\*\*)?[A-Z](?:[a-z]|[ ][a-z]{{2}}))
    | (?P<lower>[a-z]{{2}})
    | )""",
    re.VERBOSE,
)
_STOP = re.compile(r"(?<!\.)(?<!right)\.")
_PUNCTUATION = re.compile(r"[ \t]*+[.,;]")
_CLOSED_FORMULA = re.compile(r"\.\s*+(?:\\end\{\w+\*?\}\s*+)?(?:\\\]|\$\$|\\\)|)$")
_FIRST_WORD = re.compile(r"[A-Za-z']+")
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


def first_word(text: str, sentence: Span) -> str:
    """The word that opens a sentence, in lower case."""
    word = _FIRST_WORD.search(text, sentence.start, min(sentence.end, sentence.start + 16))
    return word[0].lower() if word else ""


def last_word(text: str, start: int, end: int) -> str:
    """The word that ends at `end`, in lower case; empty if something else does."""
    word = _LAST_WORD.search(text, max(start, end - 12), end)
    return word[0].lower() if word else ""


def _sentence_end(text: str, start: int, limit: int) -> int:
    position = start
    while event := _EVENT.search(text, position, limit):
        at, position = event.span()
        sign = text[at]
        if sign.isupper():
            if at > start and event[0].lower() in OPENING:
                return at
            continue
        if sign == "\\" and (event["array"] or (text[at + 1] == "(" and not _STOP.match(text, position - 3))):
            continue
        if sign in "\\$" and (punctuation := _PUNCTUATION.match(text, position, limit)):
            position = punctuation.end()
        follows, resume = _following(text, position, limit)
        if sign == ".":
            ends = _full_stop_ends(text, start, at, follows)
        elif sign == ":":
            ends = _colon_ends(text, at, resume, follows)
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


def _colon_ends(text: str, at: int, resume: int, follows: str | None) -> bool:
    """A colon keeps the maths that it leads into, and lets go of a list or a new sentence.

    A label such as `Case 2:` or `For $n = 1$:` keeps its sentence too, as it says when that holds.
    """
    if follows == "marker":
        return "\n" in text[at:resume] or (text[resume] in "-•" and text[resume + 2 : resume + 3].isupper())
    return follows == "capital" and text[at - 1] not in "0123456789)$"


def _line_ends(text: str, start: int, at: int, follows: str | None) -> bool:
    if follows in ("display", "relation"):
        return False
    if follows in ("marker", "capital"):
        return True
    while text[at - 1].isspace():
        at -= 1
    return text[at - 1] not in "=+×" and last_word(text, start, at) not in DANGLING
