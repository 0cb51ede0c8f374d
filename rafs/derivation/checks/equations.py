"""An equation with unknowns: its solutions, and whether it holds at a point."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import Any

from rafs.derivation.passage import Link
from rafs.maths import Node, Point, close, probe
from rafs.maths.roots import numerator, roots

EXACT = 1e-9
ITERATED = 1e-4
ROUNDED = 0.02
"""How far off a root may be: one found by formula, one found by iteration, and one from decimals."""
MAX_SOLVED_FOR = 3
MAX_FLIPS = 3
"""Roots and absolute values whose two signs are both tried."""
_NUDGE = 1e-4


class Equation:
    """A link with unknowns. For an inequality, this is the equation of its boundary."""

    def __init__(self, link: Link) -> None:
        self.link, self.left, self.right = link, link.left, link.right
        self.variables = link.variables
        self.point = Point(sign=1)
        """The arbitrary point. Its keys are the unknowns."""
        self.values = probe(self.left, self.point), probe(self.right, self.point)
        self.is_read = None not in self.values
        self.basis: Equation | None = None
        """The equation that it was found to follow from, or was meant to."""
        self.is_borne_out = False
        self.is_given = False

    @cached_property
    def gaps(self) -> tuple[Any, Any]:
        """Left minus right, at two points."""
        return self.values[0] - self.values[1], self.gap(Point(1, sign=-1))

    @cached_property
    def parts(self) -> list[Node]:
        return [*self.left.walk(), *self.right.walk()]

    @cached_property
    def operations(self) -> frozenset[str]:
        return frozenset([part.op for part in self.parts])

    @cached_property
    def tolerance(self) -> float:
        rounded = self.link.relation == "≈" or any([part.places for part in self.parts])
        return ROUNDED if rounded else EXACT

    @cached_property
    def name(self) -> str | None:
        """The unknown that stands alone on the left, and not on the right."""
        left = self.left
        if left.op == "variable":
            return None if left.name in self.right.variables else left.name
        is_value = left.op == "call" and all(arg.value is not None for arg in left.args)
        return (
            next(iter(self.point)) if is_value and left.variables.isdisjoint(self.right.variables) else None
        )

    @property
    def is_identity(self) -> bool:
        return close(*self.values) and (self.operations.isdisjoint(_PIECEWISE) or self.gaps[1] == 0)

    def gap(self, point: Point) -> Any:
        """Left minus right; exactly 0 where they agree, and `None` where either has no value."""
        left, right = probe(self.left, point), probe(self.right, point)
        if left is None or right is None:
            return None
        return 0 if close(left, right, 1e-11) else left - right

    def ratio_to(self, other: "Equation") -> Any:
        """The constant by which the other equation multiplies into this one, if there is one."""
        (a, b), (c, d) = self.gaps, other.gaps
        return a / c if a and b and c and d and close(a / c, b / d, 1e-8) else None

    @cached_property
    def solutions(self) -> list[tuple[str, Any, float]]:
        """Each as an unknown, its value and how far off that may be. The others keep their arbitrary values."""
        signs = (1,) if self.operations.isdisjoint("±∓") else (1, -1)
        if name := self.name:
            values = self.values[1:] if len(signs) == 1 else [probe(self.right, Point(sign=s)) for s in signs]
            return [(name, value, self.tolerance) for value in values if value is not None]
        found = []
        for name in sorted(self.variables & self.point.keys())[-MAX_SOLVED_FOR:]:
            for sign in signs:
                polynomial = numerator(self.left, self.right, name, Point(sign=sign)) or []
                tolerance = max(self.tolerance, ITERATED if len(polynomial) > 3 else EXACT)
                found += [(name, root, tolerance) for root in roots(polynomial)]
        return found

    def holds(self, point: Point, name: str, tolerance: float) -> bool | None:
        """Whether the point solves it, give or take that share of the value of `name`. `None`: no telling."""
        verdict = None
        for point.sign, point.flips in self._branches():
            gap = self.gap(point)
            if gap is None:
                continue
            if gap == 0 or self._is_near(point, name, gap, max(tolerance, self.tolerance)):
                return True
            verdict = False
        return verdict

    def _is_near(self, point: Point, name: str, gap: Any, tolerance: float) -> bool:
        """Whether one step of Newton's method would hardly move the unknown."""
        if tolerance == EXACT:
            return bool(abs(gap) < EXACT)
        value = point[name]
        point[name] = value * (1 + _NUDGE)
        moved = self.gap(point)
        point[name] = value
        return moved is None or bool(abs(gap) <= tolerance * abs(moved - gap) / _NUDGE)

    def _branches(self) -> Iterator[tuple[int, frozenset[Node]]]:
        """Squaring both sides lets in the solutions for the other sign of each root, and so does `±`."""
        yield 1, frozenset()
        if not self.operations.isdisjoint("±∓"):
            yield -1, frozenset()
        if "sqrt" in self.operations or "abs" in self.operations:
            signed = [part for part in self.parts if part.op in ("sqrt", "abs") and part.variables][
                :MAX_FLIPS
            ]
            for count in range(1, len(signed) + 1):
                yield from ((1, frozenset(flips)) for flips in combinations(signed, count))


_PIECEWISE = frozenset(["abs", "floor", "ceil", "min", "max", "±", "∓"])
