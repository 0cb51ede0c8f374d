"""Finds one solution of a system of equations by Newton's method, in floating point."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from rafs.maths.evaluate import Point, probe
from rafs.maths.tree import Node

MAX_STEPS = 30
"""A simple root takes under ten. At a double root, each step only quarters the residual."""
MAX_RETREATS = 4
"""Times that a step is cut to a quarter, before the search is taken to be stuck."""
STALLED = 0.7
MAX_STALLS = 1
"""The search also ends after more than this many steps that each leave that share of the residuals."""
SOLVED = 1e-11
"""A residual under this share of an equation's terms is rounding error."""
IMPLIED = 1e-8
"""The same for an equation that holds only because others do, and so gathers their errors."""
DEPENDENT = 1e-5
"""A gradient is a combination of earlier ones if less than this share of it is left. Differences are
only accurate to about `_NUDGE`."""
FAR = 1e9
"""A search that gets this far is running off to infinity, as it does on `1/x = 0`."""
_NUDGE = 1e-7
"""The relative step of a forward difference: about the square root of a float's precision."""
_FLOOR = 0.01
"""Added to sizes, so that one near 0 is judged by absolute error."""
_OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
}


class Constraint:
    """An equation, made ready to be evaluated many times."""

    def __init__(self, left: Node, right: Node) -> None:
        self.unknowns = sorted(left.variables | right.variables)
        self._left, self._right = _function(left), _function(right)

    def residual(self, point: Point) -> Any:
        """Left minus right. It raises `TypeError` or `ArithmeticError` where a side has no value."""
        return self._left(point) - self._right(point)


def _function(node: Node) -> Callable[[Point], Any]:
    """The tree as nested functions, which for the common operations run three times as fast as `probe`."""
    if node.op == "variable":
        return operator.itemgetter(node.name)
    if not node.variables:
        value = probe(node, Point())
        return lambda _: value
    operation = _OPERATORS.get(node.op)
    if operation is None or (node.op == "^" and not isinstance(node.args[1].value, int)):
        return partial(probe, node)
    first, second = map(_function, node.args)
    return lambda point: operation(first(point), second(point))


def solve(constraints: Sequence[Constraint], point: Point) -> bool:
    """Move a point to a nearby solution of all the equations.

    There may be more unknowns than equations, or fewer. Each step is the shortest that solves the linearised
    equations, less any that the earlier ones determine.

    Args:
        constraints: The equations.
        point: Where to start. It is changed in place. A complex start can reach a complex solution.

    Returns:
        Whether the point is now a solution.

    Example:
        >>> from rafs.maths import parse
        >>> point = Point()
        >>> solve([Constraint(parse("2^x"), parse("32"))], point), round(point["x"], 6)
        (True, 5.0)
    """
    try:
        residuals = [constraint.residual(point) for constraint in constraints]
        stalls = 0
        for _ in range(MAX_STEPS):
            step, kept, sizes = _step(constraints, residuals, point)
            if all(abs(residuals[at]) <= SOLVED * sizes[at] for at in kept):
                return all(abs(one) <= IMPLIED * size for one, size in zip(residuals, sizes, strict=True))
            left = _advance(constraints, residuals, point, step, kept)
            stalls += left > STALLED
            if left >= 1 or stalls > MAX_STALLS:
                return False
            if max(map(abs, residuals)) <= SOLVED * _FLOOR:  # That is enough at any size, and saves a step.
                return True
    except (ArithmeticError, TypeError):
        pass
    return False


def gradient(constraint: Constraint, residual: Any, point: Point) -> dict[str, Any]:
    """The residual's derivative by each unknown, from a forward difference."""
    slopes = {}
    for name in constraint.unknowns:
        value = point[name]
        nudge = _NUDGE * (abs(value) + _FLOOR)
        point[name] = value + nudge
        try:
            slopes[name] = (constraint.residual(point) - residual) / nudge
        finally:
            point[name] = value
    return slopes


def _step(
    constraints: Sequence[Constraint], residuals: list[Any], point: Point
) -> tuple[dict[str, Any], dict[int, float], list[float]]:
    """Newton's step by Gram-Schmidt, the length of each gradient that it used, and each equation's size."""
    step = dict.fromkeys(point, 0.0)
    sizes = []
    basis: list[dict[str, Any]] = []
    kept = {}
    for at, constraint in enumerate(constraints):
        slopes = gradient(constraint, residuals[at], point)
        sizes.append(
            sum([abs(slope) * (abs(point[name]) + _FLOOR) for name, slope in slopes.items()]) + _FLOOR
        )
        row = {name: slope.conjugate() for name, slope in slopes.items()}
        length = _length(row)
        for unit in basis:
            overlap = sum(slope * unit.get(name, 0) for name, slope in slopes.items()).conjugate()
            for name, part in unit.items():
                row[name] = row.get(name, 0) - overlap * part
        if (rest := _length(row)) <= DEPENDENT * length:
            continue
        distance = -(residuals[at] + sum(slope * step[name] for name, slope in slopes.items())) / rest
        for name in row:
            row[name] /= rest
            step[name] += distance * row[name]
        basis.append(row)
        kept[at] = length
    return step, kept, sizes


def _advance(
    constraints: Sequence[Constraint],
    residuals: list[Any],
    point: Point,
    step: dict[str, Any],
    kept: dict[int, float],
) -> float:
    """Take as much of the step as lessens the residuals, update them, and return the share that is left."""
    start, share = dict(point), 1.0
    before = sum(abs(residuals[at]) / length for at, length in kept.items())
    for _ in range(MAX_RETREATS):
        for name, move in step.items():
            point[name] = start[name] + share * move
        share /= 4
        try:
            residuals[:] = [constraint.residual(point) for constraint in constraints]
        except (ArithmeticError, TypeError):
            continue
        if (after := sum(abs(residuals[at]) / length for at, length in kept.items())) < before:
            return float(after / before) if max(map(abs, point.values())) < FAR else 1
    return 1


def _length(vector: dict[str, Any]) -> float:
    return float(sum([abs(part) ** 2 for part in vector.values()]) ** 0.5)
