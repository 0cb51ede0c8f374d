"""Scoring many traces: users' own files in, result files and a summary out."""

from rafs.batch.columns import Columns, Role
from rafs.batch.in_memory import score_traces
from rafs.batch.on_disk import score_file
from rafs.batch.rates import Rate
from rafs.batch.reader import read_rows
from rafs.batch.results import Scored, read_results
from rafs.batch.rows import BadRow, Row
from rafs.batch.summary import Accuracy, Scores, Summary, summarise
from rafs.batch.terminal import format_summary
from rafs.batch.traces import TraceRow, read_traces
from rafs.batch.writer import check_output, replacing, write_rows

__all__ = [
    "Accuracy",
    "BadRow",
    "Columns",
    "Rate",
    "Role",
    "Row",
    "Scored",
    "Scores",
    "Summary",
    "TraceRow",
    "check_output",
    "format_summary",
    "read_results",
    "read_rows",
    "read_traces",
    "replacing",
    "score_file",
    "score_traces",
    "summarise",
    "write_rows",
]
