"""A causal language model in this process, through transformers."""

from collections.abc import Generator, Sequence
from functools import partial
from typing import Any

from rafs.config import ModelSpec
from rafs.errors import ModelError
from rafs.models.cache import Cache
from rafs.models.chat import CONTEXT_FULL, LanguageModel, Reply, SampleRequest
from rafs.models.runtime import Lazy, batches, context_length, fingerprint, load_pretrained
from rafs.models.tokens import Encoder

PROMPT_STEP = 64
"""Prompts are padded to a multiple of this: coarse, because decoding gains much from a full batch."""


class LocalModel(LanguageModel):
    """A checkpoint by hub name or folder."""

    def __init__(self, spec: ModelSpec, cache: Cache | None = None) -> None:
        super().__init__(spec, cache)
        self._parts = Lazy(spec.name, partial(_load, spec.name))
        self._fingerprint: object = None

    def _identity(self) -> object:
        """Load changed weights afresh, or the old ones' replies would be kept under the new ones' key."""
        latest = fingerprint(self.spec.name)
        if self._fingerprint not in (None, latest):
            self._parts = Lazy(self.spec.name, partial(_load, self.spec.name))
        self._fingerprint = latest
        return latest

    def _sample(
        self, requests: Sequence[SampleRequest]
    ) -> Generator[tuple[SampleRequest, Reply], None, None]:
        with self._parts.use() as (encoder, model, context):
            distinct = {request.prompt for request in requests}
            prompts = {p: encoder.markup(encoder.render(p.messages, p.prefix)) for p in distinct}
            if not all(prompts.values()):
                raise ModelError("a prompt is empty")
        from rafs.models.decoding import decode

        fitting = []
        for request in requests:
            if len(prompts[request.prompt]) < context:
                fitting.append(request)
            else:
                yield request, CONTEXT_FULL
        lengths = [len(prompts[request.prompt]) for request in fitting]
        for indices, width in batches(lengths, context, step=PROMPT_STEP):
            batch = [fitting[index] for index in indices]
            with self._parts.use():
                replies = decode(model, encoder.tokenizer, batch, prompts, width=width, context=context)
            yield from zip(batch, replies, strict=True)


def _load(name: str) -> tuple[Encoder, Any, int]:
    from transformers import AutoModelForCausalLM

    model = load_pretrained(AutoModelForCausalLM, name)
    return Encoder(name), model, context_length(name)
