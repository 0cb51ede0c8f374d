"""Reads a trace: its steps, its sentences, its final answer, and whether it was finished."""

from rafs.reading.found import FoundAnswer
from rafs.reading.gold import Gold, gold_answer, has_answer
from rafs.reading.inputs import MAX_CHARACTERS, TraceInput, read_problem, trace_text
from rafs.reading.spans import Span
from rafs.reading.trace import Trace, read_trace

__all__ = [
    "MAX_CHARACTERS",
    "FoundAnswer",
    "Gold",
    "Span",
    "Trace",
    "TraceInput",
    "gold_answer",
    "has_answer",
    "read_problem",
    "read_trace",
    "trace_text",
]
