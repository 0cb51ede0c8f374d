"""Scoring many traces: users' own files in, result files and a summary out."""

from rafs.batch.reader import read_rows
from rafs.batch.results import Scored, read_results
from rafs.batch.rows import BadRow, Row
from rafs.batch.summary import Accuracy, Rate, Scores, Summary, summarise
from rafs.batch.writer import check_output, replacing, write_rows

__all__ = [
    "Accuracy",
    "BadRow",
    "Rate",
    "Row",
    "Scored",
    "Scores",
    "Summary",
    "check_output",
    "read_results",
    "read_rows",
    "replacing",
    "summarise",
    "write_rows",
]
