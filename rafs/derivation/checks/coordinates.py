"""Claims in words about the plane: midpoints, distances and slopes, and the quadrant of an angle."""

import math

from rafs.derivation.checks.phrases import END, START, PhraseResult, phrase
from rafs.derivation.checks.spoken import states
from rafs.maths import Chain, Node, Number, Real, close, show, simplest, size
from rafs.maths.arithmetic import apply

_QUADRANTS = ("first", "second", "third", "fourth")
RIGHT_ANGLE = 90


def _measure(name: str, first: Chain, second: Chain, result: Chain | str) -> PhraseResult | None:
    """The midpoint, distance or slope of two points. The grammar reads `(3, 4) is 5` as one chain."""
    is_joined = second.relations[:1] == ["is"]
    points = first.sides[-1], second.sides[0 if is_joined else -1]
    if is_joined and second.whole_end:
        result = Chain(second.sides[1:2])
    a, b = ([arg.value for arg in point.args if arg.value is not None] for point in points)
    if (
        not isinstance(result, Chain)
        or points[1].op != "tuple"
        or not len(a) == len(b) == len(points[1].args)
    ):
        return None
    if name == "midpoint":
        return _midpoint([apply("/", (x + y, 2)) for x, y in zip(a, b, strict=True)], result.sides[-1])
    gaps = [y - x for x, y in zip(a, b, strict=True)]
    if name == "slope":
        return states(apply("/", gaps[::-1]), [], result)
    return states(simplest(math.hypot(*map(size, gaps))), [], result)


def _midpoint(right: list[Number | None], stated: Node) -> PhraseResult | None:
    if stated.op != "tuple" or len(right) != len(stated.args) or None in right:
        return None
    if any(arg.value is None or arg.places > 1 for arg in stated.args):
        return None
    holds = all(close(value, arg.value) for value, arg in zip(right, stated.args, strict=True))
    return PhraseResult(holds, f"({', '.join(show(value or 0) for value in right)})")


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


_POINTS = r"(?: the)?(?: two)?(?: points)? (&) (?:and|to) (&|#)(?: is(?: also| at)?:? (&|#))?"
_JOINING = (
    r"(?: the)?(?: line)?(?: segment)?"
    r"(?: joining| connecting| between| from| with endpoints|(?: passing)? through)?"
)

PHRASES = (
    phrase(
        "coordinates",
        "midpoint of|distance between|distance from|slope of",
        rf"(?=the ){START}the (midpoint|distance|slope)(?: of)?{_JOINING}{_POINTS}(?: units?)?{END}",
        _measure,
    ),
    phrase(
        "coordinates",
        "quadrant",
        rf"(?=#)(?:{START}|(?<=\bangle )|(?<=\bthat ))(#)(?: degrees)? (?:is|lies) in the"
        rf" ({'|'.join(_QUADRANTS)}) quadrant",
        _quadrant,
    ),
)
