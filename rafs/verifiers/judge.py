"""A chat model as a judge of steps, of entailment and of counterfactual edits."""

import logging
from collections.abc import Iterator, Sequence
from itertools import islice

from rafs.config import ModelSpec
from rafs.models import Cache, Prompt, language_model
from rafs.models.yes_no import probability_of_yes, question
from rafs.verifiers.base import Verifier

CONTEXT_CHARACTERS = 8000
"""How much of the earlier work a question shows, so that the cost grows no faster than the trace."""

_log = logging.getLogger(__name__)

_STEP = (
    "Take the earlier steps as given. Is the step correct: does it read the problem rightly, "
    "follow from what came before, and calculate without error?"
)
_ENTAILMENT = "Take the reasoning as given, even if it is wrong. Does the conclusion follow from it?"
_EDIT = (
    "The edit changes a value on purpose, so don't ask whether the new value is right. Does it change "
    "exactly one value, leave the rest as it was, and avoid stating the problem's final answer?"
)


class Judge(Verifier):
    """A chat model that is asked yes-or-no questions about a trace.

    Each verdict is the probability of "yes", or `None` where the reply could not be read.

    Args:
        spec: The model, as a `ModelSpec`, a name, or `NAME@URL`.
        cache: Where replies are kept between runs.

    Example:
        >>> Judge("qwen3@http://localhost:8000/v1").name
        'qwen3'
    """

    def __init__(self, spec: ModelSpec | str, *, cache: Cache | None = None) -> None:
        self.spec = ModelSpec.parse(spec) if isinstance(spec, str) else spec
        self.name = self.spec.name
        self._model = language_model(self.spec.replace(temperature=self.spec.temperature or 0), cache=cache)

    def verify(self, problem: str, steps: Sequence[str]) -> list[float | None]:
        """For each step, the probability that it is valid. The judge never sees the steps after it."""
        return self.verify_batch([(problem, steps)])[0]

    def verify_batch(self, traces: Sequence[tuple[str, Sequence[str]]]) -> list[list[float | None]]:
        """`verify` for many traces at once."""
        verdicts = iter(self._ask([prompt for trace in traces for prompt in _step_questions(*trace)]))
        return [list(islice(verdicts, len(steps))) for _, steps in traces]

    def entails(self, pairs: Sequence[tuple[str, str]]) -> list[float | None]:
        """For each `(reasoning, conclusion)`, the probability that the conclusion follows."""
        material = [
            {"reasoning": _recent(premise), "conclusion": conclusion} for premise, conclusion in pairs
        ]
        return self._ask([question(_ENTAILMENT, shown) for shown in material])

    def validate(self, edits: Sequence[tuple[str, str, str]]) -> list[float | None]:
        """For each `(problem, step, edited step)`, the probability that the edit keeps the paper's rules."""
        material = [{"problem": problem, "step": step, "edited": edited} for problem, step, edited in edits]
        return self._ask([question(_EDIT, shown) for shown in material])

    def _ask(self, prompts: list[Prompt]) -> list[float | None]:
        verdicts = [probability_of_yes(reply) for [reply] in self._model.generate(prompts, logprobs=True)]
        if unread := verdicts.count(None):
            _log.warning(
                "The judge '%s' gave no verdict in %d of %d replies.", self.name, unread, len(verdicts)
            )
        return verdicts


def _step_questions(problem: str, steps: Sequence[str]) -> Iterator[Prompt]:
    earlier = ""
    for step in steps:
        yield question(
            _STEP, {"problem": problem, "earlier-steps": earlier.strip() or "(none)", "step": step}
        )
        earlier = _recent(f"{earlier}\n\n{step}")


def _recent(text: str) -> str:
    return text if len(text) <= CONTEXT_CHARACTERS else f"… {text[-CONTEXT_CHARACTERS:]}"
