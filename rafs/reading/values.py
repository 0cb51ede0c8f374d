"""Picks out the value that a sentence states."""

import re
from typing import NamedTuple

from rafs.reading.sentences import DISPLAY, INLINE
from rafs.reading.spans import Span, trimmed
from rafs.reading.words import ANNOUNCING, CIRCUMSTANTIAL, NUMBER_NAMES, SUBORDINATING

MAX_SENTENCE = 2_000
"""Characters at the end of a sentence that are searched for its value."""

RECENT = 400
"""Characters before a sentence in which a value counts as just worked out."""

# A dollar sign opens maths only if the next one can close it; otherwise it is money.
_DOLLARS = (
    r"\$(?![\d,.]++\s++[A-Za-z]{2})(?:[^$\\\n]|\\.)++(?<![\s=(*+/-])\$(?![\d<])|\$ (?:[^$\n])+? \$(?![\d<])"
)
_NUMBER = r"(?:\d{1,3}(?:,\d{3})++(?!\d)|\d++)(?:\.\d++)?|\.\d++"
_FACTOR = rf"(?:(?:{_NUMBER})(?:π|[a-z](?![A-Za-z'.-]))?|π|√\(?\d++\)?|sqrt\(\d++\))"
_PLAIN = rf"""(?<![\w.^])(?:(?<![\d)]\s)[-−])?(?:\\?[$€£])?(?:
      \d{{1,2}}:\d\d(?:\s?[AaPp]\.?[Mm]\b)?
    | \\[dt]?frac\{{[^{{}}]++\}}\{{[^{{}}]++\}}
    | \(-?[\d./]++(?:,\s?-?[\d./]++)++\)
    | (?:\d++[ ](?=\d++/\d))?{_FACTOR}(?:[/^:]?{_FACTOR})*+(?:\\?%|°|[ ](?:million|billion))?
)"""
_ITEM = re.compile(
    rf"(?P<formula>{DISPLAY}|{INLINE}|{_DOLLARS.replace(' ', '[ ]')})|<<[^<>]*+>>|(?P<plain>{_PLAIN})"
    r"|(?P<word>\\?[A-Za-z][A-Za-z']*+)|(?P<sign>[=≈:,()+*×/-])",
    re.VERBOSE,
)
_RELATION = re.compile(r"\\.pprox|\\equiv|\\[A-Za-z]+|\\.|[{}=≈,<>]")
_ORDINAL = re.compile(r"st\b|nd\b|rd\b|th\b|-[A-Za-z]")


class _Candidate(NamedTuple):
    weight: float
    span: Span


def stated_value(text: str, start: int, end: int, problem: str) -> Span | None:
    """The value that `text[start:end]` is about.

    That is the result of its calculation if it has one. Otherwise the words around each value vote,
    and a value that was just worked out beats one that the problem gave.
    """
    start = max(start, end - MAX_SENTENCE)
    recent = text[max(0, start - RECENT) : start]
    candidates: list[_Candidate] = []
    before, aside, depth = "", False, 0
    for item in _ITEM.finditer(text, start, end):
        kind, written = item.lastgroup, item[0].lower()
        if kind in ("formula", "plain") or written in NUMBER_NAMES:
            span, weight = Span(*item.span()), 0.0
            if kind == "formula":
                span, weight = _formula_value(text, span)
            elif kind == "word":
                weight = -6 if written == "one" else -4
            if span.start < span.end:
                weight += _weight(text, span, before, recent, problem) - 2 * aside - 3 * (depth > 0)
                candidates.append(_Candidate(weight, span))
        elif written in SUBORDINATING:
            aside = bool(candidates) or written in ("after", "when", "if", "since")
        elif written == ",":
            aside = False
        elif written in ("(", ")"):
            depth = max(0, depth + (1 if written == "(" else -1))
        if kind:
            before = written
    best = max(candidates, default=None)
    return best.span if best and best.weight > -5 else None


def unwrapped(text: str, span: Span) -> Span:
    """The span without the emphasis, closing punctuation and maths delimiters around it."""
    start, end = trimmed(text, *span, " \t\r\n*`")
    end = start + len(text[start:end].rstrip(" \t\r\n*`.,;。"))
    item = _ITEM.match(text, start, end)
    if item and item.lastgroup == "formula" and item.end() == end:
        return _inside(text, Span(start, end))
    return Span(start, end)


def _inside(text: str, formula: Span) -> Span:
    width = 2 if text[formula.start] == "\\" or text[formula.start + 1] == "$" else 1
    return trimmed(text, formula.start + width, formula.end - width, " \t\r\n.,;")


def _formula_value(text: str, formula: Span) -> tuple[Span, float]:
    """What a formula comes to, and how much it looks like a result."""
    start, end = _inside(text, formula)
    depth, result, listed = 0, start, False
    for sign in _RELATION.finditer(text, start, end):
        depth += (sign[0] == "{") - (sign[0] == "}")
        if depth == 0 and sign[0] in ("=", "≈", "\\approx", "\\equiv"):
            listed = listed or (result > start and ", " in text[result : sign.start()])
            result = sign.end()
    if result > start and not listed:
        stop = text.find("\\end{", result, end)
        value = trimmed(
            text, result, end if stop < 0 or "\\begin{" in text[result:end] else stop, " \t\r\n.,&"
        )
        return value, 3
    return Span(start, end), 0 if any(map(str.isdigit, text[start:end])) else -2.5


def _weight(text: str, span: Span, before: str, recent: str, problem: str) -> float:
    value = text[span.start : span.end].lstrip("\\$€£").rstrip("\\%")
    weight = 0.0
    if before in ("=", "≈"):
        weight += 5
    elif before in ANNOUNCING or before == ":":
        weight += 2
    elif before in CIRCUMSTANTIAL:
        weight -= 1
    if text.endswith("**", 0, span.start):
        weight += 4
    if _ORDINAL.match(text, span.end):
        weight -= 2
    if _holds(problem, value):
        weight -= 2
    if _holds(recent.rpartition("=")[2][:40], value):
        weight += 2.5
    return weight


def _holds(text: str, value: str) -> bool:
    """Whether the value stands in the text as a whole number, not as some digits of another."""
    at = text.find(value)
    while at >= 0:
        after = at + len(value)
        if not text[at - 1 : at].isdigit() and not text[after : after + 1].isdigit():
            return True
        at = text.find(value, after + 1)
    return False
