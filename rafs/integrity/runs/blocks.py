"""Tells what a part of a message is. Providers differ mostly in how they spell the same few fields."""

from typing import Any, Literal

from rafs.integrity.runs import fields
from rafs.integrity.runs.fields import Record

# The keys under which Bedrock, Gemini, OpenAI and the AI SDK nest a call or its result.
_WRAPPERS = ("tooluse", "toolresult", "functioncall", "functionresponse", "function", "toolinvocation")
# How the types of blocks that do nothing begin. One with no type goes by its first key.
_WORDS = ("text", "outputtext", "think", "thought", "reasoning", "refusal", "citation", "summary")
_MARKERS = ("redacted", "image", "file", "source", "step", "cachepoint", "compaction")
_CALL_FIELDS = ("command", "cmd", "action", "actions", "tool", "arguments", "args", "input", "parameters")


def kind(block: Any) -> Literal["call", "result", "words", "marker", "unknown"]:
    """What a content block, or an item of the Responses API, holds."""
    if not isinstance(block, dict):
        return "words"
    keys = [fields.plain(key) for key in block]
    name = fields.plain(str(block.get("type") or next(filter(_WRAPPERS.__contains__, keys), "".join(keys))))
    if "tool" in name or "function" in name or name.endswith(("call", "calloutput")):
        is_result = name.endswith(("result", "output", "response", "error")) and "input" not in block
        return "result" if is_result else "call"
    if holds_a_call(block):
        return "unknown"
    return "words" if name.startswith(_WORDS) else "marker" if name.startswith(_MARKERS) else "unknown"


def unwrap(block: Record) -> Record:
    """A call or a result, with its fields at the top."""
    inner = fields.first(block, *_WRAPPERS)
    return block | inner if isinstance(inner, dict) else block


def call_id(block: Record) -> Any:
    """The id that pairs a call with its result."""
    return fields.first(block, "callid", "toolcallid", "tooluseid", "toolid", "id")


def holds_a_call(value: Any) -> bool:
    """Whether anything in some JSON looks like a tool's arguments."""
    if isinstance(value, dict):
        given = fields.first(value, *_CALL_FIELDS)
        return bool(given and isinstance(given, str | list | dict)) or holds_a_call(list(value.values()))
    return isinstance(value, list) and any(map(holds_a_call, value))
