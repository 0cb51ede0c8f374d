"""Whether an equation holds wherever some others do, judged at solutions that are found numerically."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from rafs.derivation.checks.equations import EXACT, ROUNDED, Equation
from rafs.maths import Point
from rafs.maths.newton import Constraint, gradient, solve

STARTS = (1, -1, 0.2, 20, -0.2 + 0.5j, -0.1)
"""Multiples of an arbitrary point that searches start from: both signs, several sizes, and a complex one."""
FIRST_STARTS = (1, 0.2, -0.2 + 0.5j)
"""Those that are tried for a first solution. Most systems that fail from all three have none."""
ON_THE_CURVE = 1e-7
"""An equation holds at a point that is within this share of its size from one of its solutions."""
SHIFT = 0.1
"""How far a solution is moved, as a share of its size, to see whether the claim held there by chance."""
SETTLED = 1e-3
"""How near to it Newton's method then returns, even at a triple root."""
MAX_MEETINGS = 2
"""Common solutions that are tried, for a branch on which the claim holds throughout."""
SEARCH_COST = 5
"""What a search takes from the work budget for each node of its equations: about its number of steps."""

Verdict = Literal["follows", "independent", "contradicts", "unknown"]


class Entailment(NamedTuple):
    """How a claim stands to some premises."""

    verdict: Verdict
    """It holds on a whole branch of their solutions, at only some points of a branch, or at none."""
    witness: Point | None = None
    """A solution of the premises."""


def entailment(premises: Sequence[Equation], claim: Equation, spend: Callable[[int], bool]) -> Entailment:
    """How a claim stands to some premises.

    The verdict is `unknown` if no solution of theirs is found, if the claim holds only nearly, or if `spend`
    refuses the work.
    """
    search = Search(premises, claim, spend)
    if (witness := next(search.witnesses(), None)) is None:
        return Entailment("unknown")
    if search.holds(witness):
        return Entailment("follows", witness)
    if not distance(search.claim, witness) > (search.slack if search.is_rounded else ON_THE_CURVE):
        return Entailment("unknown")
    verdict = search.from_the_claim() if premises else "independent"
    return Entailment(verdict, None if verdict == "unknown" else witness)


class Search:
    """Searches for solutions of some premises, and for those that they share with a claim."""

    def __init__(self, premises: Sequence[Equation], claim: Equation, spend: Callable[[int], bool]) -> None:
        equations = (claim, *premises)
        self.claim, *self.system = map(constraint, equations)
        self.names = dict.fromkeys(name for one in equations for name in one.point)
        self.is_rounded = any(one.tolerance > EXACT for one in equations)
        self.slack = 2 * ROUNDED if self.is_rounded else SETTLED
        """How far from holding a claim may be, and yet be meant to hold."""
        self._pay = partial(spend, SEARCH_COST * sum(len(one.parts) for one in equations))

    def witnesses(self, scales: Sequence[complex] = FIRST_STARTS) -> Iterator[Point]:
        """Solutions of the premises."""
        return (point for point in starts(self.names, scales) if self._pay() and solve(self.system, point))

    def holds(self, point: Point) -> bool:
        """Whether the claim holds at the point."""
        return distance(self.claim, point) < ON_THE_CURVE

    def from_the_claim(self) -> Verdict:
        """The verdict on a claim that fails at one solution of the premises, and may hold at others."""
        together, meetings, is_solvable = [self.claim, *self.system], 0, False
        for point in starts(self.names, STARTS):
            if not self._pay():
                return "unknown"
            is_met = solve(together, point)
            is_solvable = is_solvable or self.holds(point)
            if is_met or (self.is_rounded and all(distance(one, point) < self.slack for one in together)):
                if self._holds_nearby(point):
                    return "unknown"
                if (meetings := meetings + 1) == MAX_MEETINGS:
                    break
        if is_solvable:
            return "independent" if meetings else "contradicts"
        # Those searches have shown nothing, so try more of the premises' solutions.
        if not all(distance(self.claim, point) > self.slack for point in self.witnesses(STARTS)):
            return "unknown"
        return "contradicts" if len(self.system) >= len(self.names) else "independent"

    def _holds_nearby(self, point: Point) -> bool:
        """Whether a claim that holds at this solution of the premises may hold at those around it too."""
        for name, arbitrary in next(starts(point, [1], seed=len(STARTS))).items():
            point[name] += SHIFT * scatter(arbitrary) * (abs(point[name]) + SHIFT)
        return not (solve(self.system, point) and distance(self.claim, point) > min(self.slack, SHIFT / 10))


def scatter(arbitrary: float) -> float:
    """An arbitrary value, spread over -1 to 1."""
    return math.sin(100 * arbitrary)


def constraint(equation: Equation) -> Constraint:
    """The equation as the solver takes it."""
    return Constraint(equation.left, equation.right)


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
        size = sum(abs(slope) * (abs(point[name]) + SETTLED) for name, slope in slopes)
    except (ArithmeticError, TypeError):
        return math.nan
    return float(abs(residual) / size) if size else math.inf
