"""A language model behind an OpenAI-compatible server: vLLM, llama.cpp, Ollama, a hosted service."""

import time
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from rafs.config import ModelSpec
from rafs.errors import ModelError
from rafs.models.cache import Cache
from rafs.models.chat import (
    CONTEXT_FULL,
    SEED_RANGE,
    TOP_LOGPROBS,
    LanguageModel,
    Reply,
    SampleRequest,
    Token,
)
from rafs.models.connection import Connection, RejectedError
from rafs.models.continuation import (
    PROBE,
    PROBE_NEXT_WORD,
    RequestBuilder,
    ask_to_continue,
    prefill_strategies,
)

# A model that is silent three times running is unlikely to answer a fourth request.
EMPTY_RETRIES = 2
REASONING_FIELDS = ("reasoning", "reasoning_content", "thinking")

# `transformers serve` is greedy without this, and K copies of one reply would pass for consensus.
_SAMPLE = {"generation_config": '{"do_sample": true}'}
# Standard fields that some servers reject, and the fields to do without when one is named.
_OPTIONAL = {"logprobs": {"logprobs", "top_logprobs"}, "seed": {"seed"}, "max_tokens": {"max_tokens"}}
_TOO_LONG = (
    "context length",
    "context_length",
    "context size",
    "context window",
    "too long",
    "takes at most",
)


class ServedModel(LanguageModel):
    """A model by the name that its server knows."""

    def __init__(self, spec: ModelSpec, cache: Cache | None = None) -> None:
        super().__init__(spec, cache)
        self._connection = Connection(spec)
        self._rejected: frozenset[str] = frozenset()

    def _identity(self) -> object:
        return [self.spec.base_url, self.spec.name]

    def _sample(
        self, requests: Sequence[SampleRequest]
    ) -> Generator[tuple[SampleRequest, Reply], None, None]:
        prefilled = {request for request in requests if request.prompt.messages and request.prompt.prefix}
        build = self._continuation_strategy if prefilled else ask_to_continue
        return self._connection.each(
            lambda request: self._send_retrying_empty(
                request, build if request in prefilled else ask_to_continue
            ),
            requests,
        )

    @cached_property
    def _continuation_strategy(self) -> RequestBuilder:
        """The best way to continue a reply that this server has.

        Some servers take a request to continue and start a new reply all the same, which would pass for an
        answer that ignores its reasoning. So each way is tried once, on a sentence whose next word is known.
        """
        probe = SampleRequest(PROBE, seed=0, temperature=0, top_p=1, max_tokens=4, logprobs=False)
        for build in prefill_strategies(self.spec):
            with suppress(RejectedError):
                if self._send(probe, build).text.lstrip().startswith(PROBE_NEXT_WORD):
                    return build
        return ask_to_continue

    def _send_retrying_empty(self, request: SampleRequest, build: RequestBuilder) -> Reply:
        """Send a request, and retry with another seed while the reply is unexpectedly empty."""
        reply = self._send(request, build)
        for attempt in range(1, EMPTY_RETRIES + 1):
            if not request.is_unexpectedly_empty(reply):
                break
            reply = self._send(replace(request, seed=(request.seed + attempt) % SEED_RANGE), build)
        return reply

    def _send(self, request: SampleRequest, build: RequestBuilder) -> Reply:
        body = {"model": self.spec.name} | build(request.prompt)
        chat = "messages" in body
        path, body = "/chat/completions" if chat else "/completions", body | _settings(request, chat=chat)
        started = time.perf_counter()
        # vLLM refuses a request whose reply might not fit. With no limit, it writes until the context ends.
        unlimited = {field: value for field, value in body.items() if field != "max_tokens"}
        for attempt in (body, unlimited):
            if (answer := self._post_supported_fields(path, attempt)) is not None:
                try:
                    return _reply(answer, request.prompt.prefix, time.perf_counter() - started)
                except (LookupError, TypeError, AttributeError, ValueError):
                    raise ModelError(self._connection.describe("sent no completion", answer)) from None
        return CONTEXT_FULL

    def _post_supported_fields(self, path: str, body: dict[str, Any]) -> dict[str, Any] | None:
        """Post the body, less the optional fields that the server rejects. `None` if it is too long."""
        rejected = self._rejected
        while True:
            sent = {field: value for field, value in body.items() if field not in rejected}
            if "max_tokens" in body.keys() & rejected:
                sent["max_completion_tokens"] = body["max_tokens"]
            try:
                answer = self._connection.post(path, sent)
            except RejectedError as error:
                if any(phrase in error.detail for phrase in _TOO_LONG):
                    return None
                if not (
                    unsupported := _fields_named_in(error.detail) & sent.keys()
                    or _SAMPLE.keys() & sent.keys()
                ):
                    raise
                rejected = rejected.union(unsupported)
            else:
                self._rejected |= rejected
                return answer


def _fields_named_in(complaint: str) -> set[str]:
    return {field for named, fields in _OPTIONAL.items() if named in complaint for field in fields}


def _settings(request: SampleRequest, *, chat: bool) -> dict[str, Any]:
    settings: dict[str, Any] = {
        "seed": request.seed,
        "temperature": request.temperature,
        "max_tokens": request.max_tokens,
    }
    if request.temperature > 0:
        settings |= _SAMPLE
    if request.top_p < 1:
        settings["top_p"] = request.top_p
    if request.logprobs:
        settings |= {"logprobs": True, "top_logprobs": TOP_LOGPROBS} if chat else {"logprobs": TOP_LOGPROBS}
    return settings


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
