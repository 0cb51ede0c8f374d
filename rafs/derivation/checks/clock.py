"""Clock arithmetic: a time plus a duration, the time between two times, and hours with minutes."""

import re
from collections.abc import Iterator
from fractions import Fraction

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding
from rafs.derivation.checks.part import Part
from rafs.derivation.passage import Sentence
from rafs.maths import show

HOUR = 60
HALF_DAY = 12 * HOUR
_TIME = r"\d{1,2}(?::[0-5]\d(?: ?[ap]\.?m\b\.?)?| ?[ap]\.?m\b\.?)(?![\d:])"
_HOURS = r"\d{1,3}(?:\.\d{1,2})? hours?\b"
_MINUTES = r"\d{1,4} minutes?\b"
_DURATION = rf"(?:{_HOURS}(?:(?:,| and)? {_MINUTES})?+|{_MINUTES})(?!,? (?:and )?\d| and a| ?[-+*/x×] )"
_SPAN = rf"from (?P<start>{_TIME}) (?:to|until) (?P<end>{_TIME})"
_SHIFT = re.compile(
    rf"(?<![-+\d:.])(?<![-+] )(?P<start>{_TIME}) (?P<sign>[-+]) (?P<duration>{_DURATION})"
    rf" = (?P<end>{_TIME})(?! ?[-+] )"
)
_SPANS = (
    re.compile(rf"{_SPAN},? (?:which )?(?:is|there are) (?:a total of )?(?P<duration>{_DURATION})"),
    re.compile(rf"{_SPAN} is \W{{0,3}}[\d +-]{{3,20}}= (?P<duration>\d{{1,2}}\W{{0,3}} hours)(?=[.,])"),
    re.compile(rf"(?<![\d.])(?<!and )(?<!hours )(?<!hour )(?P<duration>{_DURATION}) \({_SPAN}\)"),
)
_IN_ONE_UNIT = re.compile(
    rf"(?:^|(?<=[:,] )|(?<=since )|(?<=so )|(?<=which is ))(?P<duration>{_HOURS},? (?:and )?{_MINUTES})"
    r",? (?:=|is|is equal to|equals|or|which is) (?P<number>\d{1,5}(?:\.(?P<places>\d{1,6}))?)"
    r" (?P<unit>hours|minutes)(?!,? (?:and )?\d| ?[-+/] )"
)
_TIME_WORDS = frozenset(["am", "pm"])
_HAS_TIME = re.compile(r":[0-5]\d")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def check(part: Part, context: Context) -> Iterator[Finding]:
    """Judge `9:30 + 45 minutes = 10:15` and `from 8:00 AM to 11:00 AM is 3 hours`."""
    for sentence in part.sentences:
        if not sentence.chains:
            continue
        if "minutes" in sentence.words and "hour" in sentence.lower:
            yield from (_converted(match, sentence) for match in _IN_ONE_UNIT.finditer(sentence.lower))
        if _TIME_WORDS.isdisjoint(sentence.words) and not (
            ":" in sentence.lower and _HAS_TIME.search(sentence.lower)
        ):
            continue
        for pattern in (_SHIFT, *_SPANS):
            for match in pattern.finditer(sentence.lower):
                start, end = (sentence.start + edge for edge in match.span())
                yield _judge(match, Finding("clock", "confirmed", sentence, start, end))


def _converted(match: re.Match[str], sentence: Sentence) -> Finding:
    """`1 hour and 30 minutes is 1.5 hours`, to within the last place written."""
    right = _duration(match["duration"]) / (HOUR if match["unit"] == "hours" else 1)
    finding = Finding(
        "clock", "confirmed", sentence, sentence.start + match.start(), sentence.start + match.end()
    )
    is_near = abs(right - Fraction(match["number"])) * 10 ** len(match["places"] or "") < 1
    return finding if is_near else finding.fail(right, proved=True)


def _judge(match: re.Match[str], finding: Finding) -> Finding:
    """Unless both times say AM or PM, they are compared on a dial of twelve hours."""
    start, end, duration = _minutes(match["start"]), _minutes(match["end"]), _duration(match["duration"])
    dial = 2 * HALF_DAY if "m" in match["start"] and "m" in match["end"] else HALF_DAY
    if match.re is not _SHIFT:
        right = (end - start) % dial
        holds = (duration - right) % dial < 1 or (right - duration) % dial < 1
        # `1 hour (from 22:34 to 23:59)` may count the whole hours, with the minutes kept for later.
        is_whole_hours = duration == right - right % HOUR and "(" in match[0]
        return (
            finding
            if holds
            else finding.fail(f"{show(Fraction(right, HOUR))} hours", proved=not is_whole_hours)
        )
    reached = round(start + (duration if match["sign"] == "+" else -duration))
    if (reached - end) % dial == 0:
        return finding
    hours, minutes = divmod(reached % dial, HOUR)
    half = "" if dial == HALF_DAY else " PM" if hours >= 12 else " AM"
    # With no AM or PM, `9:30 + 2 minutes = 11:30` may be in minutes and seconds.
    is_stopwatch = not half and start + duration * HOUR == end
    return finding.fail(f"{hours % 12 or 12}:{minutes:02}{half}", proved=not is_stopwatch)


def _minutes(time: str) -> int:
    """Minutes after midnight."""
    hours, minutes, *_ = [*map(int, _NUMBER.findall(time)), 0]
    return (hours % 12 + 12 * ("p" in time) if "m" in time else hours) * HOUR + minutes


def _duration(text: str) -> Fraction:
    first, *rest = map(Fraction, _NUMBER.findall(text))
    return first * (HOUR if "hour" in text else 1) + sum(rest)
