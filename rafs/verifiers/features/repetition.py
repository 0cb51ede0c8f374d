"""Finds the steps that only carry on a running total."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rafs.derivation import Value


def repeated_steps(values: Sequence[Value], givens: Sequence[Value], ranges: Sequence[range]) -> set[Value]:
    """The middle of each confirmed running total of the problem's own numbers.

    A long total says the same as one sum or as twenty, so it must not carry twenty risks. If any of its terms
    is out of place, all of its steps are judged.
    """
    runs = (run for run in _runs(values) if len(run) > 2)
    return {value for run in runs if _is_posed(run, givens, ranges) for value in run[1:-1]}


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


def _is_posed(run: list[Value], givens: Sequence[Value], ranges: Sequence[range]) -> bool:
    """Whether its terms are all of one range, or givens that count one thing and are each taken once."""
    terms = Counter(use.node.value for value in run for use in value.uses)
    terms -= Counter(value.number for value in run[:-1])
    if any(len(own) == terms.total() and terms == Counter(own) for own in ranges):
        return True
    nouns = {given.quantity.counts for given in givens if given.number in terms} - {""}
    return len(nouns) <= 1 and terms <= Counter(given.number for given in givens)
