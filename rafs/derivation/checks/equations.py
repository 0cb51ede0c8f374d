"""An equation with unknowns: its solutions, and whether it holds at a point."""

from itertools import combinations
from typing import Any, NamedTuple

from rafs.derivation.passage import Link
from rafs.maths import Node, Point, close, probe
from rafs.maths.roots import numerator, roots

EXACT = 1e-9
ITERATED = 1e-4
ROUNDED = 0.02
"""How far off a root may be: one found by formula, one found by iteration, and at most one from decimals."""
CONVERGING = 0.35
"""A step of Newton's method leaves under 1/e of the residual near a root, and over 1/e of it near a pole."""
MAX_SOLVED_FOR = 3
"""Unknowns that are tried, until the equation can be solved for one."""
MAX_FLIPS = 3
"""Roots and absolute values whose two signs are both tried."""
_NUDGE = 1e-4
"""The relative step for a numerical derivative: far above float noise, and far below `ROUNDED`."""
_SIGNS = frozenset("±∓")
_PIECEWISE = _SIGNS | {"abs", "floor", "ceil", "min", "max"}
_PLAIN_BRANCH: list[tuple[int, frozenset[Node]]] = [(1, frozenset())]


class Solution(NamedTuple):
    """A value for one unknown. The others keep their arbitrary values."""

    name: str
    value: Any
    tolerance: float
    """The share by which the method that found it may be off."""


class Equation:
    """A link with unknowns. For an inequality, this is the equation of its boundary.

    It depends only on its link, and checks never change it. Costly properties are computed on first use.
    """

    def __init__(self, link: Link, *, is_given: bool = False) -> None:
        self.link, self.left, self.right = link, link.left, link.right
        self.variables = link.left.variables | link.right.variables
        self.point = point = Point(sign=1)
        """The arbitrary point. Its keys are the unknowns."""
        self.values = left, right = probe(link.left, point), probe(link.right, point)
        self.is_evaluable = left is not None and right is not None
        self.name = self._name() if self.is_evaluable else None
        """The unknown that stands alone on the left, and not on the right."""
        self._parts: list[Node] = []
        self._operations: frozenset[str] | None = None
        self._tolerance: float | None = None
        self._residuals: tuple[Any, Any] | None = None
        self._solutions: list[Solution] | None = None
        self.is_identity = self.is_evaluable and close(left, right) and self._agrees_elsewhere()
        self.is_given = is_given
        """The problem states it."""

    def _name(self) -> str | None:
        left = self.left
        if left.op not in ("variable", "call") or not left.variables.isdisjoint(self.right.variables):
            return None
        return next(iter(self.point)) if all(arg.value is not None for arg in left.args) else None

    def _agrees_elsewhere(self) -> bool:
        """One point is enough, unless the expression comes in pieces."""
        return self.operations.isdisjoint(_PIECEWISE) or self.residuals[1] == 0

    @property
    def parts(self) -> list[Node]:
        """Every node of both sides."""
        if not self._parts:
            self._parts = parts = [self.left, self.right]
            for part in parts:
                parts += part.args
        return self._parts

    @property
    def operations(self) -> frozenset[str]:
        if self._operations is None:
            self._operations = frozenset([part.op for part in self.parts])
        return self._operations

    @property
    def tolerance(self) -> float:
        """The share by which its numbers may be off, going by the precision that they are written with."""
        if self._tolerance is None:
            self._tolerance = ROUNDED if self.link.relation == "≈" else self.rounding(1)
        return self._tolerance

    def rounding(self, places: int) -> float:
        """The share by which its decimals of at least this many places may have been rounded.

        A result on its own may also have been cut short, and so be off by a whole unit of its last place.
        """
        shares = [
            (1 if self.right.literal and part.end == self.right.end else 0.5)
            / abs(part.value * 10**part.places)
            for part in self.parts
            if part.places >= places and part.value and not part.args
        ]
        return min(max(EXACT, *map(float, shares)), ROUNDED) if shares else EXACT

    @property
    def residuals(self) -> tuple[Any, Any]:
        """Left minus right, at two points."""
        if self._residuals is None:
            self._residuals = self.values[0] - self.values[1], self.residual(Point(1, sign=-1))
        return self._residuals

    def residual(self, point: Point) -> Any:
        """Left minus right; exactly 0 where they agree, and `None` where either has no value."""
        left, right = probe(self.left, point), probe(self.right, point)
        if left is None or right is None:
            return None
        # The relative and the absolute error that a few hundred float operations can leave.
        return left - right if abs(left - right) > 1e-11 * abs(left) + 1e-14 else 0

    def ratio_to(self, other: "Equation") -> Any:
        """The constant by which the other equation multiplies into this one, if there is one."""
        a, c = self.values[0] - self.values[1], other.values[0] - other.values[1]
        if a and close(a, c):
            return 1.0  # A plain rewriting, which needs no second point.
        b, d = self.residuals[1], other.residuals[1]
        if not (a and b and c and d):
            return None
        # The error goes by how much the residual varies, or a large constant would hide a wrong digit.
        return a / c if abs(a * d - b * c) < 1e-8 * abs((a - b) * c) + 1e-13 * abs(a * d) else None

    @property
    def solutions(self) -> list[Solution]:
        """All solutions for one of its unknowns, or none if it is not rational in any."""
        if self._solutions is None:
            self._solutions = self._solve()
        return self._solutions

    def _solve(self) -> list[Solution]:
        points = [self.point] if self.operations.isdisjoint(_SIGNS) else [self.point, Point(sign=-1)]
        if self.name:
            values = [self.values[1], *(probe(self.right, point) for point in points[1:])]
            return [Solution(self.name, value, EXACT) for value in values if value is not None]
        for name in sorted(self.variables & self.point.keys(), reverse=True)[:MAX_SOLVED_FOR]:
            polynomials = [numerator(self.left, self.right, name, point) or [] for point in points]
            precision = ITERATED if len(polynomials[0]) > 3 else EXACT
            if found := [Solution(name, root, precision) for one in polynomials for root in roots(one)]:
                return found
        return []

    def holds(self, point: Point, name: str, tolerance: float) -> bool | None:
        """Whether the point solves it, give or take that share of the value of `name`. `None` if unknown."""
        verdict = None
        for point.sign, point.flips in self._branches():
            residual = self.residual(point)
            if residual is None:
                continue
            if abs(residual) < EXACT or self._is_near(point, name, residual, tolerance):
                return True
            verdict = False
        return verdict

    def _is_near(self, point: Point, name: str, residual: Any, tolerance: float) -> bool:
        """Whether one step of Newton's method would hardly move the unknown, and would near a root."""
        if tolerance == EXACT or (value := point.get(name)) is None:
            return False
        point[name] = value * (1 + _NUDGE)
        moved, after = self.residual(point), None
        if moved is not None and abs(residual) <= tolerance * abs(moved - residual) / _NUDGE:
            point[name] = value * (1 - residual * _NUDGE / (moved - residual))
            after = self.residual(point)
        point[name] = value
        return after is not None and bool(abs(after) < CONVERGING * abs(residual))

    def _branches(self) -> list[tuple[int, frozenset[Node]]]:
        """Squaring both sides lets in the solutions for the other sign of each root, and so does `±`."""
        operations = self.operations
        branches = _PLAIN_BRANCH if operations.isdisjoint(_SIGNS) else [*_PLAIN_BRANCH, (-1, frozenset())]
        if "sqrt" not in operations and "abs" not in operations:
            return branches
        signed = [part for part in self.parts if part.op in ("sqrt", "abs") and part.variables][:MAX_FLIPS]
        flips = (
            frozenset(chosen) for count in range(len(signed)) for chosen in combinations(signed, count + 1)
        )
        return branches + [(1, chosen) for chosen in flips]
