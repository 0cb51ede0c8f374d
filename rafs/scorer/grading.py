"""Compares the answer with gold, and places the trace in a quadrant. Nothing else reads gold."""

from rafs.maths.answers import equivalent
from rafs.reading import gold_answer, has_answer
from rafs.result import Quadrant
from rafs.scorer.cases import Case
from rafs.scorer.verdict import Assessment

LIKELY = 0.5
"""From this probability an estimated fault is a silent failure."""


def grade(
    case: Case, verdict: Assessment, validity: float, base_rate: float
) -> tuple[bool | None, Quadrant | None]:
    """Whether the answer is right, and the trace's quadrant. Both are `None` with no gold."""
    gold = "" if case.request.gold is None else gold_answer(case.request.gold)
    if not gold:
        return None, None
    if has_answer(case.derivation.trace, gold, case.request.problem):
        return True, _right_answer(
            verdict, bool(case.lapses) or flaw_probability(validity, base_rate) >= LIKELY
        )
    derived = case.derived.text if case.derivation.answer else None
    is_other = derived != case.derivation.trace.answer  # The same number in a wrong unit was not miscopied.
    reached = derived is not None and is_other and equivalent(derived, gold, case.request.problem)
    return False, "extraction_failure" if reached else "overt_failure"


def flaw_probability(validity: float, base_rate: float) -> float:
    """The probability that a trace is flawed, by Bayes' rule.

    Args:
        validity: The probability that the trace is valid, if half of all traces are. Its odds are
            therefore the likelihood ratio.
        base_rate: The share of such traces that are flawed, above 0 and under 1.

    Returns:
        The posterior probability of a flaw.

    Example:
        >>> round(flaw_probability(0.25, base_rate=0.1), 2)
        0.25
    """
    flawed, valid = base_rate * (1 - validity), (1 - base_rate) * validity
    return flawed / (flawed + valid)


def _right_answer(verdict: Assessment, is_likely_flawed: bool) -> Quadrant | None:
    if verdict.decision == "abstain":
        return None
    if verdict.basis == "proof" or (verdict.decision == "review" and is_likely_flawed):
        return "silent_failure"
    return "suspected_failure" if verdict.failure else "faithful_success"
