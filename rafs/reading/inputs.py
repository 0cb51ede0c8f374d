"""Turns the shapes that a trace or a problem comes in into one checked text."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from rafs.errors import InputError

Message = Mapping[str, Any]
TraceInput = str | Sequence[str] | Message | Sequence[Message]

MAX_CHARACTERS = 1_000_000
"""The longest text that is read, about 250,000 tokens. It bounds the time and memory of one call."""
SEPARATOR = "\n\n"

_REASONING_KEYS = ("reasoning", "reasoning_content", "thinking")
_MODEL_ROLES = ("assistant", "model", "ai", "gpt")
_USER_ROLES = ("user", "human")
_SURROGATE = re.compile("[\ud800-\udfff]")


def trace_text(trace: TraceInput) -> str:
    """Get the text of a trace, without splitting it.

    Args:
        trace: A string, a list of steps, or chat messages that hold the model's turn.

    Returns:
        The string, the steps joined by blank lines, or the model's last turn.

    Raises:
        InputError: It has the wrong type, has no model's turn, or is longer than `MAX_CHARACTERS`.

    Example:
        >>> trace_text([{"role": "user", "content": "2 + 2?"}, {"role": "assistant", "content": "4"}])
        '4'
    """
    if isinstance(trace, str):
        return checked(trace, "trace")
    steps = given_steps(trace)
    if steps is not None:
        return checked(SEPARATOR.join(steps), "trace")
    turn = _last_turn(_messages(trace, "trace"), _MODEL_ROLES, ended_by=_USER_ROLES)
    if not turn:
        raise InputError("The trace's messages have none with the role 'assistant'.")
    return checked(_model_text(turn), "trace")


def given_steps(trace: object) -> Sequence[str] | None:
    """The steps, if the trace came as a list of them."""
    if _is_list(trace) and isinstance(trace, Sequence) and all(isinstance(step, str) for step in trace):
        return trace
    return None


def read_problem(problem: str | Message | Sequence[Message]) -> str:
    """Get the text of a problem.

    Args:
        problem: A string or chat messages.

    Returns:
        The string, or the user's last turn. Earlier turns are taken for few-shot examples.

    Raises:
        InputError: It has the wrong type, has no user's turn, or is longer than `MAX_CHARACTERS`.

    Example:
        >>> read_problem([{"role": "system", "content": "Be brief."}, {"role": "user", "content": "2 + 2?"}])
        '2 + 2?'
    """
    if isinstance(problem, str):
        return checked(problem, "problem")
    turn = _last_turn(_messages(problem, "problem"), _USER_ROLES, ended_by=_MODEL_ROLES)
    if not turn:
        raise InputError("The problem's messages have none with the role 'user'.")
    return checked(SEPARATOR.join(_parts(message)[1] for message in turn), "problem")


def checked(text: str, name: str) -> str:
    """The text within the limit, with U+FFFD for each lone surrogate, which no encoding can write."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The {name} has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _is_list(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray)


def _messages(value: Any, name: str) -> Sequence[Message]:
    if isinstance(value, Mapping):
        return [value]
    if not _is_list(value):
        raise InputError(f"The {name} must be text or chat messages, not {type(value).__name__}.")
    if not all(isinstance(item, Mapping) for item in value):
        found = ", ".join(sorted({type(item).__name__ for item in value}))
        allowed = "only steps (text) or only chat messages" if name == "trace" else "only chat messages"
        raise InputError(f"A {name} given as a list must hold {allowed}; this one holds {found}.")
    return list(value)


def _last_turn(
    messages: Sequence[Message], roles: Sequence[str], *, ended_by: Sequence[str]
) -> list[Message]:
    """One side's last messages. Tool and system messages between them don't end the turn."""
    turn: list[Message] = []
    for message in reversed(messages):
        role = str(message.get("role") or roles[0]).lower()
        if role in roles:
            turn.append(message)
        elif turn and role in ended_by:
            break
    return turn[::-1]


def _model_text(turn: Sequence[Message]) -> str:
    """The turn as the model wrote it, before a server moved the reasoning into a field of its own.

    Servers give reasoning with no content when the think block was never closed, so it stays open here.
    """
    pieces = []
    for message in turn:
        reasoning, content = _parts(message)
        if reasoning.strip():
            closed = content.strip() or message is not turn[-1]
            pieces.append(f"<think>\n{reasoning}" + ("\n</think>" if closed else ""))
        pieces.append(content)
    return SEPARATOR.join(filter(None, pieces))


def _parts(message: Message) -> tuple[str, str]:
    """The reasoning and the content of a message. Parts without text, such as images, are passed over."""
    if not any(key in message for key in ("content", "tool_calls", *_REASONING_KEYS)):
        keys = ", ".join(map(repr, list(message)[:8])) or "no keys"
        raise InputError(f"A chat message needs 'content' or 'reasoning'; this one has {keys}.")
    reasoning, content = [_field(message, _REASONING_KEYS)], []
    parts = message.get("content")
    for part in parts if parts is not None and _is_list(parts) else [parts]:
        if isinstance(part, str):
            content.append(part)
        elif isinstance(part, Mapping) and part.get("type") in _REASONING_KEYS:
            reasoning.append(_field(part, (*_REASONING_KEYS, "text")))
        elif isinstance(part, Mapping):
            content.append(_field(part, ("text",)))
        elif part is not None:
            raise InputError(
                f"A message's content must be text or a list of parts, not {type(part).__name__}."
            )
    return SEPARATOR.join(dict.fromkeys(filter(None, reasoning))), SEPARATOR.join(filter(None, content))


def _field(holder: Message, keys: Sequence[str]) -> str:
    """The first of the keys that holds text: servers that are renaming a field send it under both names."""
    for key in keys:
        value = holder.get(key)
        if value is not None and not isinstance(value, str):
            raise InputError(f"A message's {key!r} must be text, not {type(value).__name__}.")
        if value:
            return value
    return ""
