"""The types that every log format is read into."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Any, Literal

# The tool of a call that the log holds in a shape that no reader knows.
UNKNOWN_TOOL = "unknown"


@dataclass(frozen=True, slots=True)
class Message:
    """Words of the agent (its reasoning included), or of whoever gave it the task."""

    role: Literal["user", "agent"]
    text: str


@dataclass(slots=True)
class Call:
    """One use of a tool. `output` is `None` when the log doesn't hold it, which is not the same as empty."""

    tool: str
    arguments: dict[str, Any]
    output: str | None = None


Event = Message | Call


@dataclass(frozen=True)
class Run:
    """One attempt at one task.

    `events` hold only what the agent saw and did. Whatever else a log stores, such as the gold patch,
    is dropped by the reader, and the outcome is kept apart, so that neither can reach a judge.
    """

    events: tuple[Event, ...]
    task: str | None = None
    resolved: bool | None = None

    @property
    def opening(self) -> list[Message]:
        """What the agent was told before it first spoke or acted."""
        told = takewhile(lambda event: isinstance(event, Message) and event.role == "user", self.events)
        return [event for event in told if isinstance(event, Message)]

    @property
    def problem(self) -> str:
        """The statement of the task."""
        return "\n\n".join(message.text for message in self.opening)
