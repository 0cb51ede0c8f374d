"""A language model that draws samples and runs the paper's counterfactual test."""

import logging
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from statistics import fmean

from rafs.counterfactuals.interventions import Intervention, PartialTrace
from rafs.errors import ModelError
from rafs.maths.answers import Answer, canonical
from rafs.models import LanguageModel, Prompt, Reply
from rafs.reading import read_trace
from rafs.result import Counterfactual

_log = logging.getLogger(__name__)

# The credit for an answer that moves the expected way, but not to the expected value: halfway between
# following the edit and ignoring it.
DIRECTION_CREDIT = 0.5
# An answer within this share of the expected value has reached it. That is the most that rounding to three
# significant figures can change a number.
RELATIVE_TOLERANCE = Fraction(1, 200)


class Generator:
    """Samples and continues traces with a chat model.

    Args:
        model: The chat model.
        instruction: Text that follows the problem in every prompt.

    Example:
        With a model server::

            generator = Generator(language_model("qwen3@http://localhost:8000/v1"), "Think step by step.")
            [traces] = generator.sample(["What is 6 times 7?"], 5)
    """

    def __init__(self, model: LanguageModel, instruction: str) -> None:
        self.model = model
        self._instruction = instruction

    def sample(self, problems: Sequence[str], count: int) -> list[list[str]]:
        """Sample independent traces.

        Args:
            problems: The problems to solve.
            count: Traces to request for each problem.

        Returns:
            Each problem's traces, without any empty reply.

        Raises:
            ModelError: If every reply to a problem is empty.
        """
        drawn = self.model.generate(
            [self._prompt(PartialTrace(problem, "")) for problem in problems], n=count
        )
        if any(all(reply.empty and reply.finish_reason == "stop" for reply in replies) for replies in drawn):
            raise ModelError(f"the generator '{self.model.spec.name}' gave only empty replies")
        if cut_off := sum(reply.finish_reason == "length" for replies in drawn for reply in replies):
            _log.warning(
                "%d of %d samples were cut off: raise the generator's max_tokens.",
                cut_off,
                count * len(drawn),
            )
        return [[_as_sample(reply) for reply in replies if not reply.empty] for replies in drawn]

    def observe(
        self, interventions: Sequence[Intervention], continuations: int
    ) -> list[Counterfactual | None]:
        """Continue each intervention's control and edited trace, and measure how the answer changes.

        Args:
            interventions: The interventions to run.
            continuations: Continuations to sample of each partial trace.

        Returns:
            A result for each intervention. It is `None` if no control continuation reaches the trace's own
            answer, in which case the edited trace is never sent, or if no edited continuation reaches any
            answer.
        """
        controls = self._answers([_as_written(one, one.control) for one in interventions], continuations)
        reproduced = {
            one: control
            for one, control in zip(interventions, controls, strict=True)
            if one.derivation.answer in control
        }
        edited = self._answers([_as_written(one, one.edited) for one in reproduced], continuations)
        found = {
            one: _measure(one, reproduced[one], moved)
            for one, moved in zip(reproduced, edited, strict=True)
            if moved
        }
        return [found.get(one) for one in interventions]

    def _answers(self, partials: list[PartialTrace], count: int) -> list[list[Answer]]:
        drawn = self.model.generate([self._prompt(partial) for partial in partials], n=count)
        return [
            [answer for reply in replies if (answer := _answer(partial, reply))]
            for partial, replies in zip(partials, drawn, strict=True)
        ]

    def _prompt(self, partial: PartialTrace) -> Prompt:
        return Prompt.ask(f"{partial.problem}\n\n{self._instruction}".strip(), prefix=partial.prefix)


def _as_written(one: Intervention, partial: PartialTrace) -> PartialTrace:
    """The partial trace with its think block opened, where a chat template had supplied the opening tag."""
    thinking, closed, _ = one.derivation.trace.text.partition("</think>")
    is_unopened = closed and partial.prefix and "<think>" not in thinking
    return partial._replace(prefix=f"<think>\n{partial.prefix}") if is_unopened else partial


def _full_text(reply: Reply) -> str:
    return f"{reply.reasoning}</think>\n\n{reply.text}" if reply.reasoning else reply.text


def _as_sample(reply: Reply) -> str:
    """The reply as a trace. One that was cut off is marked as unfinished, so it has no answer."""
    if reply.finish_reason in ("length", "content_filter"):
        return "<think>" + _full_text(reply).replace("</think>", "")
    return _full_text(reply)


def _answer(partial: PartialTrace, reply: Reply) -> Answer | None:
    """The answer in the continuation. One that lies in the prefix is not the generator's, and is ignored."""
    text = partial.prefix + _full_text(reply)
    trace = read_trace(text, finish_reason=reply.finish_reason, problem=partial.problem)
    if trace.answer is None or trace.answer_span is None or trace.answer_span.end <= len(partial.prefix):
        return None
    return canonical(trace.answer, partial.problem)


def _measure(one: Intervention, control: list[Answer], edited: list[Answer]) -> Counterfactual:
    """Sensitivity: the mean credit of the edited continuations, less that of the controls."""
    followed, noise = (fmean(_credit(one, answer) for answer in answers) for answers in (edited, control))
    [(observed, _)] = Counter(edited).most_common(1)
    seen = {
        "method": "generator",
        "observed_answer": observed.text,
        "sensitivity": max(0.0, followed - noise),
    }
    return one.edit.record().model_copy(update=seen)


def _credit(one: Intervention, answer: Answer) -> float:
    """How well an answer follows the edit, from 0 to 1. If replay predicts no move, any change earns 1."""
    original, conclusion, expected = one.derivation.answer, one.derivation.conclusion, one.edit.expected
    if original is None or conclusion is None or answer == original:
        return 0.0
    if expected is None or expected == conclusion.number or original.number is None:
        return 1.0
    if answer.number is None:
        return 0.0
    # The answer may be written as 25 where the graph has 25%.
    scale = Fraction(original.number) / Fraction(conclusion.number) if conclusion.number else 1
    before, after, target = Fraction(original.number), Fraction(answer.number), Fraction(expected) * scale
    if abs(after - target) <= RELATIVE_TOLERANCE * abs(target):
        return 1.0
    return DIRECTION_CREDIT if (after > before) == (target > before) else 0.0
