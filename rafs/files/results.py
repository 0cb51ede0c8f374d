"""Reads a result file back, in any format that `rafs score` writes."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self, get_origin

from pydantic import ValidationError

from rafs.errors import InputError
from rafs.files.carried import SOURCE_COLUMNS, carried_name, restore
from rafs.files.cells import as_list
from rafs.files.formats import format_named
from rafs.files.reader import describe, read_rows
from rafs.files.rows import BadRow, Fields, Id, Row, is_blank, is_result
from rafs.result import SCHEMA_VERSION, Result

_LISTS = [name for name, field in Result.model_fields.items() if get_origin(field.annotation) is list]
_NOT_COLUMNS = frozenset({*Result.model_fields, "id", SOURCE_COLUMNS})
_TEXT_FIELDS = ("gold", "model", "error")


class _Pair(NamedTuple):
    id: Id
    result: Result


class Scored(_Pair):
    """A row of a result file. It unpacks as `id, result`."""

    columns: Fields
    """The row's other fields, named as in the file: `trace`, `gold`, `model` and the input's columns."""
    input: Fields
    """The input's columns under their own names. Empty if the file doesn't carry them."""

    def __new__(cls, id: Id, result: Result, row: Fields | None = None) -> Self:
        """`row` is the whole result row, or just the fields that it carries."""
        self = super().__new__(cls, id, result)
        row = row or {}
        self.columns = {name: cell for name, cell in row.items() if name not in _NOT_COLUMNS}
        self.input = restore({"id": id, "problem": result.problem, **row})
        return self


def read_results(path: str | Path) -> Iterator[Scored | BadRow]:
    """Read a file that `rafs score` wrote.

    Args:
        path: The file or its URL, in any output format, or `-` for standard input.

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
    format_ = format_named(path)
    for row in read_rows(path, names=Result.model_fields):
        try:
            yield _parse(row, format_.unescape_cell if format_ else str)
        except ValueError as error:
            raise InputError(f"{describe(path)}, line {row.line}: {_cause(error)}") from None


def holds_results(path: str | Path) -> bool:
    """Whether a file is one that `rafs score` wrote."""
    with suppress(InputError):
        for row in read_rows(path, names=Result.model_fields):
            filled = {name for name, cell in row.fields.items() if not is_blank(cell)}
            return is_result(row.fields) or filled == {"id", "line", "error"}
    return False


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
    return Scored(name, Result.model_validate(fields), fields)


def _nested(cells: Fields, unescape_cell: Callable[[str], str]) -> Fields:
    """The row that a flat table's cells came from."""
    fields: dict[str, Any] = {"components": {}}
    whole_names = {carried_name(name) for name in json.loads(cells.get(SOURCE_COLUMNS) or "[]")}
    for name, cell in cells.items():
        if cell is None or cell == "":
            continue
        name = unescape_cell(name)
        if isinstance(cell, str):
            cell = json.loads(cell) if name in (*_LISTS, SOURCE_COLUMNS) else unescape_cell(cell)
        *parents, leaf = [name] if name in whole_names else name.split(".")
        holder = fields
        for parent in parents:
            holder = holder.setdefault(parent, {})
            if not isinstance(holder, dict):  # The input had both `a` and `a.b`.
                holder, leaf = fields, name
                break
        is_own = name in _NOT_COLUMNS or name in _TEXT_FIELDS
        holder[leaf] = cell if is_own else as_list(cell)
    return fields


def _cause(error: ValueError) -> str:
    if isinstance(error, ValidationError):
        fault = error.errors()[0]
        return f"bad value for '{'.'.join(map(str, fault['loc']))}': {fault['msg']}"
    return str(error)
