"""Whether an equation holds wherever some others do, judged at solutions that are found numerically."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from rafs.derivation.checks.equations import EXACT, ROUNDED, Equation
from rafs.maths import Point
from rafs.maths.newton import Constraint, gradient, solve

STARTS = (1, -1, 0.2, 10, -0.2 + 0.5j, -0.1, 100)
"""Multiples of an arbitrary point that searches start from: both signs, several sizes, and a complex one."""
ON_THE_CURVE = 1e-7
"""An equation holds at a point that is within this share of its size from one of its solutions."""
SHIFT = 0.1
"""How far a solution is moved, as a share of its size, to see whether the claim held there by chance."""
SETTLED = 1e-3
"""How near to it Newton's method then returns, even at a triple root."""
MAX_MEETINGS = 3
"""Common solutions that are tried, for a branch on which the claim holds throughout."""
SEARCH_COST = 5
"""What a search takes from the work budget for each node of its equations: about its number of steps."""


class Entailment(NamedTuple):
    """How a claim stands to some premises."""

    verdict: Literal["follows", "independent", "contradicts", "unknown"]
    """It holds on a whole branch of their solutions, at only some points of a branch, or at none."""
    witness: Point | None = None
    """A solution of the premises."""


def entailment(premises: Sequence[Equation], claim: Equation, spend: Callable[[int], bool]) -> Entailment:
    """How a claim stands to some premises.

    The verdict is `unknown` if no solution of theirs is found, if the claim holds only nearly, or if `spend`
    refuses the work.
    """
    system, claimed = [constraint(premise) for premise in premises], constraint(claim)
    names = dict.fromkeys(name for one in (claim, *premises) for name in one.point)
    cost = SEARCH_COST * sum(len(one.parts) for one in (claim, *premises))
    found = (point for point in starts(names, STARTS[::2]) if spend(cost) and solve(system, point))
    if (witness := next(found, None)) is None:
        return Entailment("unknown")
    if (gap := distance(claimed, witness)) < ON_THE_CURVE:
        return Entailment("follows", witness)
    slack = 2 * ROUNDED if any(one.tolerance > EXACT for one in (claim, *premises)) else SETTLED
    if not gap > ON_THE_CURVE or (slack > SETTLED and gap < slack):
        return Entailment("unknown")
    meetings, is_solvable = 0, False
    for point in starts(names, STARTS):
        if not spend(cost):
            return Entailment("unknown")
        is_met = solve([claimed, *system], point)
        is_solvable = is_solvable or distance(claimed, point) < ON_THE_CURVE
        if is_met or (slack > SETTLED and all(distance(one, point) < slack for one in (claimed, *system))):
            if _holds_nearby(claimed, system, point, slack):
                return Entailment("unknown")
            if (meetings := meetings + 1) == MAX_MEETINGS:
                break
    if is_solvable:
        return Entailment("independent" if meetings else "contradicts", witness)
    # The search from the claim's side has shown nothing, so try more of the premises' solutions.
    others = (point for point in starts(names, STARTS[1:], seed=1) if solve(system, point))
    if not spend(cost * len(STARTS)) or not all(distance(claimed, point) > slack for point in others):
        return Entailment("unknown")
    return Entailment("contradicts" if len(system) >= len(names) else "independent", witness)


def _holds_nearby(claim: Constraint, system: list[Constraint], point: Point, slack: float) -> bool:
    """Whether a claim that holds at this solution of the system may hold at those around it too."""
    for name, arbitrary in next(starts(point, [1], seed=len(STARTS))).items():
        point[name] += SHIFT * math.sin(100 * arbitrary) * (abs(point[name]) + SHIFT)
    return not (solve(system, point) and distance(claim, point) > min(slack, SHIFT / 10))


def constraint(equation: Equation) -> Constraint:
    """The equation as the solver takes it."""
    return Constraint(equation.left, equation.right, equation.point.keys())


def starts(names: Iterable[str], scales: Iterable[complex], seed: int = 0) -> Iterator[Point]:
    """For each scale, another arbitrary point times that scale."""
    for at, scale in enumerate(scales, seed):
        point = Point(at, sign=1)
        for name in names:
            point[name] *= scale
        yield point


def distance(equation: Constraint, point: Point) -> float:
    """How far the point is from solving the equation, as a share of its size. NaN where it is undefined."""
    try:
        if abs(residual := equation.residual(point)) < EXACT:
            return 0
        slopes = gradient(equation, residual, point).items()
        return float(abs(residual) / sum(abs(slope) * (abs(point[name]) + SETTLED) for name, slope in slopes))
    except TypeError:
        return math.nan
    except ArithmeticError:
        return math.inf
