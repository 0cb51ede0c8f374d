"""Batched sampling in which every row has its own random stream, and leaves the batch when it ends.

`generate` in transformers shares one stream between the rows, which makes a sample depend on its
neighbours, and it keeps finished rows running until the longest one ends.
"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from transformers import TopPLogitsWarper

from rafs.models.chat import TOP_LOGPROBS, Prompt, Reply, SampleRequest, Token


@dataclass
class _Row:
    request: SampleRequest
    prompt: list[int]
    max_new_tokens: int
    random: torch.Generator
    ids: list[int] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    finish_reason: str | None = None
    latency: float = 0.0

    def advance(self, logits: torch.Tensor, tokenizer: Any, stops: set[int]) -> None:
        chosen = self._choose(logits)
        if chosen in stops:
            self.finish_reason = "stop"
            return
        self.ids.append(chosen)
        if self.request.logprobs:
            self.tokens.append(_token(chosen, logits.log_softmax(-1), tokenizer))
        if len(self.ids) >= self.max_new_tokens:
            self.finish_reason = "length"

    def _choose(self, logits: torch.Tensor) -> int:
        if self.request.temperature == 0:
            return int(logits.argmax())
        logits = logits / self.request.temperature
        if self.request.top_p < 1:
            nucleus: Any = TopPLogitsWarper(self.request.top_p)
            logits = nucleus(None, logits[None])[0]
        return int(torch.multinomial(logits.softmax(-1), 1, generator=self.random))

    def reply(self, tokenizer: Any) -> Reply:
        # Some tokenizers drop a leading space, so the reply is decoded after the prompt's last token.
        last = self.prompt[-1:]
        before, whole = tokenizer.decode([last, last + self.ids], skip_special_tokens=True)
        return Reply(
            whole.removeprefix(before),
            self.finish_reason,
            self.latency,
            logprobs=tuple(self.tokens) or None,
            prompt_tokens=len(self.prompt),
            completion_tokens=len(self.ids),
        )


def decode(
    model: Any,
    tokenizer: Any,
    requests: Sequence[SampleRequest],
    prompts: Mapping[Prompt, list[int]],
    *,
    width: int,
    context: int,
) -> list[Reply]:
    """One reply for each draw. A prompt that several draws share is read once."""
    started = time.perf_counter()
    device, stops = model.device, _stops(model, tokenizer)
    rows = []
    for request in requests:
        prompt = prompts[request.prompt]
        max_new_tokens = min(request.max_tokens, context - len(prompt))
        rows.append(_Row(request, prompt, max_new_tokens, torch.Generator(device).manual_seed(request.seed)))

    distinct = list(dict.fromkeys(request.prompt for request in requests))
    padding = [width - len(prompts[prompt]) for prompt in distinct]
    ids = torch.tensor(
        [[0] * gap + prompts[p] for p, gap in zip(distinct, padding, strict=True)], device=device
    )
    mask = torch.tensor([[0] * gap + [1] * (width - gap) for gap in padding], device=device)
    places = [distinct.index(request.prompt) for request in requests]
    active, kv_cache = rows, None
    while True:
        positions = (mask.cumsum(-1) - 1).clamp(min=0)[:, -ids.shape[1] :]
        output = model(
            ids,
            attention_mask=mask,
            position_ids=positions,
            cache=kv_cache,
            use_cache=True,
            logits_to_keep=1,
        )
        for row, place in zip(active, places, strict=True):
            row.advance(output.logits[place, -1].float(), tokenizer, stops)
            row.latency = time.perf_counter() - started
        kept = [place for row, place in zip(active, places, strict=True) if not row.finish_reason]
        active = [row for row in active if not row.finish_reason]
        if not active:
            return [row.reply(tokenizer) for row in rows]
        kv_cache, places = output.cache, list(range(len(active)))
        if kept != list(range(len(mask))):
            kv_cache.reorder_cache(torch.tensor(kept, device=device))
        mask = torch.nn.functional.pad(mask[kept], (0, 1), value=1)
        ids = torch.tensor([row.ids[-1:] for row in active], device=device)


def _stops(model: Any, tokenizer: Any) -> set[int]:
    listed = model.generation_config.eos_token_id
    return {tokenizer.eos_token_id, *(listed if isinstance(listed, list) else [listed])}


def _token(chosen: int, logprobs: torch.Tensor, tokenizer: Any) -> Token:
    best = logprobs.topk(TOP_LOGPROBS)
    texts = tokenizer.decode(best.indices[:, None])
    # Worst first, so that where two tokens read alike, the likelier stays.
    alternatives = dict(reversed(list(zip(texts, best.values.tolist(), strict=True))))
    return Token(tokenizer.decode([chosen]), float(logprobs[chosen]), alternatives)
