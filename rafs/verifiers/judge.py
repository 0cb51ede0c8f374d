"""A chat model as a judge of steps, of entailment and of counterfactual edits."""

import logging
import math
from collections.abc import Sequence

from rafs.config import JudgeSpec, ModelSpec
from rafs.models import Cache, Prompt, Reply, language_model
from rafs.models.yes_no import DEFAULT_CONFIDENCE, probability_of_yes, question
from rafs.verifiers.base import ParsedTrace, StepProbabilities, Verifier, VerifierOutput
from rafs.verifiers.critique import SMALLEST_WINDOW, Critique, critique_prompt, read_critique, split_steps

CONTEXT_CHARACTERS = 8000
"""How much of the reasoning a question of entailment shows. A conclusion rests on what comes just before."""

_log = logging.getLogger(__name__)

_ENTAILMENT = "Take the reasoning as given, even if it is wrong. Does the conclusion follow from it?"
_EDIT = (
    "The edit changes a value on purpose, so don't ask whether the new value is right. Does it change "
    "exactly one value, leave the rest as it was, and avoid stating the problem's final answer?"
)


class _Review:
    """How far the judge has read one trace, and what it has found."""

    def __init__(self, problem: str, steps: Sequence[str], window: int) -> None:
        self._problem, self._pieces, self._window = problem, split_steps(steps), window
        self._start = self._end = 0
        self.steps = len(steps)
        self.unread: set[int] = set()
        self.error: Critique | None = None

    @property
    def is_finished(self) -> bool:
        return self.error is not None or self._start == len(self._pieces)

    def next_prompt(self) -> Prompt:
        prompt, self._end = critique_prompt(self._problem, self._pieces, self._start, self._window)
        return prompt

    def record(self, critique: Critique | None) -> None:
        """Take the verdict on the last prompt. One that names a step which was not asked about is none."""
        asked = {piece.step for piece in self._pieces[self._start : self._end]}
        if critique is None or critique.step not in (None, *asked):
            self.unread |= asked
        elif critique.step is not None:
            self.error = critique
        self._start = self._end

    def narrow(self) -> None:
        """Show half as much next time. If little was shown as it is, give the rest of the trace up."""
        self._window = min(self._window, sum(len(piece.text) for piece in self._pieces)) // 2
        if self._window < SMALLEST_WINDOW:
            self._end = len(self._pieces)
            self.record(None)


class Judge(Verifier):
    """A chat model that reads a trace, may reason about it, and names the first wrong step with its reason.

    A trace takes one request. One that is longer than `window`, or than the model's context, is read in
    parts, up to the first wrong step.

    Args:
        spec: The model, as a `JudgeSpec`, a `ModelSpec`, a name, or `NAME@URL`.
        cache: Where replies are kept between runs.

    Example:
        >>> Judge("qwen3@http://localhost:8000/v1").name
        'qwen3'
    """

    def __init__(self, spec: ModelSpec | str, *, cache: Cache | None = None) -> None:
        given = ModelSpec.parse(spec) if isinstance(spec, str) else spec
        self.spec = JudgeSpec(**given.model_dump(exclude_unset=True))
        self.name = self.spec.name
        self._model = language_model(self.spec.replace(temperature=self.spec.temperature or 0), cache=cache)

    def verify(self, problem: str, steps: Sequence[str]) -> StepProbabilities:
        """For each step: a high probability before the first wrong one, a low one there, and `None` after."""
        return self.verify_batch([(problem, steps)])[0]

    def verify_batch(self, traces: Sequence[tuple[str, Sequence[str]]]) -> list[StepProbabilities]:
        """`verify` for many traces at once."""
        return [output.steps for output in self._review(traces)]

    def verify_parsed(self, traces: Sequence[ParsedTrace]) -> list[VerifierOutput]:
        """`verify` for many traces, with the judge's reason as the note of the wrong step."""
        return self._review([(trace.problem, trace.steps) for trace in traces])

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

    def _review(self, traces: Sequence[tuple[str, Sequence[str]]]) -> list[VerifierOutput]:
        """Each round asks about the next part of every unfinished trace, so requests run side by side."""
        reviews = [_Review(problem, steps, self.spec.window) for problem, steps in traces]
        cut_off = False
        while unfinished := [review for review in reviews if not review.is_finished]:
            replies = self._model.generate([review.next_prompt() for review in unfinished])
            for review, [reply] in zip(unfinished, replies, strict=True):
                cut_off |= reply.finish_reason == "length"
                if self._filled_the_context(reply):
                    review.narrow()
                else:
                    review.record(read_critique(reply))
        if unread := sum(bool(review.unread) for review in reviews):
            advice = " Some replies were cut off: raise its max_tokens, or its context." * cut_off
            _log.warning(
                "The judge '%s' gave no verdict on %d of %d traces.%s",
                self.name,
                unread,
                len(reviews),
                advice,
            )
        return list(map(_output, reviews))

    def _filled_the_context(self, reply: Reply) -> bool:
        """Whether a reply ran out of room before it reached `max_tokens`."""
        written = reply.completion_tokens
        is_short = reply.empty if written is None else written < self.spec.max_tokens
        return reply.finish_reason == "length" and is_short

    def _ask(self, prompts: list[Prompt]) -> list[float | None]:
        verdicts = [probability_of_yes(reply) for [reply] in self._model.generate(prompts, logprobs=True)]
        if unread := verdicts.count(None):
            _log.warning(
                "The judge '%s' gave no verdict in %d of %d replies.", self.name, unread, len(verdicts)
            )
        return verdicts


def _output(review: _Review) -> VerifierOutput:
    """The steps that pass share one doubt, so that a trace's length doesn't count against it."""
    wrong, reason = review.error or (None, "")
    passed = review.steps if wrong is None else wrong
    valid = DEFAULT_CONFIDENCE ** (1 / max(1, passed))
    steps: list[float | None] = [None if step in review.unread else valid for step in range(passed)]
    if wrong is None:
        return VerifierOutput(steps, DEFAULT_CONFIDENCE if steps and not review.unread else None)
    steps += [1 - DEFAULT_CONFIDENCE, *[None] * (review.steps - wrong - 1)]
    notes = {wrong: f"The judge says: {reason}"} if reason else {}
    return VerifierOutput(steps, math.prod(step for step in steps if step is not None), notes=notes)


def _recent(text: str) -> str:
    return text if len(text) <= CONTEXT_CHARACTERS else f"… {text[-CONTEXT_CHARACTERS:]}"
