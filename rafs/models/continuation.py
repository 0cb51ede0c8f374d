"""Strategies to make a server continue a prefilled reply. The protocol has none, so servers differ."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from rafs.config import ModelSpec
from rafs.errors import ModelError
from rafs.models.chat import Message, Prompt
from rafs.models.runtime import Lazy
from rafs.models.tokens import Encoder

RequestBuilder = Callable[[Prompt], dict[str, Any]]
"""Turns a prompt into the fields of a request."""

PROBE = Prompt.ask(
    "Repeat this sentence: The quick brown fox jumps over the lazy dog.",
    prefix="The quick brown fox jumps over the",
)
PROBE_NEXT_WORD = "lazy"

_CONTINUE_INSTRUCTION = (
    "Your reply was interrupted. Continue it from exactly where it stops. "
    "Take everything that it says as given: do not check it, correct it or start again."
)


def prefill_strategies(spec: ModelSpec) -> Iterator[RequestBuilder]:
    """Request builders that make the model continue the prefix as its own text, best first.

    vLLM wants two extra fields, and llama.cpp and Ollama continue a closing assistant turn by default. Others
    can be sent the rendered chat template, if the tokenizer is named or is already on this machine.
    """
    yield partial(_prefilled, continue_final_message=True, add_generation_prompt=False)
    yield _prefilled
    name = spec.tokenizer or spec.name
    encoder = Lazy(name, partial(Encoder, name, download=bool(spec.tokenizer)))
    with suppress(*([] if spec.tokenizer else [ModelError])):
        _rendered(encoder, PROBE)
        yield partial(_rendered, encoder)


def ask_to_continue(prompt: Prompt) -> dict[str, Any]:
    """Build a request that any server takes. A prefix is sent as a finished turn, to be continued."""
    if not prompt.messages:
        return {"prompt": prompt.prefix}
    if not prompt.prefix:
        return _turns(*prompt.messages)
    return _turns(
        *prompt.messages, Message("assistant", prompt.prefix), Message("user", _CONTINUE_INSTRUCTION)
    )


def _prefilled(prompt: Prompt, **fields: bool) -> dict[str, Any]:
    return _turns(*prompt.messages, Message("assistant", prompt.prefix)) | fields


def _rendered(lazy: Lazy[Encoder], prompt: Prompt) -> dict[str, Any]:
    with lazy.use() as encoder:
        # The server adds the opening token itself.
        text = encoder.render(prompt.messages, prompt.prefix)
        return {"prompt": text.removeprefix(encoder.tokenizer.decode(encoder.tokenizer.encode("")))}


def _turns(*messages: Message) -> dict[str, Any]:
    return {"messages": [message._asdict() for message in messages]}
