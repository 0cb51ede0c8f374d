"""Equations and inequalities, and the intervals that some of them describe."""

from collections.abc import Sequence

from rafs.maths.answers.keys import Key, expression_key, fingerprint, sample_points, unordered
from rafs.maths.arithmetic import Number, apply, close
from rafs.maths.evaluate import evaluate
from rafs.maths.grammar import parse
from rafs.maths.tree import Node, combine

_MIRRORED = {">": "<", "≥": "≤"}
_LOWEST, _HIGHEST = (expression_key(node) for text in (r"-\infty", r"\infty") if (node := parse(text)))


def bracketed_key(opener: str, items: Sequence[Key], closer: str) -> Key:
    """A tuple, a vector or an interval. `(1, 2)` may be any of them, so they share a key."""
    if len(items) > 2:
        return ("bracketed", "(", *items, ")")
    return (
        "bracketed",
        "(" if items[0] == _LOWEST else opener,
        *items,
        ")" if items[-1] == _HIGHEST else closer,
    )


def equation_key(left: Node, right: Node) -> Key:
    """The same key for every multiple of an equation. A graph such as `2y - 4x = 2` is its `2x + 1`."""
    difference = combine("-", (left, right), left.start, right.end)
    points = sample_points(difference)
    if "y" in difference.variables and len(difference.variables) > 1:
        heights = [_solve_for_y(difference, point) for point in points]
        if None not in heights:
            return fingerprint(heights)
    shape = _up_to_scale(difference, points, signed=False)
    return ("=", shape or unordered(map(expression_key, (left, right))))


def inequality_key(sides: Sequence[Node], relations: Sequence[str]) -> Key:
    """Bounds on one variable are their interval, so that `x > 3` equals `(3, ∞)`."""
    if all(relation in _MIRRORED for relation in relations):
        sides, relations = sides[::-1], [_MIRRORED[relation] for relation in reversed(relations)]
    keys = [expression_key(side) for side in sides]
    layout = "".join("x" if side.op == "variable" else "?" if side.variables else "1" for side in sides)
    if layout == "x1" and relations[0] == "≠":
        halves = [bracketed_key("(", ends, ")") for ends in ((_LOWEST, keys[1]), (keys[1], _HIGHEST))]
        return ("union", frozenset(halves))
    if not set(relations) <= {"<", "≤"}:
        return (*relations, *keys)
    if layout in ("1x", "x1", "1x1"):
        low, high = keys[0] if layout[0] == "1" else _LOWEST, keys[-1] if layout[-1] == "1" else _HIGHEST
        return bracketed_key(
            "[" if relations[0] == "≤" else "(", (low, high), "]" if relations[-1] == "≤" else ")"
        )
    difference = combine("-", (sides[0], sides[1]), sides[0].start, sides[1].end)
    if len(sides) == 2 and (shape := _up_to_scale(difference, sample_points(difference), signed=True)):
        return (relations[0], shape)
    return (*relations, *keys)


def _up_to_scale(node: Node, points: Sequence[dict[str, Number]], *, signed: bool) -> Key | None:
    first, *others = (evaluate(node, point) for point in points)
    if not first or not node.variables:
        return None
    scale = -first if signed and first.real < 0 else first
    return fingerprint([None if value is None else apply("/", (value, scale)) for value in (first, *others)])


def _solve_for_y(difference: Node, point: dict[str, Number]) -> Number | None:
    """The `y` that makes the difference zero at this point, if the difference is linear in `y`."""
    at_0, at_1, at_2, at_5 = (evaluate(difference, point | {"y": y}) for y in (0, 1, 2, 5))
    if at_0 is None or at_1 is None or at_2 is None or at_5 is None:
        return None
    slope = at_1 - at_0
    linear = close(at_2 - at_0, 2 * slope) and close(at_5 - at_0, 5 * slope)
    return apply("/", (-at_0, slope)) if linear else None
