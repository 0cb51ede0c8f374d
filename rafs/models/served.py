"""A language model behind an OpenAI-compatible server: vLLM, llama.cpp, Ollama, a hosted service."""

import logging
import re
import time
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rafs.config import ModelSpec
from rafs.errors import ModelError
from rafs.models.cache import Cache
from rafs.models.chat import (
    CONTEXT_FULL,
    SEED_RANGE,
    TOP_LOGPROBS,
    LanguageModel,
    Prompt,
    Reply,
    SampleRequest,
)
from rafs.models.connection import Connection, RejectedError
from rafs.models.continuation import (
    PROBE,
    PROBE_NEXT_WORD,
    THINKING_PROBE,
    RequestBuilder,
    ask_to_continue,
    prefill_strategies,
)
from rafs.models.dialect import CONCESSIONS, conceded, next_concession
from rafs.models.replies import read_reply
from rafs.models.tokens import THINK_TAGS
from rafs.models.truncation import lengthened, may_be_cut

_log = logging.getLogger(__name__)

# A model that is silent three times running is unlikely to answer a fourth request.
EMPTY_RETRIES = 2

# `transformers serve` is greedy without this, and K copies of one reply would pass for consensus.
_SAMPLE = {"generation_config": '{"do_sample": true}'}
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|too long|takes at most"
    r"|max_\w*tokens\W* (is too large|must be (less|<=|at most))"
)


class ServedModel(LanguageModel):
    """A model by the name that its server knows."""

    def __init__(self, spec: ModelSpec, cache: Cache | None = None) -> None:
        super().__init__(spec, cache)
        self._connection = Connection(spec)
        self._concessions: frozenset[str] = frozenset()
        self._strategies: dict[bool, RequestBuilder] = {}
        self._warned: set[str] = set()

    def _identity(self) -> object:
        return [self.spec.base_url, self.spec.name]

    def _sample(
        self, requests: Sequence[SampleRequest]
    ) -> Generator[tuple[SampleRequest, Reply], None, None]:
        builders = {request: self._builder(request.prompt) for request in requests}
        return self._connection.each(lambda one: self._send_retrying_empty(one, builders[one]), requests)

    def _builder(self, prompt: Prompt) -> RequestBuilder:
        if not (prompt.messages and prompt.prefix):
            return ask_to_continue
        thinking = bool(THINK_TAGS.search(prompt.prefix))
        if thinking not in self._strategies:
            self._strategies[thinking] = self._continuation_strategy(thinking=thinking)
        return self._strategies[thinking]

    def _continuation_strategy(self, *, thinking: bool) -> RequestBuilder:
        """The best way that this server has to continue a reply, with or without thinking in it.

        Some servers take a request to continue and start a new reply all the same, which would pass for an
        answer that ignores its reasoning. So each way is tried once, on a sentence whose next word is known.
        """
        for build in prefill_strategies(self.spec, self._connection, thinking=thinking):
            with suppress(RejectedError):
                plain = self._probe(PROBE, build)
                if not plain.text.lstrip().startswith(PROBE_NEXT_WORD):
                    continue
                if not thinking or "messages" not in build(PROBE):
                    return build
                tokens = self._probe(THINKING_PROBE, build).prompt_tokens
                if tokens is None or tokens != plain.prompt_tokens:
                    return build
        self._warn(
            f"can't continue a reply{' that holds thinking' if thinking else ''}, so the model is asked in "
            "words to go on, which is a weaker test. If the server has /completions, name the tokenizer"
        )
        return ask_to_continue

    def _probe(self, prompt: Prompt, build: RequestBuilder) -> Reply:
        request = SampleRequest(prompt, seed=0, temperature=0, top_p=1, max_tokens=4, logprobs=False)
        return self._send(request, build)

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
        body |= _settings(request, chat="messages" in body)
        started = time.perf_counter()
        # vLLM refuses a request whose reply might not fit. With no limit, it writes until the context ends.
        unlimited = body | {"max_tokens": None}
        if "messages" in body:  # For /completions, a limit that is left out means 16 tokens.
            del unlimited["max_tokens"]
        for attempt in (body, unlimited):
            if (answer := self._post(attempt)) is not None:
                reply = self._read(answer, request.prompt.prefix, time.perf_counter() - started)
                return CONTEXT_FULL if self._was_cut(body, answer, reply) else reply
        return CONTEXT_FULL

    def _read(self, answer: dict[str, Any], prefix: str = "", latency: float = 0.0) -> Reply:
        try:
            return read_reply(answer, prefix, latency)
        except (LookupError, TypeError, AttributeError, ValueError):
            raise ModelError(self._connection.describe("sent no completion", answer)) from None

    def _was_cut(self, body: dict[str, Any], answer: dict[str, Any], reply: Reply) -> bool:
        """Whether the server answered without reading the whole prompt."""
        if not may_be_cut(body, answer, reply.prompt_tokens):
            return False
        with suppress(RejectedError):
            longer = self._post(lengthened(body))
            if longer and self._read(longer).prompt_tokens == reply.prompt_tokens:
                self._warn(
                    "cuts long prompts short, so its replies to those are not used. "
                    "Raise its context length (OLLAMA_CONTEXT_LENGTH, for Ollama)"
                )
                return True
        return False

    def _post(self, body: dict[str, Any]) -> dict[str, Any] | None:
        """Post the body, with the concessions that the server demands. `None` if it is too long."""
        path = "/chat/completions" if "messages" in body else "/completions"
        concessions = self._concessions
        while True:
            sent = conceded(body, concessions)
            try:
                answer = self._connection.post(path, sent)
            except RejectedError as error:
                if _TOO_LONG.search(error.detail):
                    return None
                if (further := next_concession(sent, error.detail)) is None or further in concessions:
                    raise
                concessions |= {further}
            else:
                self._concessions |= concessions
                for warning in filter(None, (CONCESSIONS[name].warning for name in concessions)):
                    self._warn(warning)
                return answer

    def _warn(self, what: str) -> None:
        if what not in self._warned:
            self._warned.add(what)
            _log.warning("The server %s (model '%s') %s.", self.spec.base_url, self.spec.name, what)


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
