"""Turns the shapes that a trace or a problem comes in into one checked text."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from rafs.errors import InputError
from rafs.reading.blocks import find_blocks
from rafs.reading.messages import MODEL_ROLES, TOOL, USER_ROLES, Message, Piece, read_message, role_of
from rafs.reading.structured import without_json
from rafs.reading.turns import current_problem

__all__ = [
    "MAX_CHARACTERS",
    "SEPARATOR",
    "Message",
    "TraceInput",
    "checked",
    "given_steps",
    "read_problem",
    "trace_text",
]

TraceInput = str | Sequence[str] | Message | Sequence[Message]

MAX_CHARACTERS = 1_000_000
"""The longest text that is read, about 250,000 tokens. It bounds the time and memory of one call."""
SEPARATOR = "\n\n"

_TAGS = {
    "text": ("", ""),
    "reasoning": ("<think>\n", "\n</think>"),
    "call": ("<tool_call>\n", "\n</tool_call>"),
    "output": ("<tool_response>\n", "\n</tool_response>"),
}
_SURROGATE = re.compile("[\ud800-\udfff]")
_INVISIBLE = re.compile(r"\x1b\[[\d;]{0,20}m|(?<!\0)\0++\Z")
"""A terminal's colour codes, and the NULs that pad a field to a fixed width."""


def trace_text(trace: TraceInput) -> str:
    """Get the text of a trace, without splitting it.

    Args:
        trace: A string, a list of steps, or chat messages that hold the model's turn.

    Returns:
        The string, the steps joined by blank lines, or the model's last turn. A reply in JSON has its
        syntax blanked.

    Raises:
        InputError: It has the wrong type, has no model's turn, or is longer than `MAX_CHARACTERS`.

    Example:
        >>> trace_text([{"role": "user", "content": "2 + 2?"}, {"role": "assistant", "content": "4"}])
        '4'
    """
    if isinstance(trace, str):
        return without_json(checked(trace, "trace"))
    steps = given_steps(trace)
    if steps is not None:
        return checked(SEPARATOR.join(steps), "trace")
    turn = _last_turn(_messages(trace, "trace"))
    if not turn:
        raise InputError("The trace's messages have none with the role 'assistant'.")
    return without_json(checked(_model_text(turn), "trace"))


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
        The string, or the user's last turn that stands alone, with any follow-up questions. Earlier turns
        are taken for few-shot examples.

    Raises:
        InputError: It has the wrong type, has no user's turn, or is longer than `MAX_CHARACTERS`.

    Example:
        >>> read_problem([{"role": "system", "content": "Be brief."}, {"role": "user", "content": "2 + 2?"}])
        '2 + 2?'
    """
    if isinstance(problem, str):
        return checked(problem, "problem")
    turns = _user_turns(_messages(problem, "problem"))
    if not turns:
        raise InputError("The problem's messages have none with the role 'user'.")
    return checked(SEPARATOR.join(current_problem(turns)), "problem")


def checked(text: str, name: str) -> str:
    """The text within the limit, at its own length, so that offsets into it still hold.

    Colour codes and padding become spaces. A lone surrogate, which no encoding can write, becomes U+FFFD.
    """
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The {name} has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    if "\x1b" in text or text.endswith("\0"):
        text = _INVISIBLE.sub(lambda found: " " * len(found[0]), text)
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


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


def _user_turns(messages: Sequence[Message]) -> list[str]:
    """The text of each of the user's turns. Tool and system messages don't end a turn."""
    roles = ((role_of(message, default=USER_ROLES[0]), message) for message in messages)
    spoken = ((role in USER_ROLES, message) for role, message in roles if role in USER_ROLES + MODEL_ROLES)
    return [
        SEPARATOR.join(text for _, message in turn for kind, text in read_message(message) if kind == "text")
        for is_user, turn in groupby(spoken, key=lambda each: each[0])
        if is_user
    ]


def _last_turn(messages: Sequence[Message]) -> list[Message]:
    """The model's last messages. Tool and system messages between them don't end the turn."""
    turn: list[Message] = []
    has_own = False
    for message in reversed(messages):
        role = role_of(message, default=MODEL_ROLES[0])
        if has_own and role in USER_ROLES:
            break
        if role in USER_ROLES:
            turn.clear()
        elif role in MODEL_ROLES or role == TOOL:
            turn.append(message)
            has_own = has_own or role in MODEL_ROLES
    return turn[::-1] if has_own else []


def _model_text(turn: Sequence[Message]) -> str:
    """The turn as the model wrote it, before a server moved its reasoning and its calls into fields.

    Servers give reasoning with no content when the think block was never closed, so it stays open here.
    A tool's message that answers no call is left out.
    """
    pieces: list[Piece] = []
    has_code = False
    for message in turn:
        for piece in read_message(message):
            has_code = has_code or piece.kind == "call" or bool(find_blocks(piece.text))
            if has_code or piece.kind != "output":
                pieces.append(piece)
    written = []
    for at, (kind, text) in enumerate(pieces, 1):
        opener, closer = _TAGS[kind]
        written.append(opener + text + ("" if kind == "reasoning" and at == len(pieces) else closer))
    return SEPARATOR.join(written)
