"""Checks a boxed answer against the solutions of the problem's own conditions.

The proof is a number that meets the conditions and is left out, or one that fails them and is taken in.
A count, a sum or a product is judged only where every solution is known.
"""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from rafs.derivation.checks.conditions import ASKS, LARGEST, Conditions, asking_words, read_conditions
from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding
from rafs.derivation.passage import Sentence
from rafs.maths import Real, close, parse, show, size
from rafs.reading.boxes import Boxes

REACH = 200
"""Integers are tried from minus this to this."""
NEAR = Fraction(1, 1000)
"""An interval is tried this far on each side of its ends."""
MAX_ANSWER = 200
"""Characters in the box."""
LOOK_BACK = 3
"""The box is looked for in this many of the last sentences."""
_LAYOUT = re.compile(r"\\(?:left|right|[,; ])|^\s*[a-z]\s*\\in\b|\b[a-z]\s*=|\\[{}]")
_PADDING = re.compile(r"\\(?:left|right|[()\[\]])|[\s$]")
_SEPARATOR = re.compile(r",|\\text\{ ?(?:and|or) ?\}")
_INTERVAL = re.compile(r"([(\[])([^,]+),([^,]+)([)\]])")
_INFINITE = {r"\infty": math.inf, r"+\infty": math.inf, r"-\infty": -math.inf}


class Interval(NamedTuple):
    low: Real
    high: Real
    closed_ends: list[Real]

    def has(self, x: Real) -> bool:
        if any(math.isfinite(end) and close(x, end) for end in (self.low, self.high)):
            return any(close(x, end) for end in self.closed_ends)
        return self.low < x < self.high


def check(context: Context) -> Finding | None:
    """A refutation of the boxed answer, if the conditions show it to be wrong."""
    trace = context.trace
    if not trace.reply or not (conditions := read_conditions(context)):
        return None
    spans = Boxes(trace.text, trace.reply[-LOOK_BACK:][0].start, len(trace.text)).parts
    if not spans or not (sentence := trace.sentence_at(spans[0].start)):
        return None
    answer = ", ".join(trace.text[start:end] for start, end in spans)
    if len(answer) > MAX_ANSWER or not (right := _fault(_LAYOUT.sub(" ", answer), conditions, context)):
        return None
    earlier = None if conditions.is_equation else _stated_before(answer, sentence, context)
    place = earlier or (sentence, spans[0].start, spans[-1].end)
    return Finding("solution", "unchecked", *place).fail(right, proved=True)


def _stated_before(answer: str, home: Sentence, context: Context) -> tuple[Sentence, int, int] | None:
    """Where the step before the box ends on the same list or intervals.

    It is not asked of an equation, whose roots may be rightly listed before the extraneous ones are dropped.
    """
    earlier = (one for one in reversed(context.trace.reply) if one.step < home.step)
    if "," not in answer or not (last := next(earlier, None)):
        return None
    listed = _PADDING.sub("", answer.lower())
    before, found, after = _PADDING.sub("", last.lower).rpartition(listed)
    is_stated = found and after in ("", ".") and before.endswith(("is", "are", ":"))
    return (last, last.start, last.end) if is_stated else None


def _fault(answer: str, conditions: Conditions, context: Context) -> str | None:
    """What is wrong with the answer, if that can be shown."""
    words = asking_words(context)
    asks = [ask for ask, cues in ASKS.items() if cues & words]
    asks += ["count"] * ("number of" in context.problem.text.lower())
    if len(asks) > 1:
        return None
    if not (asks or conditions.is_integer or conditions.is_equation):
        return _wrong_intervals(answer, conditions)
    stated = [value for item in _SEPARATOR.split(answer) if (value := _value(item)) is not None]
    if len(stated) != len(_SEPARATOR.split(answer)) or re.search(r"\d,\d{3}", answer):
        return None
    if not asks:
        return _wrong_members(stated, conditions, _solutions(conditions)[0] if "all" in words else [])
    return _wrong_number(asks[0], stated[0], conditions) if len(stated) == 1 else None


def _value(text: str) -> Real | None:
    """An exact real number. A decimal may have been rounded."""
    node = parse(text)
    is_exact = node and not node.ambiguous and not any(part.places for part in node.walk())
    value = node.value if node and is_exact else None
    return value if isinstance(value, Real) and size(value) < LARGEST else None


def _solutions(conditions: Conditions) -> tuple[list[Real], bool]:
    """Solutions, and whether they are all that there are on any reading: complex and double roots too."""
    boundary = conditions.boundary()
    if conditions.is_integer:
        found: list[Real] = [n for n in range(-REACH, REACH + 1) if conditions.holds(n)]
        is_inside = boundary is not None and all(size(root) < REACH - 1 for root in boundary)
        return found, is_inside and not conditions.has_poles and {-REACH, REACH}.isdisjoint(found)
    real = [root for root in boundary or () if isinstance(root, Real)]
    found = [root for root in real if conditions.holds(root)] if conditions.is_equation else []
    is_simple = not any(size(a - b) < NEAR for at, a in enumerate(found) for b in found[:at])
    return found, bool(found) and is_simple and len(found) == len(boundary or ())


def _wrong_members(stated: Sequence[Real], conditions: Conditions, wanted: Sequence[Real]) -> str | None:
    if (wrong := next((x for x in stated if conditions.holds(x) is False), None)) is not None:
        return f"{show(wrong)} is not a solution"
    lost = (x for x in wanted if all(size(x - other) > NEAR for other in stated))
    return next((f"{show(x)} is also a solution" for x in lost), None)


def _wrong_number(ask: str, stated: Real, conditions: Conditions) -> str | None:
    found, is_all = _solutions(conditions)
    if ask in ("least", "greatest"):
        beyond = [x for x in found if (stated - x if ask == "least" else x - stated) > NEAR]
        if beyond:
            best = show(min(beyond) if ask == "least" else max(beyond))
            return best if is_all else f"{best} is also a solution"
        is_attained = conditions.is_integer or conditions.is_equation
        return _wrong_members([stated], conditions, []) if is_attained else None
    if not is_all:
        is_short = ask == "count" and conditions.is_integer and len(found) > stated
        return f"at least {len(found)}" if is_short else None
    right = len(found) if ask == "count" else sum(found) if ask == "sum" else math.prod(found)
    return show(right) if size(Fraction(right) - Fraction(stated)) > NEAR else None


def _wrong_intervals(answer: str, conditions: Conditions) -> str | None:
    intervals = []
    for piece in answer.split(r"\cup"):
        if not (match := _INTERVAL.fullmatch(piece.strip())):
            return None
        low, high = (_INFINITE.get(end.replace(" ", "")) or _value(end) for end in match.group(2, 3))
        if low is None or high is None:
            return None
        closed = [end for end, mark in ((low, match[1]), (high, match[4])) if mark in "[]"]
        intervals.append(Interval(low, high, closed))
    ends = [end for one in intervals for end in one[:2] if math.isfinite(end)]
    for x in _trial_points(conditions, ends):
        if (holds := conditions.holds(x)) is not None and holds != any(one.has(x) for one in intervals):
            return f"{show(x)} is {'also' if holds else 'not'} a solution"
    return None


def _trial_points(conditions: Conditions, ends: Sequence[Real]) -> list[Real]:
    """Small integers, the given ends, and numbers on each side of these and of the conditions' boundary."""
    edges = [*ends, *(root for root in conditions.boundary() or () if isinstance(root, Real))]
    beside = [round(edge / NEAR + step) * NEAR for edge in edges for step in (-1, 1)]
    return [*sorted(range(-10, 11), key=abs), *ends, *beside]
