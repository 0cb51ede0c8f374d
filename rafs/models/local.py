"""A causal language model in this process, through transformers."""

import re
from collections.abc import Generator, Sequence
from functools import partial
from typing import Any

from rafs.config import ModelSpec
from rafs.errors import ModelError
from rafs.models.cache import Cache
from rafs.models.chat import Draw, LanguageModel, Prompt, Reply, defuse
from rafs.models.runtime import Lazy, batches, context_length, fingerprint, load_pretrained, load_tokenizer

PROMPT_STEP = 64
"""Prompts are padded to a multiple of this: coarse, because decoding gains much from a full batch."""


class LocalModel(LanguageModel):
    """A checkpoint by hub name or folder."""

    def __init__(self, spec: ModelSpec, cache: Cache | None = None) -> None:
        super().__init__(spec, cache)
        self._parts = Lazy(spec.name, partial(_load, spec.name))

    def _identity(self) -> object:
        return fingerprint(self.spec.name)

    def _draw(self, draws: Sequence[Draw]) -> Generator[tuple[Draw, Reply], None, None]:
        with self._parts.use() as (tokenizer, model):
            prompts = {prompt: _encode(tokenizer, prompt) for prompt in {draw.prompt for draw in draws}}
            context = context_length(model.config)
        from rafs.models.decoding import decode

        fitting = []
        for draw in draws:
            if len(prompts[draw.prompt]) < context:
                fitting.append(draw)
            else:
                yield draw, Reply("", "length")
        lengths = [len(prompts[draw.prompt]) for draw in fitting]
        for indices, width in batches(lengths, context, step=PROMPT_STEP):
            batch = [fitting[index] for index in indices]
            with self._parts.use():
                replies = decode(model, tokenizer, batch, prompts, width=width, context=context)
            yield from zip(batch, replies, strict=True)


def _encode(tokenizer: Any, prompt: Prompt) -> list[int]:
    special = [token.content for token in tokenizer.added_tokens_decoder.values() if token.special]
    control = re.compile("|".join(map(re.escape, special)) or "(?!)")
    messages = [{"role": role, "content": defuse(text, control)} for role, text in prompt.messages]
    prefix = defuse(prompt.prefix, control)
    if messages and tokenizer.chat_template:
        opening = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
        ids = tokenizer.encode(opening + prefix, add_special_tokens=False, verbose=False)
    else:
        text = "".join(f"{message['content']}\n\n" for message in messages) + prefix
        ids = tokenizer.encode(text, verbose=False)
    if not ids:
        raise ModelError("the prompt is empty")
    return list(ids)


def _load(name: str) -> tuple[Any, Any]:
    from transformers import AutoModelForCausalLM

    model = load_pretrained(AutoModelForCausalLM, name)
    return load_tokenizer(name), model
