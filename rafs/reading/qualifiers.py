"""Reads the words on either side of an answer that deny it, or make it another number."""

import re

from rafs.maths.words import CARDINALS, SCALES, singular
from rafs.reading.found import FoundAnswer
from rafs.reading.spans import Span

REACH = 60
"""Characters before an answer that are searched."""

_OPENERS = r"(?:[\s*$]|\\[(\[$]|\\boxed\{)*+\Z"
_DENIAL = re.compile(
    r"(?:\b(?:not|cannot|never|anything (?:but|except)|other than|different from)|n['’]t)"
    rf"(?: be)?(?: equal(?: to)?| exactly)?{_OPENERS}",
    re.IGNORECASE,
)
_ASKS_WHAT_IS_NOT = re.compile(
    r"\b(?:not|cannot|never|no|except|exclu\w*|undefined|impossible|domain|restrict\w*)\b|n['’]t|\\neq?\b",
    re.IGNORECASE,
)
_SIGN = re.compile(rf"(?:\b(?:is|be)|:|####)\** (?:minus|negative){_OPENERS}", re.IGNORECASE)
_MAGNITUDE = re.compile(
    rf"(?:[*$}}]|\\\))*+ (?P<words>(?:and an? (?:half|third|quarter)|{'|'.join(SCALES)}|trillion"
    r"|halves|thirds|(?:four|fif|six|seven|eigh|nin|ten|hundred|thousand)ths))(?![\w-])",
    re.IGNORECASE,
)


def qualified(text: str, found: FoundAnswer, problem: str) -> FoundAnswer | None:
    """The answer with a sign or a scale that is spelled out beside it, or `None` if it is denied.

    Words that the problem has too change nothing: it may count in thousands, or ask what `x` can't be.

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
    if _SIGN.search(before):
        found = found._replace(text=f"-{found.text}")
    after = _MAGNITUDE.match(text, end)
    if after and singular(after["words"].lower()) not in problem.lower():
        return found._replace(text=f"{found.text} {after['words']}", span=Span(start, after.end()))
    return found
