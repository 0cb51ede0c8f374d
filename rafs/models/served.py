"""A language model behind an OpenAI-compatible server: vLLM, llama.cpp, Ollama, a hosted service."""

import time
from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from rafs.config import ModelSpec
from rafs.errors import ModelError
from rafs.models.cache import Cache
from rafs.models.chat import SEED_RANGE, TOP_LOGPROBS, Draw, LanguageModel, Message, Prompt, Reply, Token
from rafs.models.connection import Connection, RejectedError

EMPTY_RETRIES = 2
REASONING_FIELDS = ("reasoning", "reasoning_content", "thinking")

# Fields that some servers reject, each with the name to try next, or None to do without.
_NEGOTIABLE = {"top_logprobs": None, "logprobs": None, "seed": None, "max_tokens": "max_completion_tokens"}
_TOO_LONG = ("context length", "context_length", "context size", "context window", "too long")

# The protocol has no way to continue a reply, so each server has its own, or none.
_CONTINUE = {"continue_final_message": True, "add_generation_prompt": False}
_PREFILL_FIELDS: tuple[dict[str, Any], ...] = (_CONTINUE, {})
_PROBE = Prompt.ask(
    "Repeat this sentence: The quick brown fox jumps over the lazy dog.",
    prefix="The quick brown fox jumps over the",
)
_PROBE_NEXT_WORD = "lazy"
_GO_ON = (
    "Your reply was interrupted. Continue it from exactly where it stops. "
    "Take everything that it says as given: do not check it, correct it or start again."
)


class ServedModel(LanguageModel):
    """A model by the name that its server knows."""

    def __init__(self, spec: ModelSpec, cache: Cache | None = None) -> None:
        super().__init__(spec, cache)
        self._connection = Connection(spec)
        self._rejected: set[str] = set()

    def _identity(self) -> object:
        return [self.spec.base_url, self.spec.name]

    def _draw(self, draws: Sequence[Draw]) -> Generator[tuple[Draw, Reply], None, None]:
        continues = any(draw.prompt.messages and draw.prompt.prefix for draw in draws)
        prefill = self._prefill if continues else None
        return self._connection.each(lambda draw: self._insist(draw, prefill), draws)

    @cached_property
    def _prefill(self) -> dict[str, Any] | None:
        """The fields that make this server continue a reply, or `None` if it must be asked to in words.

        Some servers take the fields and start a new reply all the same, which would pass for an answer that
        ignores its reasoning. So each way is tried once, on a sentence whose next word is known.
        """
        for fields in _PREFILL_FIELDS:
            try:
                reply = self._send(Draw(_PROBE, 0, 0, 1, 4, False), fields)
            except RejectedError:
                continue
            if reply.text.lstrip().startswith(_PROBE_NEXT_WORD):
                return fields
        return None

    def _insist(self, draw: Draw, prefill: dict[str, Any] | None) -> Reply:
        """Ask again, with another seed, while a reply is empty and might not have been."""
        reply = self._send(draw, prefill)
        for attempt in range(1, EMPTY_RETRIES + 1):
            if not reply.empty or reply.finish_reason == "length":
                break
            reply = self._send(replace(draw, seed=(draw.seed + attempt) % SEED_RANGE), prefill)
        return reply

    def _send(self, draw: Draw, prefill: dict[str, Any] | None) -> Reply:
        path = "/chat/completions" if draw.prompt.messages else "/completions"
        body = {"model": self.spec.name} | _body(draw, prefill)
        while True:
            for field in self._rejected.copy() & body.keys():
                value = body.pop(field)
                if other := _NEGOTIABLE[field]:
                    body[other] = value
            started = time.perf_counter()
            try:
                answer = self._connection.post(path, body)
                break
            except RejectedError as error:
                if any(phrase in error.detail for phrase in _TOO_LONG):
                    return Reply("", "length")
                if not (named := {field for field in _NEGOTIABLE if field in body and field in error.detail}):
                    raise
                self._rejected |= named | ({"top_logprobs"} if "logprobs" in named else set())
        try:
            return _reply(answer, draw.prompt.prefix, time.perf_counter() - started)
        except (LookupError, TypeError, AttributeError, ValueError):
            raise ModelError(self._connection.describe("sent no completion", answer)) from None


def _body(draw: Draw, prefill: dict[str, Any] | None) -> dict[str, Any]:
    body: dict[str, Any] = {"seed": draw.seed, "temperature": draw.temperature, "max_tokens": draw.max_tokens}
    if draw.top_p < 1:
        body["top_p"] = draw.top_p
    messages, prefix = list(draw.prompt.messages), draw.prompt.prefix
    if not messages:
        return body | {"prompt": prefix} | ({"logprobs": TOP_LOGPROBS} if draw.logprobs else {})
    if prefix:
        messages.append(Message("assistant", prefix))
        if prefill is None:
            messages.append(Message("user", _GO_ON))
        body |= prefill or {}
    if draw.logprobs:
        body |= {"logprobs": True, "top_logprobs": TOP_LOGPROBS}
    return body | {"messages": [message._asdict() for message in messages]}


def _reply(answer: dict[str, Any], prefix: str, latency: float) -> Reply:
    choice, usage = answer["choices"][0], answer.get("usage") or {}
    message = choice.get("message") or {"content": choice["text"]}
    return Reply(
        # Some servers send the prefix back.
        _text(message.get("content")).removeprefix(prefix),
        choice.get("finish_reason"),
        latency,
        reasoning=_text(next(filter(None, map(message.get, REASONING_FIELDS)), None)),
        logprobs=_tokens(choice.get("logprobs") or {}) or None,
        prompt_tokens=usage.get("prompt_tokens"),
        completion_tokens=usage.get("completion_tokens"),
    )


def _text(content: Any) -> str:
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content or ())


def _tokens(logprobs: dict[str, Any]) -> tuple[Token, ...]:
    if "tokens" in logprobs:
        columns = logprobs["tokens"], logprobs["token_logprobs"], logprobs["top_logprobs"]
        return tuple(Token(*token) for token in zip(*columns, strict=True))
    return tuple(
        Token(token["token"], token["logprob"], _alternatives(token.get("top_logprobs") or []))
        for token in logprobs.get("content") or ()
    )


def _alternatives(listed: list[dict[str, Any]]) -> dict[str, float]:
    return {
        other["token"]: float(other["logprob"]) for other in reversed(listed) if other["logprob"] is not None
    }
