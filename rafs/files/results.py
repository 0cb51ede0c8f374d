"""Reads a result file back, in any format that `rafs score` writes."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, get_origin

from pydantic import ValidationError

from rafs.errors import InputError
from rafs.files.formats import format_named
from rafs.files.reader import describe, read_rows
from rafs.files.rows import BadRow, Fields, Id, Row
from rafs.result import SCHEMA_VERSION, Result

_LISTS = [name for name, field in Result.model_fields.items() if get_origin(field.annotation) is list]


class Scored(NamedTuple):
    """A row of a result file."""

    id: Id
    result: Result


def read_results(path: str | Path) -> Iterator[Scored | BadRow]:
    """Read a file that `rafs score` wrote.

    Args:
        path: The file, in any output format, or `-` for standard input.

    Yields:
        `Scored(id, result)` for each result and a `BadRow` for each error row, in the file's order.

    Raises:
        InputError: If a row is neither. The message names its line.

    Example:
        >>> from rafs import Config
        >>> from rafs.batch import score_file
        >>> _ = score_file("examples/traces.jsonl", "results.csv", config=Config(preset="fast"))
        >>> row = next(read_results("results.csv"))
        >>> row.id, row.result.failure
        ('rolls', 'silent_failure')
    """
    format_ = format_named(Path(path))
    for row in read_rows(path, names=Result.model_fields):
        try:
            yield _parse(row, format_.unescape_cell if format_ else str)
        except ValueError as error:
            raise InputError(f"{describe(path)}, line {row.line}: {_cause(error)}") from None


def is_result(fields: Fields) -> bool:
    """Whether a row is one that `rafs score` wrote."""
    return "schema_version" in fields and "decision" in fields


def _parse(row: Row, unescape_cell: Callable[[str], str]) -> Scored | BadRow:
    if row.error:
        raise ValueError(row.error)
    fields = row.fields if "components" in row.fields else _nested(row.fields, unescape_cell)
    name = fields.get("id", row.line)
    if not is_result(fields):
        if "error" not in fields or "line" not in fields:
            raise ValueError("this is not a result. Run `rafs score` on the file first")
        return BadRow(name, int(fields["line"]), str(fields["error"]))
    if (version := str(fields["schema_version"])) not in map(str, range(1, SCHEMA_VERSION + 1)):
        raise ValueError(f"schema version {version}, but this rafs reads 1 to {SCHEMA_VERSION}")
    return Scored(name, Result.model_validate(fields))


def _nested(cells: Fields, unescape_cell: Callable[[str], str]) -> Fields:
    """The row that a flat table's cells came from."""
    fields: dict[str, Any] = {"components": {}}
    for name, cell in cells.items():
        if cell is None or cell == "":
            continue
        if isinstance(cell, str):
            cell = json.loads(cell) if name in _LISTS else unescape_cell(cell)
        parent, dot, child = name.partition(".")
        if dot:
            fields.setdefault(parent, {})[child] = cell
        else:
            fields[name] = cell
    return fields


def _cause(error: ValueError) -> str:
    if isinstance(error, ValidationError):
        fault = error.errors()[0]
        return f"bad value for '{'.'.join(map(str, fault['loc']))}': {fault['msg']}"
    return str(error)
