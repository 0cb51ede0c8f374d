"""The steps of a result, each with its checks."""

from pydantic import ConfigDict, TypeAdapter

from rafs.components.validity import Validity
from rafs.derivation import Derivation
from rafs.result import Step

DIGITS = 6
"""Figures are rounded, so that the last bits of a sum can't tell one batch from another."""
_STEPS = TypeAdapter(list[Step], config=ConfigDict(defer_build=True))
"""Builds all the steps and their checks in one call, which is faster than one call for each."""


def describe_steps(derivation: Derivation, validity: Validity) -> list[Step]:
    """A claim that starts in one step and ends in the next is shown with the second."""
    trace = derivation.trace
    checks: list[list[dict[str, object]]] = [[] for _ in trace.steps]
    for finding in derivation.findings:
        step = trace.steps[finding.sentence.step]
        start, end = max(finding.start, step.start), min(finding.end, step.end)
        checks[finding.sentence.step].append(
            {
                "claim": trace.text[start:end],
                "verdict": finding.verdict,
                "expected": finding.expected if finding.verdict == "refuted" else None,
                "start": start - step.start,
                "end": end - step.start,
                "withdrawn": finding.withdrawn,
            }
        )
    return _STEPS.validate_python(
        {
            "text": trace.text[start:end],
            "probability": round(probability, DIGITS),
            "checks": found,
            "start": start,
            "end": end,
        }
        for (start, end), probability, found in zip(trace.steps, validity.steps, checks, strict=True)
    )
