"""Claims in words about the plane: midpoints, distances and slopes, and the quadrant of an angle."""

import math

from rafs.derivation.checks.phrases import END, START, PhraseResult, phrase
from rafs.derivation.checks.spoken import states
from rafs.maths import Chain, Number, Real, close, show, size
from rafs.maths.arithmetic import apply

_QUADRANTS = ("first", "second", "third", "fourth")
RIGHT_ANGLE = 90


def _pairs(first: Chain, second: Chain) -> list[tuple[Number, Number]]:
    """The two points' coordinates, axis by axis. Nothing, if they differ in length."""
    a, b = ([arg.value or 0 for arg in chain.sides[-1].args] for chain in (first, second))
    return list(zip(a, b, strict=True)) if len(a) == len(b) else []


def _midpoint(first: Chain, second: Chain, result: Chain) -> PhraseResult | None:
    right = [apply("/", (a + b, 2)) for a, b in _pairs(first, second)]
    stated = result.sides[-1].args
    if len(right) != len(stated) or None in right or any(arg.places > 1 for arg in stated):
        return None
    holds = all(close(value, arg.value) for value, arg in zip(right, stated, strict=True))
    return PhraseResult(holds, f"({', '.join(show(value or 0) for value in right)})")


def _distance(first: Chain, second: Chain, result: Chain) -> PhraseResult | None:
    gaps = [size(a - b) for a, b in _pairs(first, second)]
    return states(apply("sqrt", (sum(gap * gap for gap in gaps),)), [], result) if gaps else None


def _slope(first: Chain, second: Chain, result: Chain) -> PhraseResult | None:
    gaps = [a - b for a, b in _pairs(first, second)]
    return states(apply("/", gaps[::-1]), [], result) if len(gaps) == 2 else None


def _quadrant(angle: Chain, name: str) -> PhraseResult | None:
    node = angle.sides[-1]
    in_degrees = node.literal and node.unit.startswith(("°", "deg"))
    if not isinstance(node.value, Real) or not (in_degrees or any(part.name == "pi" for part in node.walk())):
        return None
    turns = node.value / (RIGHT_ANGLE if in_degrees else math.pi / 2)
    if close(float(turns), round(turns)):  # It lies on an axis.
        return None
    right = _QUADRANTS[math.floor(turns) % len(_QUADRANTS)]
    return PhraseResult(right == name, f"the {right} quadrant")


_POINTS = r"(?: the)?(?: two)?(?: points)? (&) (?:and|to) (&)"
_JOINING = (
    r"(?: the)?(?: line)?(?: segment)?"
    r"(?: joining| connecting| between| from| with endpoints|(?: passing)? through)?"
)

PHRASES = (
    phrase(
        "coordinates",
        "midpoint",
        rf"(?=the ){START}the midpoint of{_JOINING}{_POINTS} is(?: also| at)?:? (&){END}",
        _midpoint,
    ),
    phrase(
        "coordinates",
        "distance between|distance from",
        rf"(?=the ){START}the distance (?:between|from){_POINTS} is:? (#)(?: units?)?{END}",
        _distance,
    ),
    phrase("coordinates", "slope", rf"(?=the ){START}the slope of{_JOINING}{_POINTS} is:? (#){END}", _slope),
    phrase(
        "coordinates",
        "quadrant",
        rf"(?=#)(?:{START}|(?<=\bangle )|(?<=\bthat ))(#)(?: degrees)? (?:is|lies) in the"
        rf" ({'|'.join(_QUADRANTS)}) quadrant",
        _quadrant,
    ),
)
