"""The ranking of completions, and the reward that each rank earns."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from rafs.result import Result

Rank = Literal["sound", "unsupported", "refuted", "right", "wrong", "no_answer", "unknown"]
"""`right` is a right answer whose working no model judged. `unknown` is an answer with no gold to match."""

RANGES: dict[Rank, tuple[float, float]] = {
    "sound": (0.95, 1.0),
    "unsupported": (0.82, 0.85),
    "refuted": (0.8, 0.8),
    "right": (1.0, 1.0),
    "wrong": (0.0, 0.0),
    "no_answer": (0.0, 0.0),
    "unknown": (0.0, 1.0),
}
"""Right answers lie close together, so that no estimate outweighs a real gain in accuracy. Leaving out a
refuted step makes a trace unsupported, so that range is only just above: mending the step pays far more."""
SUPPORTED = 0.7
"""The least support of sound working. On dev, nine in ten right solutions have it, and at a lower value
over a tenth of flawed traces would gain by hiding their wrong step."""

_REASONS: dict[Rank, str] = {
    "refuted": "The answer is right, and a claim in its working is refuted.",
    "right": "The answer is right.",
    "wrong": "The answer is wrong.",
    "no_answer": "The completion is empty, cut off, still thinking, or does not end on an answer.",
    "unknown": "There is no gold answer to match.",
}
_EXCERPT = "Only an excerpt of the thinking was read, and steps are counted without the rest."


class StepReward(NamedTuple):
    """The probability that the step `completion[start:end]` is valid, given those before it."""

    start: int
    end: int
    value: float


class Unscored(NamedTuple):
    """What is known of a completion whose reward needed no score."""

    rank: Rank
    has_gold: bool
    fault: str | None = None
    """The internal error that kept it from being scored."""


@dataclass(frozen=True)
class Reward:
    """The reward of one completion, with the evidence for it."""

    evidence: Result | Unscored = field(repr=False)
    agreement: float = 1.0
    """The share of the score that is left after consensus with the prompt's other completions."""
    _: KW_ONLY
    score_later: Callable[[], Result] | None = field(default=None, repr=False, compare=False)
    """Makes the result of the whole completion, if it is ever asked for."""
    is_excerpt: bool = False
    """Whether only an excerpt of the thinking was read."""

    @cached_property
    def result(self) -> Result:
        """The scorer's result. If the reward did not need all of it, it is worked out on first use."""
        if isinstance(self.evidence, Result) and not self.is_excerpt:
            return self.evidence
        assert self.score_later
        return self.score_later()

    @property
    def rank(self) -> Rank:
        """The row of the ranking that the completion is in."""
        result = self.evidence
        if isinstance(result, Unscored):
            return result.rank
        if result.answer is None:
            return "no_answer"
        if not result.answer_correct:
            return "unknown" if result.answer_correct is None else "wrong"
        if result.basis == "proof":
            return "refuted"
        is_supported = result.decision != "abstain" and result.failure != "unsupported_answer"
        return "sound" if is_supported and (result.components.support or 0) >= SUPPORTED else "unsupported"

    @property
    def value(self) -> float:
        """The reward, from 0 to 1. With no gold it is the score divided by 100.

        With gold, the score places a right answer within its rank's range. All accepted traces are at the
        top, so that among them a policy gains nothing by brevity, or by learning the verifier's tastes.
        """
        result, rank = self.evidence, self.rank
        low, high = RANGES[rank]
        if isinstance(result, Unscored):
            return low
        place = 1 if rank != "unknown" and result.decision == "accept" else result.score / 100
        return low + (high - low) * place * self.agreement

    @property
    def fault(self) -> str | None:
        """The internal error for which the completion got only its answer-match reward, if there was one."""
        return self.evidence.fault if isinstance(self.evidence, Unscored) else None

    @property
    def reason(self) -> str:
        """Why the completion got this reward. Unlike `result.reasons`, it never costs any scoring."""
        if isinstance(self.evidence, Result):
            return " ".join(self.evidence.reasons + [_EXCERPT] * self.is_excerpt)
        return _REASONS[self.rank] + (f" It could not be scored: {self.fault}" if self.fault else "")

    @property
    def steps(self) -> list[StepReward]:
        """A reward for each step. All are 0 with no final answer, so that not finishing is never rewarded."""
        if self.fault:
            return []
        answered = self.rank != "no_answer"
        return [StepReward(step.start, step.end, step.probability * answered) for step in self.result.steps]

    @property
    def metrics(self) -> dict[str, float]:
        """Figures to log. Trainers need the same keys and types for every completion, so none is `None`."""
        evidence, rank = self.evidence, self.rank
        result = evidence if isinstance(evidence, Result) else None
        has_gold = (
            evidence.has_gold if isinstance(evidence, Unscored) else evidence.answer_correct is not None
        )
        figures = {
            "scored": result is not None,
            "score": result and result.score / 100,
            "validity": result and result.components.validity,
            "support": result and result.components.support,
            "agreement": self.agreement,
            "accepted": result and result.decision == "accept",
            "proof": rank == "refuted" or (result and result.basis == "proof"),
            "unsupported": rank == "unsupported",
            "no_answer": rank == "no_answer",
            "has_gold": has_gold,
            "correct": rank not in ("wrong", "no_answer", "unknown"),
            "silent_failure": rank == "refuted"
            or (result and "silent_failure" in (result.quadrant, result.failure)),
            "suspected_failure": result and result.quadrant == "suspected_failure",
            "fault": self.fault is not None,
        }
        return {f"rafs/{name}": float(figure or 0) for name, figure in figures.items()}
