"""The steps of a result, each with its checks."""

from rafs.components.validity import Validity
from rafs.derivation import Derivation
from rafs.result import Check, Step

DIGITS = 6
"""Figures are rounded, so that the last bits of a sum can't tell one batch from another."""


def describe_steps(derivation: Derivation, validity: Validity) -> list[Step]:
    """A claim that starts in one step and ends in the next is shown with the second."""
    trace = derivation.trace
    checks: list[list[Check]] = [[] for _ in trace.steps]
    for finding in derivation.findings:
        step = trace.steps[finding.sentence.step]
        start, end = max(finding.start, step.start), min(finding.end, step.end)
        checks[finding.sentence.step].append(
            Check(
                claim=trace.text[start:end],
                verdict=finding.verdict,
                expected=finding.expected if finding.verdict == "refuted" else None,
                start=start - step.start,
                end=end - step.start,
                withdrawn=finding.withdrawn,
            )
        )
    return [
        Step(
            text=trace.text[start:end],
            probability=round(probability, DIGITS),
            checks=found,
            start=start,
            end=end,
        )
        for (start, end), probability, found in zip(trace.steps, validity.steps, checks, strict=True)
    ]
