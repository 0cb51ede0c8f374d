"""Builds a run's events, and pairs each call with its output.

Whatever may be a call but is in no known shape is kept as a call to `UNKNOWN_TOOL`, and never dropped.
"""

from collections import deque
from itertools import groupby, pairwise
from typing import Any

from rafs.errors import InputError
from rafs.integrity.runs import blocks, fields
from rafs.integrity.runs.fields import Record
from rafs.integrity.runs.inline import inline_calls, may_hold_a_call
from rafs.integrity.runs.run import UNKNOWN_TOOL, Call, Event, Message, Run

# Joining copies the text so far, so a longer reply is left in several pieces.
_MAX_JOINED = 10_000

_USER_ROLES = ("user", "human")
_AGENT_ROLES = ("assistant", "agent", "model", "ai", "gemini")
_TOOL_ROLES = ("tool", "function")
# A line whose type has one of these words did something, whatever its fields are called.
_ACTS = ("exec", "shell", "bash", "command", "fetch")
# The harness's own words, and lines that repeat others. `exit` and `result` carry the outcome.
_SKIPPED = (
    *("system", "developer", "exit", "result", "attachment", "hook_progress", "stream_event"),
    *("event_msg", "session_meta", "turn_context", "compacted"),
)


class Transcript:
    """Events in the order in which they happened."""

    def __init__(self) -> None:
        self._events: list[Event] = []
        self._by_id: dict[str, Call] = {}
        self._this_turn: deque[Call] = deque()
        # Logs that are written from several threads can hold a result before its call.
        self._early: dict[str, str] = {}
        self._function_calls = 0

    @property
    def has_calls(self) -> bool:
        """Whether any call has been added."""
        return any(isinstance(event, Call) for event in self._events)

    def user(self, words: Any) -> None:
        """Add the user's turn. After a reply with commands in its text, that turn is their output."""
        said = fields.text(words)
        if calls := self._inline_calls():
            for call in calls:
                call.output = ""
            max(reversed(calls), key=lambda call: "command" in call.arguments).output = said
            self._events += calls
        elif said:
            self._events.append(Message("user", said))

    def agent(self, words: Any) -> None:
        """Add the agent's words."""
        self._this_turn.clear()
        if said := fields.text(words):
            self._events.append(Message("agent", said))

    def call(self, tool: Any, arguments: Any, *, id: Any = None, output: Any = None) -> None:
        """Add a call, with its output if that is already known."""
        output = self._early.pop(str(id), output)
        call = Call(str(tool), fields.arguments(arguments), None if output is None else fields.text(output))
        self._events.append(call)
        self._function_calls += 1
        if id is not None:
            self._by_id[str(id)] = call
        if output is None:
            self._this_turn.append(call)

    def unknown(self, value: Any) -> None:
        """Add a part of the log that may be a call, but can't be read as one."""
        self._events.append(Call(UNKNOWN_TOOL, {"logged": value}))

    def result(self, output: Any, *, id: Any = None) -> None:
        """Give a call its output. Calls with no ids are answered in order."""
        if id is not None and str(id) in self._by_id:
            self._by_id[str(id)].output = fields.text(output)
        elif self._this_turn and (id is None or not self._by_id):
            self._this_turn.popleft().output = fields.text(output)
        elif id is None or self._inline_calls():
            self.user(output)
        else:
            self._early[str(id)] = fields.text(output)

    def message(self, message: Record) -> None:
        """Add a chat message of any provider's kind, or any other line of a log of them."""
        role = str(message.get("role") or message.get("type")).strip().lower()
        if role in _SKIPPED:
            return
        content = fields.first(message, "parts", "content")
        parts = content if isinstance(content, list) else [content]
        inner = fields.first(message, "message", "payload", "data")
        if message.get("object") == "response":
            self._parts(fields.records(message.get("output")), agent=True)
        elif role in _TOOL_ROLES and "result" not in map(blocks.kind, parts):
            self.result(content, id=message.get("tool_call_id", None if self._this_turn else UNKNOWN_TOOL))
        elif content is None and isinstance(inner, dict):
            self.message({"type": role} | inner)
        elif role in _AGENT_ROLES:
            self._reply(message, parts)
        elif role in (*_USER_ROLES, *_TOOL_ROLES):
            self._parts(parts, agent=False)
        elif "role" in message:
            raise InputError(f"a message has the unknown role {message['role']!r:.60}")
        elif role == "reasoning":
            self.agent([message.get("summary"), content])
        elif blocks.kind(message) in ("call", "result") or blocks.holds_a_call(message):
            self._parts([message], agent=True)
        elif any(word in str(fields.first(message, "type", "kind", "event")).lower() for word in _ACTS):
            self.unknown(message)

    def tool_call(self, block: Record) -> None:
        """Add a call from its fields, whichever provider named them."""
        call = blocks.unwrap(block)
        unnamed = str(call.get("type")).removeprefix("tool-").removesuffix("_call")
        name = fields.first(call, "toolname", "name", "functionname", "function", "tool") or unnamed
        given = fields.first(call, "arguments", "args", "input", "parameters", "action")
        output = fields.first(call, "output", "result", "errortext")
        self.call(name, given, id=blocks.call_id(call), output=output)

    def run(self, *, task: Any = None, resolved: Any = None) -> Run:
        """The finished run."""
        self._events += self._inline_calls()
        if not self.has_calls:
            turns = [event for event in self._events if isinstance(event, Message)]
            for said, answer in pairwise(turns):
                if (said.role, answer.role) == ("agent", "user") and may_hold_a_call(said.text):
                    self.unknown(said.text)
        unasked = (Call(UNKNOWN_TOOL, {}, output) for output in self._early.values())
        outcome = resolved if isinstance(resolved, bool) else None
        return Run((*self._events, *unasked), None if task is None else str(task), outcome)

    def _inline_calls(self) -> list[Call]:
        return inline_calls(self._last_reply(), has_tools=self._function_calls > 0)

    def _last_reply(self) -> str:
        last = self._events[-1] if self._events else None
        return last.text if isinstance(last, Message) and last.role == "agent" else ""

    def _reply(self, message: Record, parts: list[Any]) -> None:
        before = self._function_calls
        # A streamed reply arrives in pieces.
        if message.get("delta") is True and 0 < len(last := self._last_reply()) < _MAX_JOINED:
            self._events.pop()
            parts = [last + fields.text(parts)]
        self.agent(fields.first(message, "reasoningcontent", "reasoning", "thoughts"))
        self._parts(parts, agent=True)
        calls = fields.first(message, "toolcalls", "toolinvocations", "functioncall") or []
        for call in fields.records([calls] if isinstance(calls, dict) else calls):
            self.tool_call(call)
        rest = {name: value for name, value in message.items() if name not in ("content", "parts", "extra")}
        if self._function_calls == before and blocks.holds_a_call(rest) and not self._inline_calls():
            self.unknown(rest)

    def _parts(self, parts: list[Any], *, agent: bool) -> None:
        for kind, group in groupby(parts, blocks.kind):
            if kind == "call":
                for part in group:
                    self.tool_call(part)
            elif kind == "result":
                for part in map(blocks.unwrap, group):
                    output = fields.first(part, "output", "content", "result", "response", "error")
                    self.result(output, id=blocks.call_id(part))
            elif kind == "unknown" and agent:
                self.unknown(list(group))
            elif kind != "marker":
                (self.agent if agent else self.user)(list(group))
