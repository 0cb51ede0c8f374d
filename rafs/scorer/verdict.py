"""Turns measurements into a score, a decision, a failure type and reasons."""

from dataclasses import dataclass

from rafs.components.combine import combine
from rafs.components.validity import Validity
from rafs.config import Config
from rafs.derivation import Finding
from rafs.maths.answers import canonical
from rafs.reading import gold_answer
from rafs.result import Components, Decision, Failure, Quadrant
from rafs.scorer.cases import Case

REFUTED_CAP = 24.0
"""No trace with a standing refutation scores more, whatever its other components."""
WEAK: dict[Failure, float] = {"unsupported_answer": 0.6, "no_consensus": 0.4, "unstable_reasoning": 0.35}
"""A component under this is named as the failure of a trace that is not accepted."""
MAX_QUOTE = 120
MAX_REFUTATIONS_QUOTED = 3


@dataclass(frozen=True, slots=True)
class Assessment:
    score: float
    decision: Decision
    failure: Failure | None
    suspect_step: int | None
    reasons: list[str]


def decide(
    case: Case, validity: Validity, components: Components, interventions: int, config: Config
) -> Assessment:
    """A proof of a fault comes first, then lack of evidence, then what the models think."""
    derivation, thresholds = case.derivation, config.thresholds
    is_answered = derivation.answer and not derivation.hedges and _has_work(case)
    score = combine(components, config.weights) if is_answered else 0.0
    suspect = (
        validity.first_error if derivation.refuted_claims or validity.overall < thresholds.step else None
    )
    if derivation.refuted_claims:
        reasons = [
            _refutation_reason(case, refutation)
            for refutation in derivation.refuted_claims[:MAX_REFUTATIONS_QUOTED]
        ]
        suspect = min(derivation.refuted_claims[0].sentence.step, suspect or 0)
        return _invalid(case, min(score, REFUTED_CAP), suspect, reasons)
    if lack := _lack_of_evidence(case, interventions, thresholds.min_interventions):
        return Assessment(score, "abstain", None, suspect if score else None, [lack])
    if case.derived.miscopied:
        reached, reported = _quote(case.derived.text), _quote(derivation.trace.answer)
        reason = f"The steps reach {reached}, but the answer is {reported}."
        return Assessment(score, "review", "extraction_error", suspect, [reason])
    if suspect is not None:
        reason = f"Step {suspect} is the likeliest first error. The chance of none is {validity.overall:.0%}."
        return _invalid(case, score, suspect, [reason])
    if score >= thresholds.accept:
        return Assessment(
            score, "accept", None, None, ["No fault was found, and the answer follows from the steps."]
        )
    failure, reason = _weakest(case, components)
    shortfall = f"The score, {score:.1f}, is under the threshold of {thresholds.accept:g}."
    return Assessment(score, "review", failure, None, [reason, shortfall])


def caveats(silent: list[str], *, calibrated: bool) -> list[str]:
    """Reasons to trust a verdict less: verifiers that had no opinion, and thresholds set for other models."""
    reasons = [f"The verifier '{name}' had no opinion of this trace, and was left out." for name in silent]
    if not calibrated:
        reasons.append("The thresholds were not calibrated for the models in use: run `rafs calibrate`.")
    return reasons


def grade(case: Case, verdict: Assessment) -> tuple[bool | None, Quadrant | None]:
    """Whether the answer is right, and the paper's quadrant. This is all that gold is used for."""
    gold = "" if case.request.gold is None else gold_answer(case.request.gold)
    if not gold:
        return None, None
    right = canonical(gold, case.request.problem)
    if case.derivation.answer == right:
        if verdict.decision == "abstain":
            return True, None
        faulty = verdict.failure in ("invalid_step", "silent_failure", "extraction_error")
        return True, "silent_failure" if faulty else "faithful_success"
    derived = case.derived.text if case.derivation.answer else None
    reached = derived is not None and canonical(derived, case.request.problem) == right
    return False, "extraction_failure" if reached else "overt_failure"


def _has_work(case: Case) -> bool:
    """Whether there is more to the trace than its answer, however often that is stated."""
    answer = case.derivation.trace.answer or ""
    prose = (
        s for s in case.derivation.passage.sentences if len(s.words) > 3 and answer.lower() not in s.lower
    )
    return case.derived.reached is not None or any(prose)


def _lack_of_evidence(case: Case, interventions: int, needed: int) -> str | None:
    if case.derivation.trace.cut_off:
        return "The trace was cut off before its final answer."
    if case.derivation.answer is None:
        return "No final answer was found."
    if case.derivation.hedges:
        return "The trace offers several answers where the problem asks for one."
    if not _has_work(case):
        return "The answer comes with no working."
    if interventions < needed:
        return f"Too little could be tested: {interventions} valid interventions, of {needed} needed."
    return None


def _invalid(case: Case, score: float, suspect: int, reasons: list[str]) -> Assessment:
    answer, pool = case.derivation.answer, case.pool
    if answer and case.derived.survives_repair:
        reasons.append("The answer stays the same when the slips are mended, so it hides them.")
    elif answer and pool.answers[answer] == pool.modal_count > 1:
        reasons.append("The answer agrees with the other samples, so it hides the fault.")
    else:
        if case.derivation.refuted_claims and case.derived.repaired:
            reasons.append(f"With the slips mended, the steps give {_quote(case.derived.repaired)}.")
        return Assessment(score, "review", "invalid_step", suspect, reasons)
    return Assessment(score, "review", "silent_failure", suspect, reasons)


def _weakest(case: Case, components: Components) -> tuple[Failure | None, str]:
    agreeing = case.pool.answers[case.derivation.answer] if case.derivation.answer else 0
    candidates: list[tuple[Failure, float | None, str]] = [
        ("unsupported_answer", components.support, "The working does not lead all the way to the answer."),
        (
            "no_consensus",
            components.consensus,
            f"Only {agreeing} of {len(case.pool)} samples give this answer.",
        ),
        (
            "unstable_reasoning",
            components.stability,
            "Samples with this answer reach it by unrelated routes.",
        ),
    ]
    for failure, value, reason in candidates:
        if value is not None and value < WEAK[failure]:
            return failure, reason
    return None, f"No fault was found, but the chance that every step is valid is {components.validity:.0%}."


def _refutation_reason(case: Case, refutation: Finding) -> str:
    claim = _quote(case.derivation.trace.text[refutation.start : refutation.end])
    right = f": the right value is {_quote(refutation.expected)}" if refutation.expected else ""
    return f"Step {refutation.sentence.step} claims {claim}, which is false{right}."


def _quote(text: str | None) -> str:
    text = " ".join((text or "").split())
    return text if len(text) <= MAX_QUOTE else text[: MAX_QUOTE - 1] + "…"
