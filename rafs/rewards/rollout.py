"""One completion as a trainer hands it over, and the request that scores it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rafs.errors import InputError
from rafs.reading import MAX_CHARACTERS, TraceInput, read_problem, trace_text
from rafs.reading.inputs import Message
from rafs.rewards.templates import leaves_thinking_open, user_turn
from rafs.scorer import Request

Prompt = str | Sequence[Message]

CUT_OFF = "length"


@dataclass(frozen=True, slots=True)
class Rollout:
    """A prompt, as text or chat messages, and what the policy made of it."""

    prompt: Prompt
    completion: TraceInput | None
    gold: str | int | float | None = None
    """An answer or a reference solution."""
    finish_reason: str | None = None

    def request(self, *, use_gold: bool = True) -> Request:
        """What the scorer is asked.

        Whatever a policy can write gets a reward: nothing at all, or too much, is read as an empty trace.
        An argument of the wrong type is the caller's mistake, and raises `InputError`.
        """
        prompt, completion = read_problem(self.prompt), _readable(self.completion)
        unfinished = isinstance(completion, str) and leaves_thinking_open(prompt, completion)
        return Request(
            user_turn(prompt),
            completion,
            gold=self.gold if use_gold and is_given(self.gold) else None,
            finish_reason=self.finish_reason or (CUT_OFF if unfinished else None),
        )


def is_given(gold: object) -> bool:
    """Datasets mark a row that has no gold with `None`, a blank or NaN."""
    if isinstance(gold, str):
        return bool(gold.strip())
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
