"""Finds the steps that only carry on a running total."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rafs.derivation import Value


def repeated_steps(values: Sequence[Value], givens: Sequence[Value], ranges: Sequence[range]) -> set[Value]:
    """The middle of each confirmed running total of the problem's own numbers.

    A long total says the same as one sum or as twenty, so it must not carry twenty risks. If any of its terms
    is out of place, all of its steps are judged.
    """
    repeated: set[Value] = set()
    for run in _runs(values):
        if middle := run[1:-1]:
            terms = _terms(run)
            if _are_a_range(terms, ranges) or _are_like_givens(terms, givens):
                repeated.update(middle)
    return repeated


def _runs(values: Sequence[Value]) -> Iterator[list[Value]]:
    """The calculations, cut wherever one does not apply the same operation to the result before."""
    run: list[Value] = []
    for value in values:
        if value.origin == "computed":
            if run and not _carries_on(run[-1], value):
                yield run
                run = []
            run.append(value)
    yield run


def _carries_on(before: Value, value: Value) -> bool:
    if not (before.formula and value.formula and before.formula.op == value.formula.op):
        return False
    is_sound = not any(finding.is_false for finding in value.findings)
    return is_sound and len(value.uses) == 2 and before.number in [use.node.value for use in value.uses]


def _terms(run: list[Value]) -> Counter[object]:
    """The operands of a run, less its own results."""
    operands = Counter[object](use.node.value for value in run for use in value.uses)
    return operands - Counter(value.number for value in run[:-1])


def _are_a_range(terms: Counter[object], ranges: Sequence[range]) -> bool:
    """Whether the terms are all of one of the problem's ranges, each taken once."""
    return any(len(own) == terms.total() and terms == Counter(own) for own in ranges)


def _are_like_givens(terms: Counter[object], givens: Sequence[Value]) -> bool:
    """Whether the terms are givens that count one thing, each taken once."""
    nouns = {given.quantity.counts for given in givens if given.number in terms} - {""}
    return len(nouns) <= 1 and terms <= Counter(given.number for given in givens)
