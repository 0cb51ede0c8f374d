"""Gets back from a TRL trainer's tokenizer what the trainer leaves out of its call."""

from collections.abc import Sequence
from typing import Any

from rafs.reading import TraceInput
from rafs.reading.markup import read_markup
from rafs.rewards.rollout import Prompt
from rafs.rewards.templates import opens_thinking


def as_generated(
    trainer: Any, completions: Sequence[TraceInput | None], ids: Sequence[Sequence[int]]
) -> list[TraceInput | None]:
    """The completions, with the think markers that TRL strips as special tokens put back.

    One that has no marker, or that TRL has taken apart into tool calls, is left as it is.
    """
    texts = trainer.processing_class.batch_decode(ids, skip_special_tokens=False)
    return [
        text if _is_one_text(completion) and _has_thinking(text) else completion
        for completion, text in zip(completions, texts, strict=True)
    ]


def template_opens_thinking(trainer: Any, prompt: Prompt) -> bool:
    """Whether the trainer's chat template ends this prompt by opening a think block."""
    if isinstance(prompt, str):
        return False
    options = getattr(trainer, "chat_template_kwargs", None) or {}
    template = getattr(trainer, "chat_template", None)
    text = trainer.processing_class.apply_chat_template(
        prompt, **{"chat_template": template, "add_generation_prompt": True, **options, "tokenize": False}
    )
    return opens_thinking(text)


def _is_one_text(completion: Any) -> bool:
    if isinstance(completion, list) and len(completion) == 1 and isinstance(completion[0], dict):
        return not completion[0].get("tool_calls")
    return isinstance(completion, str)


def _has_thinking(text: str) -> bool:
    markup = read_markup(text)
    # An end-of-turn token inside the thinking leaves the block open.
    return (
        bool(markup.thinking_end)
        or read_markup(text[: min(markup.turn_ends, default=[len(text)])[0]]).still_thinking
    )
