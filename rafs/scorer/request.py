"""One trace to score, checked before it joins a batch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rafs.errors import InputError
from rafs.reading import Gold, TraceInput, gold_answer, read_problem, trace_text

MAX_SAMPLES = 1024


@dataclass(frozen=True)
class Request:
    """The arguments of `score_trace`. Building one raises `InputError` for a bad type or past a limit."""

    problem: str
    trace: TraceInput
    samples: Sequence[TraceInput] = ()
    gold: Gold | None = None
    reported_answer: str | None = None
    finish_reason: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "problem", read_problem(self.problem))
        if isinstance(self.samples, str | bytes | Mapping) or not isinstance(self.samples, Sequence):
            raise InputError(f"samples must be a list of traces, not {type(self.samples).__name__}.")
        check_sample_count(len(self.samples))
        for trace in (self.trace, *self.samples):
            trace_text(trace)
        for name in ("reported_answer", "finish_reason"):
            if not isinstance(value := getattr(self, name), str | None):
                raise InputError(f"{name} must be text, not {type(value).__name__}.")
        if not isinstance(self.gold, str | None):
            gold_answer(self.gold)
        for text in (self.gold, self.reported_answer):
            if isinstance(text, str):
                trace_text(text)


def check_sample_count(count: int) -> None:
    """Refuse before any sample is read."""
    if count > MAX_SAMPLES:
        raise InputError(f"A trace has {count:,} samples; the limit is {MAX_SAMPLES:,}.")
