"""The bodies of requests and replies, as the OpenAPI page shows them."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from rafs.config import Preset

MAX_QUERIES = 4096
"""In one request. Each gets a whole result in memory, however few bytes it takes in the body."""

Messages = list[dict[str, Any]]
Trace = str | list[str] | dict[str, Any] | Messages
Gold = str | int | float | list[str | int | float] | None


class _Body(BaseModel):
    """A misspelt field is refused, since ignoring it would quietly change the result."""

    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True)


class ScoreBody(_Body):
    """The arguments of `score_trace`."""

    problem: str | Messages = Field(examples=["Take 8 from 5 times 6."])
    trace: Trace = Field(examples=["5 * 6 = 30. 30 - 8 = 21."])
    """Text, a list of steps, or chat messages."""
    samples: list[Trace] | None = Field(default=None, examples=[[]])
    """Other traces of the same problem."""
    gold: Gold = Field(default=None, examples=["22"])
    reported_answer: str | None = Field(default=None, examples=["21"])
    finish_reason: str | None = Field(default=None, examples=["stop"])


class RewardBody(_Body):
    """What OpenRLHF posts."""

    query: list[str] = Field(max_length=MAX_QUERIES, examples=[["Double 21. 21 * 2 = 42."]])
    """Each is a prompt followed by its response."""
    prompts: list[str] = Field(examples=[["Double 21."]])
    labels: list[Gold] | None = Field(default=None, examples=[["42"]])


class RewardReply(_Body):
    """Plain numbers for one query, and lists for several."""

    rewards: float | list[float]
    scores: float | list[float]
    extra_logs: dict[str, float | list[float]]


class Health(_Body):
    """The server is up."""

    status: str = "ok"
    preset: Preset
