"""Turns a result into a reward."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rafs.result import Result

FAITHFUL_RANGE = (0.6, 1.0)
"""For a right answer that its working supports. It lies above the other range, so it always ranks first."""
UNSUPPORTED_RANGE = (0.2, 0.5)
"""For any other right answer. It starts above 0, so that even a bare one ranks above a wrong answer."""


class StepReward(NamedTuple):
    """The probability that the step `completion[start:end]` is valid, given those before it."""

    start: int
    end: int
    value: float


@dataclass(frozen=True, slots=True)
class Reward:
    """The reward of one completion, with the evidence for it."""

    result: Result = field(repr=False)
    agreement: float = 1.0
    """The share of the score that is left after consensus with the prompt's other completions."""

    @property
    def value(self) -> float:
        """The reward, from 0 to 1. With no gold it is the score divided by 100.

        With gold, the score places a right answer within its range. A wrong answer and a missing one both
        get 0, so that a policy gains nothing by not answering.
        """
        result = self.result
        score = result.score / 100 * self.agreement
        if result.answer_correct is None:
            return score
        if not result.answer_correct:
            return 0.0
        low, high = FAITHFUL_RANGE if result.quadrant == "faithful_success" else UNSUPPORTED_RANGE
        return low + (high - low) * score

    @property
    def steps(self) -> list[StepReward]:
        """A reward for each step. All are 0 with no final answer, so that not finishing is never rewarded."""
        answered = self.result.answer is not None
        return [StepReward(step.start, step.end, step.probability * answered) for step in self.result.steps]

    @property
    def metrics(self) -> dict[str, float]:
        """Figures to log. Trainers need the same keys and types for every completion, so none is `None`."""
        result = self.result
        figures = {
            "score": result.score / 100,
            "validity": result.components.validity,
            "support": result.components.support,
            "agreement": self.agreement,
            "accepted": result.decision == "accept",
            "proof": result.basis == "proof",
            "no_answer": result.answer is None,
            "has_gold": result.answer_correct is not None,
            "correct": result.answer_correct,
            "silent_failure": "silent_failure" in (result.quadrant, result.failure),
            "suspected_failure": result.quadrant == "suspected_failure",
        }
        return {f"rafs/{name}": float(figure or 0) for name, figure in figures.items()}
