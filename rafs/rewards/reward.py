"""What a scored completion is worth."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rafs.result import Result

FAITHFUL = (0.6, 1.0)
"""The range for a right answer that its working supports."""
UNSUPPORTED = (0.2, 0.5)
"""The range for any other right answer. A bare one is at the bottom, so showing flawed work still pays."""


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
        """From 0 to 1. With no gold it is the score.

        With gold, the score only places a right answer within its range. A wrong answer earns nothing
        however well it is argued, and so does no answer: giving up must not beat trying.
        """
        result = self.result
        score = result.score / 100 * self.agreement
        if result.answer_correct is None:
            return score
        if not result.answer_correct:
            return 0.0
        faithful = result.quadrant == "faithful_success" and result.failure is None
        low, high = FAITHFUL if faithful else UNSUPPORTED
        return low + (high - low) * score

    @property
    def steps(self) -> list[StepReward]:
        """A reward for each step. With no final answer all are 0, or it would pay never to finish."""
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
            "no_answer": result.answer is None,
            "has_gold": result.answer_correct is not None,
            "correct": result.answer_correct,
            "silent_failure": "silent_failure" in (result.quadrant, result.failure),
        }
        return {f"rafs/{name}": float(figure or 0) for name, figure in figures.items()}
