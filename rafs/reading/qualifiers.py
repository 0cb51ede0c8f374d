"""Reads the words on either side of an answer that deny it, or make it another number."""

import re

from rafs.maths.words import CARDINALS, SCALES, singular
from rafs.reading.found import FoundAnswer
from rafs.reading.spans import Span

REACH = 60
"""Characters before an answer that are searched."""

_OPENER = r"(?:[\s*$]|\\[(\[$]|\\boxed\{)"
# A line that ends on a bare "not" is about something else than the answer under it.
_DENIAL = re.compile(
    r"(?:\b(?:not|cannot|never|anything (?:but|except)|(?<!none )other than|different from)|n['’]t)"
    rf"(?![ *]*+\r?\n)(?: be)?(?: equal(?: to)?| exactly)?{_OPENER}*+\Z",
    re.IGNORECASE,
)
_ASKS_WHAT_IS_NOT = re.compile(
    r"\b(?:not|cannot|never|no|except|exclu\w*|undefined|impossible|domain|restrict\w*|fails? to"
    r"|unique solution)\b|n['’]t|\\neq?\b",
    re.IGNORECASE,
)
_SIGN = re.compile(rf"(?:\b(?:is|be)|:|####)\** (?:minus|negative){_OPENER}*+\Z", re.IGNORECASE)
_MAGNITUDE = re.compile(
    rf"(?:[*$}}]|\\\))*+ (?P<words>(?:and an? (?:half|third|quarter)|{'|'.join(SCALES)}|trillion"
    r"|(?P<part>halves|thirds|(?:four|fif|six|seven|eigh|nin|ten|hundred|thousand)ths)))"
    r"(?![\w-]| dollar bill)",
    re.IGNORECASE,
)
_COUNTS_PARTS = re.compile(r"\bhow many (?:\w+ )?(?:pieces|parts|slices|\$?1/\d|\W*\w?frac)", re.IGNORECASE)


def qualified(text: str, found: FoundAnswer, problem: str) -> FoundAnswer | None:
    """The answer with a sign or a scale that is spelled out beside it, or `None` if it is denied.

    Words that the problem has too change nothing: it may count in thousands, or ask what `x` can't be.
    Nor does `halves` where it asks for a number of pieces.

    Example:
        >>> qualified("It is 19 thousand.", FoundAnswer("19", Span(6, 8), marked=False), "").text
        '19 thousand'
    """
    start, end = found.span
    if not (any(map(str.isdigit, found.text)) or found.text.lower() in CARDINALS):
        return found
    before = text[max(start - REACH, 0) : start]
    if _DENIAL.search(before) and not _ASKS_WHAT_IS_NOT.search(problem):
        return None
    if _SIGN.search(before) and not found.text.startswith(("-", "−")):
        found = found._replace(text=f"-{found.text}")
    after = _MAGNITUDE.match(text, end)
    if after and after["part"] and _COUNTS_PARTS.search(problem):
        return found
    if after and singular(after["words"].lower()) not in problem.lower():
        return found._replace(text=f"{found.text} {after['words']}", span=Span(start, after.end()))
    return found
