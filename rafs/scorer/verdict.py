"""Turns measurements into a score, a decision, a failure type and the basis for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from rafs.components.combine import combine
from rafs.components.validity import Validity
from rafs.config import Config
from rafs.derivation import LapseKind
from rafs.result import Basis, Components, Decision, Failure
from rafs.scorer import reasons
from rafs.scorer.cases import Case

REFUTED_CAP = 24.0
"""No trace with a standing refutation scores more, whatever its other components."""
WEAK: dict[Failure, float] = {"no_consensus": 0.4, "unstable_reasoning": 0.35}
"""A component under this is named as the failure of a trace that scores too low to be accepted."""
LAPSE_FAILURES: dict[LapseKind, Failure] = {
    "changed_answer": "extraction_error",
    "guess": "unsupported_answer",
    "recall": "unsupported_answer",
    "unmade_derivation": "unsupported_answer",
    "forced_step": "invalid_step",
    "ignored_check": "invalid_step",
}


@dataclass(frozen=True, slots=True)
class Assessment:
    """The fields of a result that `decide` sets."""

    score: float
    decision: Decision
    basis: Basis | None
    failure: Failure | None
    suspect_step: int | None
    reasons: list[str]


def decide(
    case: Case,
    validity: Validity,
    components: Components,
    interventions: int,
    config: Config,
    *,
    notes: Mapping[int, str] = MappingProxyType({}),
    support_notes: Sequence[str] = (),
) -> Assessment:
    """Decide on a trace. A proof of a fault comes first, then a lapse, lack of evidence, and the estimates.

    Args:
        case: The trace, read.
        validity: The verifiers' joined probabilities.
        components: The four parts of the score.
        interventions: The number of valid counterfactual edits.
        config: The weights and thresholds, with none left unset.
        notes: What a verifier saw in a step, by its index. The note of an estimated suspect step is quoted.
        support_notes: Why support is low. They are quoted when the failure is `unsupported_answer`.

    Returns:
        The score, the decision, and the reasons for it.
    """
    derivation, thresholds = case.derivation, config.thresholds
    assert thresholds.accept is not None and thresholds.step is not None
    is_answered = derivation.answer and not derivation.hedges and _has_work(case)
    score = combine(components, config.weights) if is_answered else 0.0
    if derivation.refuted_claims:
        # In a long trace, many small doubts add up. They don't outrank a proof unless one step is in doubt.
        first, likeliest = derivation.refuted_claims[0].sentence.step, validity.first_error or 0
        first = min(first, likeliest) if validity.steps[likeliest] < thresholds.step else first
        return _refuted(case, min(score, REFUTED_CAP), first, notes)
    if case.lapses:
        kind, sentence = case.lapses[0]
        return Assessment(
            score, "review", "estimate", LAPSE_FAILURES[kind], sentence.step, reasons.lapses(case)
        )
    suspect = validity.first_error if validity.overall < thresholds.step else None
    if lack := _lack_of_evidence(case, interventions, thresholds.min_interventions):
        return Assessment(score, "abstain", None, None, suspect if score else None, [lack])
    doubts = [] if suspect is None else reasons.suspect_step(suspect, validity.overall, notes)

    def review(failure: Failure | None, *why: str) -> Assessment:
        return Assessment(score, "review", "estimate", failure, suspect, [*why, *doubts])

    if case.derived.miscopied:
        return review("extraction_error", reasons.miscopied(case))
    if (support := components.support or 0) < thresholds.support:
        shortfall = reasons.shortfall("Its support", support, thresholds.support, places=2)
        return review("unsupported_answer", *reasons.unsupported(support_notes), shortfall)
    if suspect is not None:
        return review("invalid_step")
    if score >= thresholds.accept:
        return Assessment(score, "accept", "estimate", None, None, [reasons.ACCEPTED])
    failure, why = _weakest(case, components)
    return review(failure, *why, reasons.shortfall("The score", score, thresholds.accept, places=1))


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


def _refuted(case: Case, score: float, suspect: int, notes: Mapping[int, str]) -> Assessment:
    """The suspect step may come before the first refuted claim, and is then only an estimate."""
    why = reasons.refutations(case) + reasons.lapses(case)
    if suspect < case.derivation.refuted_claims[0].sentence.step:
        why += reasons.earlier_step(suspect, notes)
    failure: Failure = "silent_failure" if case.derived.survives_repair else "invalid_step"
    return Assessment(score, "review", "proof", failure, suspect, why)


def _weakest(case: Case, components: Components) -> tuple[Failure | None, list[str]]:
    candidates: list[tuple[Failure, float | None, list[str]]] = [
        ("no_consensus", components.consensus, [reasons.outvoted(case)]),
        ("unstable_reasoning", components.stability, [reasons.UNSTABLE]),
    ]
    for failure, value, why in candidates:
        if value is not None and value < WEAK[failure]:
            return failure, why
    return None, [reasons.no_fault(components.validity or 0, components.support or 0)]
