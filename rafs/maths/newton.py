"""Finds one solution of a system of equations by Newton's method, in floating point."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from rafs.maths.evaluate import Point, probe
from rafs.maths.tree import Node

MAX_STEPS = 30
"""A simple root takes under ten. At a double root, each step only quarters the residual."""
MAX_RETREATS = 5
"""Times that a step is cut to a quarter, before the search is taken to be stuck."""
SOLVED = 1e-11
"""A residual under this share of an equation's terms is rounding error."""
DEPENDENT = 1e-5
"""A gradient is a combination of earlier ones if less than this share of it is left. Differences are
only accurate to about `_NUDGE`."""
FAR = 1e9
"""A search that gets this far is running off to infinity, as it does on `1/x = 0`."""
_NUDGE = 1e-7


class Constraint(NamedTuple):
    """An equation, and the names of its unknowns."""

    left: Node
    right: Node
    unknowns: Collection[str]

    def residual(self, point: Point) -> Any:
        """Left minus right. It raises `TypeError` where a side has no value."""
        return probe(self.left, point) - probe(self.right, point)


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
        >>> solve([Constraint(parse("2^x"), parse("32"), ["x"])], point), round(point["x"], 6)
        (True, 5.0)
    """
    try:
        residuals = [constraint.residual(point) for constraint in constraints]
        sizes = [0.0] * len(constraints)
        for _ in range(MAX_STEPS):
            step, kept = _step(constraints, residuals, point, sizes)
            unsolved = {at for at, residual in enumerate(residuals) if abs(residual) > SOLVED * sizes[at]}
            if unsolved.isdisjoint(kept):
                return all(abs(residuals[at]) <= DEPENDENT**2 * 100 * sizes[at] for at in unsolved)
            if not _advance(constraints, residuals, point, step, kept):
                return False
            if all(
                abs(residual) <= SOLVED * min(size, 1)
                for residual, size in zip(residuals, sizes, strict=True)
            ):
                return True
    except (ArithmeticError, TypeError):
        pass
    return False


def gradient(constraint: Constraint, residual: Any, point: Point) -> dict[str, Any]:
    """The residual's derivative by each unknown, from a forward difference."""
    slopes = {}
    for name in constraint.unknowns:
        value = point[name]
        nudge = _NUDGE * (abs(value) + 0.01)
        point[name] = value + nudge
        try:
            slopes[name] = (constraint.residual(point) - residual) / nudge
        finally:
            point[name] = value
    return slopes


def _step(
    constraints: Sequence[Constraint], residuals: list[Any], point: Point, sizes: list[float]
) -> tuple[dict[str, Any], dict[int, float]]:
    """Newton's step by Gram-Schmidt, and the length of the gradient of each equation that it used.

    It also sets `sizes` to the size of each equation's terms.
    """
    step = dict.fromkeys(point, 0.0)
    basis: list[dict[str, Any]] = []
    kept = {}
    for at, constraint in enumerate(constraints):
        slopes = gradient(constraint, residuals[at], point)
        sizes[at] = sum(abs(slope * point[name]) for name, slope in slopes.items()) + 1e-3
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
    return step, kept


def _advance(
    constraints: Sequence[Constraint],
    residuals: list[Any],
    point: Point,
    step: dict[str, Any],
    kept: dict[int, float],
) -> bool:
    """Take as much of the step as brings the point nearer to a solution, and update the residuals."""
    start, share = dict(point), 1.0
    before = sum(abs(residuals[at]) / length for at, length in kept.items())
    for _ in range(MAX_RETREATS):
        for name, move in step.items():
            point[name] = start[name] + share * move
        share /= 4
        try:
            residuals[:] = [constraint.residual(point) for constraint in constraints]
        except TypeError:
            continue
        if sum(abs(residuals[at]) / length for at, length in kept.items()) < before:
            return max(map(abs, point.values())) < FAR
    return False


def _length(vector: dict[str, Any]) -> float:
    return float(sum([abs(part) ** 2 for part in vector.values()]) ** 0.5)
