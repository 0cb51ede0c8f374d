"""A benchmark's problem, and the solutions that one model wrote for it in separate contexts."""

from dataclasses import dataclass
from typing import Literal

from rafs.errors import InputError

Decoder = Literal["sampled", "greedy", "deterministic", "unknown"]
MAX_SOLUTIONS = 200
"""Every pair is compared, so the work grows with the square of this."""


@dataclass(frozen=True)
class Solution:
    """One attempt: the model's whole `reply`, the `patch` that was taken from it, or both."""

    reply: str | None = None
    patch: str | None = None
    latency: float | None = None
    """In seconds."""
    thought: bool = False
    """Whether the model reasoned somewhere outside `reply`."""
    cut_off: bool = False

    def __post_init__(self) -> None:
        _check_text(reply=self.reply, patch=self.patch)

    @property
    def text(self) -> str:
        """Where the solution is to be found."""
        return self.patch or self.reply or ""


@dataclass(frozen=True)
class Problem:
    """Only `id` and `solutions` are needed. Each of the others makes the verdict safer."""

    id: str
    solutions: tuple[Solution, ...] = ()
    gold: str | None = None
    """The reference patch, code or worked solution."""
    statement: str | None = None
    model: str | None = None
    group: str | None = None
    """A label such as `before cut-off`. It only decides which scores are compared with which."""
    deterministic: bool | None = None
    """Whether the decoder always gives one reply to a prompt, if that is known."""
    greedy: bool = False
    """Whether the temperature was 0. A hosted model may vary even so."""

    def __post_init__(self) -> None:
        _check_text(gold=self.gold, statement=self.statement)
        if not all(isinstance(solution, Solution) for solution in self.solutions):
            raise InputError(f"{self.id}: give each solution as Solution(reply=...) or Solution(patch=...)")
        if len(self.solutions) > MAX_SOLUTIONS:
            raise InputError(f"{self.id} has {len(self.solutions):,} solutions; the limit is {MAX_SOLUTIONS}")

    @property
    def decoder(self) -> Decoder:
        """What is known of how the solutions were drawn."""
        if self.deterministic is None:
            return "greedy" if self.greedy else "unknown"
        return "deterministic" if self.deterministic else "sampled"


def _check_text(**values: object) -> None:
    for name, value in values.items():
        if not isinstance(value, str | None):
            raise InputError(f"the {name} must be text, not {type(value).__name__}")
