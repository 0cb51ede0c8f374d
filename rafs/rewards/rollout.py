"""One completion as a trainer hands it over, and the request that scores it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rafs.errors import InputError
from rafs.reading import MAX_CHARACTERS, Gold, TraceInput, read_problem, trace_text
from rafs.reading.inputs import Message
from rafs.rewards.grading import Job
from rafs.rewards.templates import leaves_thinking_open, opens_thinking, user_turn
from rafs.scorer import Request

Prompt = str | Sequence[Message]

CUT_OFF = "length"


@dataclass(frozen=True, slots=True)
class Rollout:
    """A prompt, as text or chat messages, and the policy's completion of it."""

    prompt: Prompt
    completion: TraceInput | None
    gold: Gold | None = None
    """An answer or a reference solution."""
    finish_reason: str | None = None
    thinking: bool = False
    """Whether the chat template opened a think block, where `prompt` doesn't show it."""

    def job(self, *, use_gold: bool, thinking: bool) -> Job:
        """The request, and whether the completion has a think block to close."""
        is_opened = thinking or self.thinking or opens_thinking(read_problem(self.prompt))
        return Job(self.request(use_gold=use_gold), is_opened)

    def request(self, *, use_gold: bool = True) -> Request:
        """The scorer's request for this rollout.

        A missing or overlong completion is read as an empty trace, so that any output gets a reward. An
        argument of the wrong type raises `InputError`.
        """
        prompt, completion = read_problem(self.prompt), _readable(self.completion)
        unfinished = isinstance(completion, str) and leaves_thinking_open(prompt, completion)
        return Request(
            user_turn(prompt),
            completion,
            gold=self.gold if use_gold and has_gold_value(self.gold) else None,
            finish_reason=self.finish_reason or (CUT_OFF if unfinished else None),
        )


def has_gold_value(gold: object) -> bool:
    """Whether a gold answer is present. Datasets mark a missing one with `None`, a blank, `[]` or NaN."""
    if isinstance(gold, str):
        return bool(gold.strip())
    if isinstance(gold, list | tuple):
        return any(map(has_gold_value, gold))
    return gold is not None and not (isinstance(gold, float) and math.isnan(gold))


def _readable(completion: TraceInput | None) -> TraceInput:
    if completion is None:
        return ""
    try:
        trace_text(completion)
    except InputError:
        if len(str(completion)) > MAX_CHARACTERS:
            return ""
        raise
    return completion
