"""The nodes and edges of a derivation."""

from collections.abc import Callable, Hashable, Iterable
from operator import attrgetter
from typing import Any, Literal

from msgspec import Struct, field
from propcache.api import cached_property

from rafs.derivation.checks import Finding
from rafs.derivation.passage import Link, Sentence
from rafs.derivation.quantities import Quantity, read_quantity
from rafs.maths import Node, Real, at_point

Origin = Literal[
    "given",  # by the problem
    "known",  # common knowledge, such as 60 minutes
    "computed",  # by a formula that is written out
    "solved",  # from an equation
    "executed",  # printed by code or a tool; with no number, code whose output is not shown
    "inferred",  # stated with no working, but one operation away from earlier values
    "symbolic",  # an expression or an equation in variables
    "nowhere",
]
WORKED = ("computed", "solved", "symbolic", "executed")
CALCULATED = ("computed", "executed")
"""The origins of a number that a formula or a program gives."""
COMMON = 10
"""Whole numbers up to this turn up in unrelated working by chance."""
_SOURCE, _STANDS_REFUTED = attrgetter("source"), attrgetter("stands_refuted")

size: Callable[[Any], Real] = abs
"""The number without its sign."""


def key(number: Real) -> Real:
    """Equal for numbers that agree to six decimal places and five digits, whatever their type."""
    if isinstance(number, int):
        return number
    near = number if isinstance(number, float) else number.numerator / number.denominator
    return round(near, 6) if abs(near) >= 0.01 else float(f"{near:.4e}")


def is_common(claim: Hashable) -> bool:
    """Whether a claim is a whole number so small that two of them may be equal by chance."""
    return isinstance(claim, int) and abs(claim) <= COMMON


class Use(Struct, eq=False):
    """A number in the text, and the value that it stands for."""

    node: Node
    source: "Value"
    sentence: Sentence
    via: Callable[[Real], Real] | None = None
    """How the number comes from the source, if it is not the same: `0.2` or `1.2` from `20%`."""


class Value(Struct, eq=False, dict=True):
    """Something that the problem gives or the trace establishes."""

    index: int
    origin: Origin
    sentence: Sentence
    """Where it first appears: in the problem for a given, otherwise in the trace."""
    node: Node
    """Where it is stated. For a formula with no stated result, the formula."""
    number: Real | None = None
    formula: Node | None = None
    equation: Link | None = None
    uses: list[Use] = field(default_factory=list)
    """The numbers in its formula or equation."""
    follows: list["Value"] = field(default_factory=list)
    """What it rests on in a way that can't be run: earlier equations, or the working just before."""
    findings: list[Finding] = field(default_factory=list)
    new_numbers: int = 0
    """How many numbers of an expression in variables, or of a program, have not been seen before."""

    @property
    def parents(self) -> list["Value"]:
        return [*map(_SOURCE, self.uses), *self.follows]

    @cached_property
    def claim(self) -> Hashable:
        """A key that is equal for values that say the same in any notation. `None` if it has no value."""
        if self.number is not None:
            return key(self.number)
        link = self.findings[-1].link if self.findings else None
        sides = [at_point(side) for side in ((link.left, link.right) if link else (self.node,))]
        sizes = frozenset(round(abs(complex(side)), 6) for side in sides if side is not None)
        return sizes or None

    @cached_property
    def quantity(self) -> Quantity:
        """What its number counts and whom it belongs to, by the clause that states it."""
        return read_quantity(self.node, self.sentence)

    @property
    def refutation(self) -> Finding | None:
        """The refutation of its working, if there is one."""
        return next(filter(_STANDS_REFUTED, self.findings), None)


def ancestry(values: Iterable[Value]) -> set[Value]:
    """Collect everything that some values depend on.

    Args:
        values: Values of one derivation.

    Returns:
        Those values, their parents, their parents' parents and so on.

    Example:
        >>> from rafs.derivation import Passage, derive
        >>> from rafs.reading import read_trace
        >>> derivation = derive(Passage.of_problem("13 of 20 pens cost 4 each."), read_trace("13 * 4 = 52."))
        >>> sorted(value.number for value in ancestry([derivation.conclusion]))
        [4, 13, 52]
    """
    stack = list(values)
    found = set(stack)
    while stack:
        for parent in stack.pop().parents:
            if parent not in found:
                found.add(parent)
                stack.append(parent)
    return found
