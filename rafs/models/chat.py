"""One interface to every model that writes text."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, NamedTuple, Self

from rafs.config import ModelSpec
from rafs.models.cache import Cache, digest
from rafs.models.tokens import escape_control_tokens

# The usual temperature for self-consistency: samples vary, and stay coherent.
SAMPLING_TEMPERATURE = 0.7
# Enough to hold the spellings of "yes" and "no", and under the limit of 20 that OpenAI and vLLM set.
TOP_LOGPROBS = 10
# Some servers keep the seed in a signed 32-bit integer.
SEED_RANGE = 2**31


class Message(NamedTuple):
    """One turn of a conversation."""

    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Prompt:
    """A conversation, and the words with which the reply is made to begin.

    With no messages, `prefix` is continued as plain text, with no chat template.
    """

    messages: tuple[Message, ...] = ()
    prefix: str = ""

    @classmethod
    def ask(cls, question: str, *, system: str | None = None, prefix: str = "") -> Self:
        """Build a conversation of one question.

        Args:
            question: The user's turn.
            system: A system turn to put before it.
            prefix: Text with which the reply must begin.

        Returns:
            The prompt.

        Example:
            >>> Prompt.ask("What is 6 times 7?").messages
            (Message(role='user', content='What is 6 times 7?'),)
        """
        opening = () if system is None else (Message("system", system),)
        return cls((*opening, Message("user", question)), prefix)


@dataclass(frozen=True)
class Token:
    """A token of a reply, and the log-probabilities of the likeliest tokens at its place."""

    text: str
    logprob: float
    alternatives: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Reply:
    """What the model wrote after the prompt's prefix. It can be empty."""

    text: str
    finish_reason: str | None
    """`stop`; `length` when it was cut off, or the prompt left no room; or what else the server says."""
    latency: float = 0.0
    """Seconds that it took when it was first drawn."""
    reasoning: str = ""
    """Thinking that the server keeps apart from the text."""
    logprobs: tuple[Token, ...] | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None

    @property
    def empty(self) -> bool:
        """Whether the model wrote nothing at all."""
        return not (self.text.strip() or self.reasoning.strip())


CONTEXT_FULL = Reply("", "length")
"""The reply to a prompt that fills the context."""


@dataclass(frozen=True)
class SampleRequest:
    """The prompt and sampling settings for one reply. It is part of the reply's cache key."""

    prompt: Prompt
    seed: int
    temperature: float
    top_p: float
    max_tokens: int
    logprobs: bool

    def is_unexpectedly_empty(self, reply: Reply) -> bool:
        """Whether the reply is empty though it had room and no prefix, which may be a transient fault."""
        return reply.empty and reply.finish_reason != "length" and not self.prompt.prefix


class LanguageModel(ABC):
    """A chat model. It is thread-safe, and loads or connects on first use."""

    def __init__(self, spec: ModelSpec, cache: Cache | None = None) -> None:
        self.spec = spec
        self._cache = cache

    @property
    def temperature(self) -> float:
        """The temperature of its replies. At 0, all samples of a prompt are one."""
        return SAMPLING_TEMPERATURE if self.spec.temperature is None else self.spec.temperature

    def generate(
        self, prompts: Sequence[Prompt], *, n: int = 1, max_tokens: int | None = None, logprobs: bool = False
    ) -> list[list[Reply]]:
        """Sample replies to prompts. `language_model` has an example.

        Each sample is a request of its own, seeded from `spec.seed`, the prompt and its number. So it doesn't
        depend on the batch or on `n`, and a server that ignores `n` does no harm.

        Args:
            prompts: The conversations to reply to.
            n: Independent replies to each prompt.
            max_tokens: The most tokens in a reply. By default, `spec.max_tokens`.
            logprobs: Whether to fill in `Reply.logprobs`. It stays `None` where a server gives none.

        Returns:
            For each prompt, a list of `n` replies.

        Raises:
            ModelError: If the model can't be loaded, run or reached.
        """
        limit = self.spec.max_tokens if max_tokens is None else max_tokens
        requests = [
            [
                SampleRequest(
                    prompt, self._seed(prompt, i), self.temperature, self.spec.top_p, limit, logprobs
                )
                for i in range(n)
            ]
            for prompt in map(_escape_prompt, prompts)
        ]
        replies = self._replies(list(dict.fromkeys(request for row in requests for request in row)))
        return [[replies[request] for request in row] for row in requests]

    @abstractmethod
    def _sample(
        self, requests: Sequence[SampleRequest]
    ) -> Generator[tuple[SampleRequest, Reply], None, None]:
        """Yield each reply as soon as it is ready, so that it is cached even if the run is interrupted."""

    @abstractmethod
    def _identity(self) -> object:
        """A JSON value that identifies the weights, for cache keys."""

    def _seed(self, prompt: Prompt, sample: int) -> int:
        return int(digest([self.spec.seed, asdict(prompt), sample]), 16) % SEED_RANGE

    def _replies(self, requests: list[SampleRequest]) -> dict[SampleRequest, Reply]:
        replies: dict[SampleRequest, Reply] = {}
        keys: dict[SampleRequest, object] = {}
        if self._cache and requests:
            identity = self._identity()
            keys = {request: [identity, asdict(request)] for request in requests}
            replies = {
                request: _reply_from_cache(kept)
                for request in requests
                if (kept := self._cache.get(keys[request]))
            }
        if missing := [request for request in requests if request not in replies]:
            with closing(self._sample(missing)) as fresh:
                for request, reply in fresh:
                    replies[request] = reply
                    if self._cache and reply is not CONTEXT_FULL and not request.is_unexpectedly_empty(reply):
                        self._cache.put(keys[request], asdict(reply))
        return replies


def _reply_from_cache(kept: dict[str, Any]) -> Reply:
    tokens = kept["logprobs"] and tuple(Token(**token) for token in kept["logprobs"])
    return replace(Reply(**kept), logprobs=tokens or None)


def _escape_prompt(prompt: Prompt) -> Prompt:
    messages = tuple(Message(role, escape_control_tokens(content)) for role, content in prompt.messages)
    return Prompt(messages, escape_control_tokens(prompt.prefix))
