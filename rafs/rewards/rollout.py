"""One completion as a trainer hands it over, and the request that scores it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rafs.errors import InputError
from rafs.reading import MAX_CHARACTERS, Gold, TraceInput, read_problem, trace_text
from rafs.reading.inputs import Message
from rafs.reading.messages import MODEL_ROLES, read_message, role_of
from rafs.reading.prompts import user_turn
from rafs.rewards.grading import Job
from rafs.rewards.templates import leaves_thinking_open, opens_thinking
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
        ending = read_problem(self.prompt) + _prefill(self.prompt)
        return Job(self.request(use_gold=use_gold), thinking or self.thinking or opens_thinking(ending))

    def request(self, *, use_gold: bool = True) -> Request:
        """The scorer's request for this rollout.

        A missing or overlong completion is read as an empty trace, so that any output gets a reward. An
        argument of the wrong type raises `InputError`.
        """
        prompt, completion = read_problem(self.prompt), _readable(self.completion)
        unfinished = (
            leaves_thinking_open(prompt, completion)
            if isinstance(completion, str)
            else _ends_at_a_tool(completion)
        )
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


def _last_message(turns: object) -> Message | None:
    last = turns[-1] if isinstance(turns, Sequence) and turns else turns
    return last if isinstance(last, Mapping) else None


def _prefill(prompt: Prompt) -> str:
    """The start of the reply, in a prompt that ends with the model's own turn."""
    last = _last_message(prompt)
    if last is None or role_of(last, default="user") not in MODEL_ROLES:
        return ""
    return "".join(piece.text for piece in read_message(last))


def _ends_at_a_tool(completion: TraceInput) -> bool:
    """Whether the rollout stopped at a call or its result, so that the model never replied."""
    last = _last_message(completion)
    pieces = read_message(last) if last else []
    return bool(pieces) and pieces[-1].kind in ("call", "output")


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
