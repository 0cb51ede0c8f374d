"""Strategies to make a server continue a prefilled reply. The protocol has none, so servers differ."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from rafs.config import ModelSpec
from rafs.errors import ModelError
from rafs.models.chat import Message, Prompt
from rafs.models.connection import Connection
from rafs.models.runtime import Lazy
from rafs.models.tokens import THINK_TAGS, Encoder, with_prefix

RequestBuilder = Callable[[Prompt], dict[str, Any]]
"""Turns a prompt into the fields of a request."""

PROBE = Prompt.ask(
    "Repeat this sentence: The quick brown fox jumps over the lazy dog.",
    prefix="The quick brown fox jumps over the",
)
THINKING_PROBE = Prompt(PROBE.messages, f"<think>\n\n</think>\n\n{PROBE.prefix}")
"""A template that adds an empty think block, or deletes a closed one, renders this as it does `PROBE`."""
PROBE_NEXT_WORD = "lazy"

_CONTINUE_INSTRUCTION = (
    "Your reply was interrupted. Continue it from exactly where it stops. "
    "Take everything that it says as given: do not check it, correct it or start again."
)


def prefill_strategies(
    spec: ModelSpec, connection: Connection, *, thinking: bool
) -> Iterator[RequestBuilder]:
    """Request builders that make the model continue the prefix as its own text, best first.

    A prefix is either appended to the rendered chat template, or sent as a closing assistant turn. Templates
    rewrite the thinking in a turn, so for a prefix with `thinking` the server is first asked to render one.
    """
    name = spec.tokenizer or spec.name
    rendered = partial(_rendered, Lazy(name, partial(Encoder, name, download=bool(spec.tokenizer))))
    if spec.tokenizer:
        yield rendered
    if thinking:
        yield from _working(partial(_rendered_by_vllm, connection, spec.name))
        yield from _working(partial(_rendered_by_llama_cpp, connection, spec.name))
    yield partial(_prefilled, continue_final_message=True, add_generation_prompt=False)
    yield _prefilled
    if not spec.tokenizer:
        yield from _working(rendered)


def ask_to_continue(prompt: Prompt) -> dict[str, Any]:
    """Build a request that any server takes. A prefix is sent as a finished turn, to be continued."""
    if not prompt.messages:
        return {"prompt": prompt.prefix}
    if not prompt.prefix:
        return _turns(*prompt.messages)
    # Templates delete the thinking of a finished turn, and know it by its tags.
    said = Message("assistant", THINK_TAGS.sub("\n", prompt.prefix).lstrip())
    return _turns(*prompt.messages, said, Message("user", _CONTINUE_INSTRUCTION))


def _working(build: RequestBuilder) -> list[RequestBuilder]:
    """The builder, unless the tokenizer or the endpoint that it needs is missing."""
    with suppress(ModelError):
        build(PROBE)
        return [build]
    return []


def _prefilled(prompt: Prompt, **fields: bool) -> dict[str, Any]:
    return _turns(*prompt.messages, Message("assistant", prompt.prefix)) | fields


def _rendered(lazy: Lazy[Encoder], prompt: Prompt) -> dict[str, Any]:
    with lazy.use() as encoder:
        # The server adds the opening token itself.
        text = encoder.render(prompt.messages, prompt.prefix)
        return {"prompt": text.removeprefix(encoder.tokenizer.decode(encoder.tokenizer.encode("")))}


def _rendered_by_vllm(connection: Connection, model: str, prompt: Prompt) -> dict[str, Any]:
    tokens = _fetch(connection, "tokenize", {"model": model} | _turns(*prompt.messages), "tokens")
    opening = _fetch(connection, "detokenize", {"model": model, "tokens": tokens}, "prompt")
    return {"prompt": with_prefix(opening, prompt.prefix), "add_special_tokens": False}


def _rendered_by_llama_cpp(connection: Connection, model: str, prompt: Prompt) -> dict[str, Any]:
    opening = _fetch(connection, "apply-template", {"model": model} | _turns(*prompt.messages), "prompt")
    return {"prompt": with_prefix(opening, prompt.prefix)}


def _fetch(connection: Connection, endpoint: str, body: dict[str, Any], field: str) -> Any:
    answer = connection.post(f"{connection.root}/{endpoint}", body)
    if not answer.get(field):
        raise ModelError(connection.describe(f"sent no {field} from /{endpoint}", answer))
    return answer[field]


def _turns(*messages: Message) -> dict[str, Any]:
    return {"messages": [message._asdict() for message in messages]}
