"""Scores many traces: groups them, spreads them over workers, resumes a stopped run and sums up results.

The readers and the writer of `rafs.files` that go with these functions can be imported from here too.
"""

from rafs.batch.in_memory import score_traces
from rafs.batch.inputs import read_traces
from rafs.batch.on_disk import score_file
from rafs.batch.results import Results
from rafs.batch.summary import Accuracy, Scores, Summary, summarise
from rafs.batch.terminal import format_summary
from rafs.batch.traces import TraceRow
from rafs.files import BadRow, Scored, read_results, read_rows, write_rows

__all__ = [
    "Accuracy",
    "BadRow",
    "Results",
    "Scored",
    "Scores",
    "Summary",
    "TraceRow",
    "format_summary",
    "read_results",
    "read_rows",
    "read_traces",
    "score_file",
    "score_traces",
    "summarise",
    "write_rows",
]
