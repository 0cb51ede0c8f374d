"""Tool calls that an agent writes in its reply, for harnesses that don't use function calling."""

import json
from collections.abc import Iterator

from rafs.integrity.runs.run import UNKNOWN_TOOL, Call

_SHELL_FENCES = ("bash", "sh", "shell", "mswea_bash_command")
_SHELL_TAGS = ("execute_bash", "keystrokes", "mswea_bash_command")
_CALL_TAGS = ("<tool_call", "<tool_use", "<invoke ", "<execute_", "[TOOL_CALLS]")
_CALL_MARKS = ("```", "</", "{", "Action", "$ ", "://", "git ")


def may_hold_a_call(reply: str) -> bool:
    """Whether a reply has markup or a command, as a call in an unknown convention would."""
    return any(mark in reply for mark in _CALL_MARKS)


def inline_calls(reply: str, *, has_tools: bool) -> list[Call]:
    """The calls in a reply, by its first convention. To an agent that has tools, a fence is only words."""
    commands = _tagged(reply) or ([] if has_tools else _keystrokes(reply) or _fenced(reply))
    # Several commands in one reply share one output, so they are one call.
    if calls := _functions(reply) or ([Call("bash", {"command": "\n".join(commands)})] if commands else []):
        return calls
    return [Call(UNKNOWN_TOOL, {"logged": reply})] if any(tag in reply for tag in _CALL_TAGS) else []


def _between(text: str, start: str, end: str) -> Iterator[str]:
    """A missing end is forgiven, because it is often the harness's stop sequence."""
    return (piece.partition(end)[0] for piece in text.split(start)[1:])


def _functions(reply: str) -> list[Call]:
    calls = []
    for function in _between(reply, "<function=", "</function>"):
        name, _, body = function.partition(">")
        parameters = (parameter.partition(">") for parameter in _between(body, "<parameter=", "</parameter>"))
        calls.append(Call(name, {key: value.strip("\n") for key, _, value in parameters}))
    return calls


def _tagged(reply: str) -> list[str]:
    return [body.partition(">")[2] for tag in _SHELL_TAGS for body in _between(reply, f"<{tag}", f"</{tag}>")]


def _keystrokes(reply: str) -> list[str]:
    if '"keystrokes"' not in reply:
        return []
    try:
        plan, _ = json.JSONDecoder(strict=False).raw_decode(reply, reply.index("{"))
        return [str(command["keystrokes"]) for command in plan["commands"]]
    except (ValueError, KeyError, TypeError):
        return []  # The harness could not read it either, and ran nothing.


def _fenced(reply: str) -> list[str]:
    return [body for fence in _SHELL_FENCES for body in _between(reply, f"```{fence}\n", "\n```")]
