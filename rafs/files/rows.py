"""Rows, as a file or a Python object holds them, before anything is known of their columns."""

import hashlib
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from rafs.errors import InputError

Fields = Mapping[str, Any]
Id = str | int

ARRAY_DEPTH = 6
"""How far into a row NumPy arrays are converted: enough for a list of chats whose messages have parts."""


@dataclass(frozen=True)
class Row:
    """One record of a file. One that can't be read has an `error` and no fields, so the rest still can be."""

    line: int
    """Where it starts, from 1. Where there are no lines, as in Parquet, this is the row's number."""
    fields: Fields = field(default_factory=dict)
    error: str | None = None
    part: str = ""
    """The sheet or the task that it belongs to, in a file that has several."""


@dataclass(frozen=True)
class BadRow:
    """A row that has no result. These three fields are its record in a result file."""

    id: Id
    line: int
    error: str


def plain_name(name: object) -> str:
    """A column's name without its letter case, spaces and punctuation, so `Gold Answer` is `gold_answer`."""
    return "".join(filter(str.isalnum, str(name).casefold()))


def natural_order(name: str) -> list[str | int]:
    """A key that sorts `part-2` before `part-10`."""
    return [int(piece) if at % 2 else piece for at, piece in enumerate(re.split(r"([0-9]{1,18})", name))]


def is_blank(value: object) -> bool:
    """Whether a cell is `None`, NaN, white space or an empty list. Zero and `False` are not blank."""
    if isinstance(value, str):
        return not value.strip()
    if isinstance(value, list | tuple):
        return not value
    return value is None or (isinstance(value, float) and math.isnan(value))


def is_result(fields: Fields) -> bool:
    """Whether a row is one that `rafs score` wrote."""
    return "schema_version" in fields and "decision" in fields


def digest(*values: object) -> bytes:
    """A 16-byte hash of some values that is the same in every process."""
    return hashlib.blake2b(ascii(values).encode(), digest_size=16).digest()


def as_row(line: int, record: object) -> Row:
    """The row for a decoded record, which has to be a mapping."""
    if isinstance(record, Mapping):
        return Row(line, record)
    return Row(line, error=f"a row must be an object with named fields, not {type(record).__name__}")


def python_rows(rows: Iterable[Any]) -> Iterator[Row]:
    """The rows of a pandas DataFrame, or of any iterable of mappings, such as a Hugging Face Dataset."""
    if hasattr(rows, "iloc") and hasattr(rows, "columns"):
        frame: Any = rows
        rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    elif isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
        raise InputError(f"expected a list of rows, a DataFrame or a Dataset, not {type(rows).__name__}")
    for number, record in enumerate(rows, 1):
        yield as_row(number, _without_arrays(record))


def _without_arrays(value: Any, depth: int = ARRAY_DEPTH) -> Any:
    """pandas and `datasets` hand over NumPy arrays and scalars where the file had lists and numbers."""
    if type(value) is str or depth < 0:
        return value
    if isinstance(value, Mapping):
        return {name: _without_arrays(cell, depth - 1) for name, cell in value.items()}
    value = value.tolist() if hasattr(value, "tolist") else value
    is_nested = isinstance(value, list) and value and not isinstance(value[0], int | float)
    return [_without_arrays(item, depth - 1) for item in value] if is_nested else value
