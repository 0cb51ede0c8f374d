"""Finds the steps that only carry on a running total or product."""

from collections.abc import Sequence

from rafs.derivation import Value

OPENING_STEPS = 2
"""The steps of a run that show what is being done. These and its last are judged."""


def repeated_steps(values: Sequence[Value]) -> set[Value]:
    """The middle of each run of confirmed steps that apply one operation to the result before.

    A long total says the same as one sum or as twenty, so it must not carry twenty risks.
    """
    repeats, run = set[Value](), list[Value]()
    for value in values:
        if value.origin == "computed":
            run = run if run and _carries_on(run[-1], value) else []
            run.append(value)
            if len(run) > OPENING_STEPS + 1:
                repeats.add(run[-2])
    return repeats


def _carries_on(before: Value, value: Value) -> bool:
    if not (before.formula and value.formula and before.formula.op == value.formula.op):
        return False
    sources = [use.source for use in value.uses]
    return (
        len(sources) == 2
        and before in sources
        and all(source.origin != "nowhere" for source in sources)
        and not any(finding.is_false for finding in value.findings)
    )
