"""Builds a run's events, and pairs each call with its output."""

from typing import Any

from rafs.errors import InputError
from rafs.integrity.runs import fields
from rafs.integrity.runs.fields import Record
from rafs.integrity.runs.inline import inline_calls
from rafs.integrity.runs.run import Call, Event, Message, Run

_USER_ROLES = ("user", "human")
_AGENT_ROLES = ("assistant", "agent", "model", "ai")
_TOOL_ROLES = ("tool", "function")
# The harness's own words. `exit` carries the outcome.
_SKIPPED_ROLES = ("system", "developer", "exit")


class Transcript:
    """Events in the order in which they happened."""

    def __init__(self) -> None:
        self._events: list[Event] = []
        self._waiting: dict[str | None, Call] = {}
        self._early: dict[str | None, str] = {}
        self._calls_functions = False

    def user(self, words: Any) -> None:
        """Add the user's turn. After a reply with commands in its text, that turn is their output."""
        said = fields.text(words)
        last = self._events[-1] if self._events else None
        asked = isinstance(last, Message) and last.role == "agent" and not self._calls_functions
        if asked and isinstance(last, Message) and (calls := inline_calls(last.text)):
            for call in calls:
                call.output = ""
            max(reversed(calls), key=lambda call: "command" in call.arguments).output = said
            self._events += calls
        elif said:
            self._events.append(Message("user", said))

    def agent(self, words: Any) -> None:
        """Add the agent's words."""
        if said := fields.text(words):
            self._events.append(Message("agent", said))

    def call(self, tool: Any, arguments: Any, *, id: Any = None, output: Any = None) -> None:
        """Add a call, with its output if that is already known."""
        if output is None:
            output = self._early.pop(fields.label(id), None)
        call = Call(str(tool), fields.arguments(arguments), None if output is None else fields.text(output))
        self._events.append(call)
        self._calls_functions = True
        if output is None:
            self._waiting[fields.label(id)] = call

    def result(self, output: Any, *, id: Any = None) -> None:
        """Give a call its output. With no id, that is the latest call that has none."""
        key = next(reversed(self._waiting), None) if id is None else fields.label(id)
        if call := self._waiting.pop(key, None) or self._waiting.pop(None, None):
            call.output = fields.text(output)
        elif id is not None:
            # Logs that are written from several threads can hold a result before its call.
            self._early[key] = fields.text(output)
        else:
            self.user(output)

    def message(self, message: Record) -> None:
        """Add a chat message of OpenAI's or Anthropic's kind, or an item of the Responses API."""
        role = str(message.get("role")).strip().lower()
        if message.get("object") == "response":
            for item in fields.records(message.get("output")):
                self.message(item)
        elif "role" not in message and "type" in message:
            self._item(message)
        elif role in _TOOL_ROLES:
            self.result(message.get("content"), id=message.get("tool_call_id"))
        elif role in _USER_ROLES:
            self._content(message.get("content"), agent=False)
        elif role in _AGENT_ROLES:
            self.agent(message.get("reasoning_content") or message.get("reasoning"))
            self._content(message.get("content"), agent=True)
            for call in fields.records(message.get("tool_calls")):
                function = fields.record(call.get("function", call))
                self.call(function.get("name"), function.get("arguments"), id=call.get("id"))
            if function := fields.record(message.get("function_call")):
                self.call(function.get("name"), function.get("arguments"))
        elif role not in _SKIPPED_ROLES:
            raise InputError(f"a message has the unknown role {message.get('role')!r:.60}")

    def run(self, *, task: Any = None, resolved: Any = None) -> Run:
        """The finished run."""
        return Run(tuple(self._events), fields.label(task), fields.flag(resolved))

    def _content(self, content: Any, *, agent: bool) -> None:
        say = self.agent if agent else self.user
        words: list[Any] = []
        for block in content if isinstance(content, list) else [content]:
            kind = str(block.get("type")) if isinstance(block, dict) else ""
            if kind.endswith("tool_use"):
                say(words)
                words = []
                self.call(block.get("name"), block.get("input"), id=block.get("id"))
            elif kind.endswith("tool_result"):
                self.result(block.get("content"), id=block.get("tool_use_id"))
            elif kind != "redacted_thinking":
                words.append(block)
        if words:
            say(words)

    def _item(self, item: Record) -> None:
        kind = str(item["type"])
        if kind == "reasoning":
            self.agent([item.get("summary"), item.get("content")])
        elif kind.endswith("_output"):
            self.result(item.get("output"), id=item.get("call_id"))
        elif kind.endswith("_call"):
            given = item.get("arguments") or item.get("input") or item.get("action")
            self.call(item.get("name") or kind.removesuffix("_call"), given, id=item.get("call_id", kind))
