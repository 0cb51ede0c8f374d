"""Reads and writes rows and results as JSON Lines, JSON, CSV, TSV or Parquet. Nothing here scores."""

from rafs.files.columns import Columns, Role
from rafs.files.reader import read_rows
from rafs.files.results import Scored, read_results
from rafs.files.rows import BadRow, Row
from rafs.files.writer import atomic_write, check_output, write_rows

__all__ = [
    "BadRow",
    "Columns",
    "Role",
    "Row",
    "Scored",
    "atomic_write",
    "check_output",
    "read_results",
    "read_rows",
    "write_rows",
]
