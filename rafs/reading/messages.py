"""Takes a chat message apart into reasoning, text, tool calls and tool output, whichever API it is from."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, Literal, NamedTuple

from rafs.errors import InputError

Message = Mapping[str, Any]
PieceKind = Literal["reasoning", "text", "call", "output"]

MODEL_ROLES = ("assistant", "model", "ai", "gpt")
USER_ROLES = ("user", "human")
TOOL = "tool"
MAX_DEPTH = 4
"""How far parts are followed into parts. No API nests them deeper."""

_TOOL_ROLES = (TOOL, "function", "ipython", "observation", "environment")
_REASONING_KEYS = ("reasoning", "reasoning_content", "thinking", "reasoning_details", "thinking_blocks")
_MESSAGE_KEYS = ("content", "parts", "tool_calls", "function_call", *_REASONING_KEYS)
_TEXT_KEYS = ("text", "content", "summary", "output", "stdout", "logs", "result", "response")
_ARGUMENT_KEYS = ("arguments", "input", "args", "code")
_GEMINI_KEYS: dict[str, PieceKind] = {
    "functioncall": "call",
    "executablecode": "call",
    "functionresponse": "output",
    "codeexecutionresult": "output",
}
"""Gemini's parts have no type. They are named by their one key, in camel or snake case."""


class Piece(NamedTuple):
    """A stretch of a message."""

    kind: PieceKind
    text: str


def role_of(message: Message, *, default: str) -> str:
    """A message's role in lower case. A user's message that only carries a tool's result is the tool's."""
    role = str(message.get("role") or default).lower()
    parts = [message, *_listed(message.get("content") or message.get("parts"))]
    if role in _TOOL_ROLES or _classified(message)[0] == "output":
        return TOOL
    if role in USER_ROLES and any(
        _classified(part)[0] == "output" for part in parts if isinstance(part, Mapping)
    ):
        return TOOL
    is_item = "role" not in message and _classified(message)[0] != "text"
    return MODEL_ROLES[0] if is_item else role


def read_message(message: Message) -> list[Piece]:
    """Take a message, or an item of the Responses API, apart.

    Args:
        message: It may be from OpenAI's, Anthropic's or Gemini's API, or a server that follows one.

    Returns:
        Its pieces in order. Parts without text, such as images, are passed over.

    Raises:
        InputError: It has no content, or a field has the wrong type.

    Example:
        >>> read_message({"parts": [{"text": "6 * 7 = 42", "thought": True}, {"text": "42"}]})
        [Piece(kind='reasoning', text='6 * 7 = 42'), Piece(kind='text', text='42')]
    """
    pieces = list(_part(message) if _classified(message)[0] != "text" else _fields(message))
    merged = []
    for kind, run in groupby(
        (piece for piece in pieces if piece.text.strip() or piece.kind == "output"), lambda piece: piece.kind
    ):
        texts = [piece.text for piece in run]
        merged += [
            Piece(kind, text)
            for text in (["\n\n".join(dict.fromkeys(texts))] if kind == "reasoning" else texts)
        ]
    return merged


def _fields(message: Message) -> Iterator[Piece]:
    if not any(key in message for key in _MESSAGE_KEYS):
        keys = ", ".join(map(repr, list(message)[:8])) or "no keys"
        raise InputError(f"A chat message needs 'content' or 'reasoning'; this one has {keys}.")
    content = message.get("content") or message.get("parts")
    if str(message.get("role")).lower() in _TOOL_ROLES and not any(
        isinstance(part, Mapping) and _classified(part)[0] == "output" for part in _listed(content)
    ):
        yield Piece("output", _output(message.get("content")))
        return
    yield Piece("reasoning", _text(message, _REASONING_KEYS))
    for part in _listed(content):
        if isinstance(part, str):
            yield Piece("text", part)
        elif isinstance(part, Mapping):
            yield from _part(part)
        elif part is not None:
            raise InputError(
                f"A message's content must be text or a list of parts, not {type(part).__name__}."
            )
    for call in _listed(message.get("tool_calls") or message.get("function_call")):
        if isinstance(call, Mapping):
            inner = call.get("function") or call.get("custom")
            yield Piece("call", _call(inner if isinstance(inner, Mapping) else call))


def _classified(part: Message) -> tuple[PieceKind, Message]:
    """What a part is, and the mapping that holds its fields."""
    for key, value in part.items():
        if (kind := _GEMINI_KEYS.get(str(key).replace("_", "").lower())) and isinstance(value, Mapping):
            return ("text", part) if "role" in part or "content" in part else (kind, value)
    name = str(part.get("type"))
    if name.endswith(("_result", "_call_output")):
        return "output", part
    if name.endswith(("tool_use", "_call")):
        return "call", part
    return "reasoning" if name.startswith(("reasoning", "thinking")) or part.get(
        "thought"
    ) is True else "text", part


def _part(part: Message) -> Iterator[Piece]:
    kind, fields = _classified(part)
    if kind == "call":
        yield Piece(kind, _call(fields))
        if printed := fields.get("outputs") or fields.get("output"):  # The server ran it.
            yield Piece("output", _output(printed))
    elif kind == "output":
        yield Piece(kind, _output(fields))
    else:
        yield Piece(
            kind, _text(fields, (*_REASONING_KEYS, *_TEXT_KEYS) if kind == "reasoning" else ("text",))
        )


def _text(holder: Message, keys: Sequence[str], depth: int = 0) -> str:
    """The first of the keys that holds text or parts: servers that are renaming a field send both names."""
    for key in keys:
        value = holder.get(key)
        if value is not None and not isinstance(value, str):
            parts = _listed(value)
            if depth == MAX_DEPTH or not all(isinstance(part, Mapping) for part in parts):
                raise InputError(f"A message's {key!r} must be text or parts, not {type(value).__name__}.")
            texts = (_text(part, (*_REASONING_KEYS, *_TEXT_KEYS), depth + 1) for part in parts)
            value = "\n\n".join(filter(None, texts))
        if value:
            return str(value)
    return ""


def _call(call: Message) -> str:
    """A call's code or expression, if that is its one argument, and otherwise `name(a=1, b=2)`."""
    arguments = next((call[key] for key in _ARGUMENT_KEYS if call.get(key)), "")
    if isinstance(arguments, str) and arguments.lstrip().startswith("{"):
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments, strict=False)
    if not isinstance(arguments, Mapping):
        return _shown(arguments)
    sources = [
        value for key, value in arguments.items() if len(arguments) == 1 or key in ("code", "expression")
    ]
    if sources and isinstance(sources[0], str):
        return sources[0]
    listed = ", ".join(f"{key}={_shown(value)}" for key, value in arguments.items())
    return f"{call.get('name') or 'tool'}({listed})"


def _output(value: Any, depth: int = 0) -> str:
    """What a tool returned: text, a number, parts, or a mapping that holds one of these."""
    if depth < MAX_DEPTH and isinstance(value, Mapping):
        key = next((key for key in _TEXT_KEYS if value.get(key) not in (None, "", [])), None)
        return _output(value[key], depth + 1) if key else "" if "type" in value else _shown(value)
    if depth < MAX_DEPTH and isinstance(value, list) and all(isinstance(part, Mapping) for part in value):
        return "\n".join(filter(None, (_output(part, depth + 1) for part in value)))
    return "" if value is None else _shown(value).strip()


def _shown(value: Any) -> str:
    try:
        return value if isinstance(value, str) else json.dumps(value, default=str, ensure_ascii=False)
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"A tool's call or result can't be written as JSON: {error}") from error


def _listed(value: Any) -> Sequence[Any]:
    is_list = isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray)
    return value if is_list else [value]
