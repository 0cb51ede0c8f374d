"""Runs a derivation again: with one value changed, or with its refuted claims corrected."""

from collections.abc import Mapping
from fractions import Fraction

from rafs.derivation.graph import Derivation
from rafs.derivation.values import Value
from rafs.maths import Chain, Node, Number, Real, close, rerun
from rafs.maths.angles import in_stated_unit
from rafs.maths.arithmetic import apply

Changes = dict[Value, Real | None]
"""The values that changed. `None` is one that depends on the change in a way that can't be run."""


class Replay:
    """Recomputes the values that an answer depends on, as often as needed.

    Args:
        derivation: The derivation to run.
        answer_ancestors: The values to run, usually `derivation.answer_ancestors`.

    Example:
        >>> from rafs.derivation import Passage, derive
        >>> from rafs.reading import read_trace
        >>> derivation = derive(Passage.of_problem("13 pens cost 4 each."), read_trace("13 * 4 = 52."))
        >>> pens = derivation.values[0]
        >>> Replay(derivation, derivation.answer_ancestors).after_edit(pens, 10)[derivation.conclusion]
        40
    """

    def __init__(self, derivation: Derivation, answer_ancestors: set[Value]) -> None:
        self.values = [value for value in derivation.values if value in answer_ancestors]
        self._parents = {value: value.parents for value in self.values}
        self._equations = {
            finding.link.chain: value for value in self.values for finding in value.findings if finding.link
        }

    def after_edit(self, edited: Value, number: Real) -> Changes:
        """The values that change, with their new numbers, when `edited` is set to `number`."""
        return self._run({edited: number}, repair=False)

    def after_swap(self, first: Value, second: Value) -> Changes:
        """The values that change when two values trade numbers."""
        return self._run({first: second.number, second: first.number}, repair=False)

    def repaired(self) -> Changes:
        """The values that change, with their new numbers, when every refuted claim is corrected."""
        return self._run({}, repair=True)

    def _run(self, changes: Changes, *, repair: bool) -> Changes:
        for value, parents in self._parents.items():
            if value in changes:
                continue
            refutation = value.refutation if repair else None
            if not refutation and changes.keys().isdisjoint(parents):
                continue
            number = self._solve(value, changes, repair=repair)
            if number is None:
                number = self._recompute(value, changes, repair=bool(refutation))
            if number is None or value.number is None or not close(number, value.number):
                changes[value] = number
        return changes

    def _recompute(self, value: Value, changes: Changes, *, repair: bool) -> Real | None:
        operands = _operands(value, changes)
        if value.formula is None or operands is None or not (operands or repair):
            return _real(value.refutation.value) if repair and value.refutation and not operands else None
        if modulus := _modulus(value):
            whole = rerun(value.formula, operands)
            return whole % modulus if isinstance(whole, int) else None
        number, before = (
            in_stated_unit(one, value.formula, value.node)
            for one in (rerun(value.formula, operands), value.formula.value)
        )
        if number is None or repair or before is None or value.number is None or close(before, value.number):
            return _real(number)
        # The stated result differs from its formula, by rounding, a change of unit or a slip. Keep that.
        if value.refutation or not before:
            return _real(apply("+", (number, value.number - before)))
        scaled = _real(apply("*", (number, value.number / before)))
        rounded = value.node.literal and abs(complex(value.number - before)) < 1
        exact = _real(number)
        return round(Fraction(exact), value.node.places) if rounded and exact is not None else scaled

    def _solve(self, value: Value, changes: Changes, *, repair: bool) -> Real | None:
        """Solve again the first equation of the chain that led to the value, if it is linear."""
        link, source = value.equation if _is_unknown(value) else None, None
        while link and (earlier := self._equations.get(link.chain)) and earlier is not source:
            source, root = earlier, link
            link = earlier.equation
        if source is None or len(root.variables) != 1 or (operands := _operands(source, changes)) is None:
            return None
        if any(parent in changes for parent in source.follows if parent.number is not None):
            return None
        unknowns = [part for side in (root.left, root.right) for part in side.walk() if part.op == "variable"]
        gaps = []
        for trial in (1, 2, 3):
            bound = operands | dict.fromkeys(unknowns, trial)
            left, right = rerun(root.left, bound), rerun(root.right, bound)
            if left is None or right is None:
                return None
            gaps.append(left - right)
        slope = gaps[1] - gaps[0]
        if not (operands or (repair and source not in changes)) or not close(gaps[2] - gaps[1], slope):
            return None
        return _real(apply("/", (slope - gaps[0], slope)))


def _chain(value: Value) -> Chain | None:
    """The checked chain that states the value."""
    return next((finding.link.chain for finding in value.findings if finding.link), None)


def _is_unknown(value: Value) -> bool:
    """Whether it is a variable's number, as 4 is in `x = 4` and 6 is not in `x + 2 = 4 + 2 = 6`."""
    chain = _chain(value)
    return bool(value.number is not None and chain and "variable" in (chain.sides[0].op, chain.sides[-1].op))


def _modulus(value: Value) -> int | None:
    """The modulus by which its result is reduced, if it ends a congruence."""
    chain = _chain(value)
    modulus = chain.modulus.value if chain and chain.modulus else None
    return modulus if isinstance(modulus, int) and 0 <= (value.number or 0) < modulus else None


def _operands(value: Value, changes: Mapping[Value, Real | None]) -> dict[Node, Number] | None:
    """The numbers in the value's working that have changed, or `None` if one's new number is unknown."""
    operands: dict[Node, Number] = {}
    for use in value.uses:
        if use.source in changes:
            number = changes[use.source]
            if number is None:
                return None
            operands[use.node] = use.via(number) if use.via else number
    return operands


def _real(number: Number | None) -> Real | None:
    return None if isinstance(number, complex) else number
