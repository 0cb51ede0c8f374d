"""From rows to traces that are ready to score. Files and Python objects take the same path."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from rafs.errors import InputError
from rafs.files.carried import carry
from rafs.files.cells import as_id, as_list, as_value
from rafs.files.columns import (
    ColumnError,
    Columns,
    Role,
    cells_by_role,
    check_columns,
    has_trace_column,
    named_cells,
)
from rafs.files.layouts import BatchOutput, HarnessLog, Layout
from rafs.files.reader import describe, read_rows
from rafs.files.results import is_result
from rafs.files.rows import BadRow, Fields, Id, Row, digest, is_blank
from rafs.reading import read_problem
from rafs.scorer import Request

ROWS_TO_SNIFF = 1000
"""Rows held in memory to choose the columns. One is too few, since a JSON row may leave a field out."""
# Beside a list of traces, these may be lists too.
_PER_TRACE: tuple[Role, ...] = ("finish_reason", "reported_answer")


@dataclass(frozen=True)
class TraceRow:
    """One trace of a file. A row that holds several traces gives several of these."""

    id: Id
    line: int
    request: Request
    group: bytes
    """Traces with the same key are each other's samples."""
    fields: Fields
    """The row as it was read, for columns that scoring has no use for, such as a label."""
    columns: Fields
    """The input's columns for this trace: a list with an item for each trace gives its own item."""
    model: Any = None

    def carried(self) -> dict[str, Any]:
        """The fields that a result row has beside the id and the result's own."""
        roles = {"model": self.model, "gold": self.request.gold, "trace": self.request.trace}
        own = {name: cell for name, cell in roles.items() if cell is not None}
        return own | carry(self.columns, {"id": self.id, "problem": self.request.problem, **own})


class _Unpacked(NamedTuple):
    row: Row
    plain_rows: Sequence[Fields]
    error: str | None


def read_traces(
    path: str | Path,
    *,
    columns: Columns | None = None,
    group: bool = True,
    batch_input: str | Path | None = None,
    encoding: str | None = None,
) -> Iterator[TraceRow | BadRow]:
    """Read the traces of any file that `rafs score` reads, without scoring them.

    Args:
        path: The file, or `-` for standard input.
        columns: Column names by role, as in `{"trace": "reply"}`. Others are found by their usual names.
        group: Whether rows with the same problem, and the same `model` if any, are each other's samples.
        batch_input: The file of requests, when `path` is OpenAI or vLLM batch output.
        encoding: The text's encoding, if it is not Unicode.

    Yields:
        A `TraceRow` for each trace, in order, and a `BadRow` for each row that has none.

    Raises:
        InputError: If the file can't be read, or a column is missing or ambiguous.

    Example:
        >>> next(read_traces("examples/traces.jsonl")).id
        'rolls'
    """
    rows = read_rows(path, names=(columns or {}).values(), encoding=encoding)
    requests = None if batch_input is None else read_rows(batch_input, encoding=encoding)
    try:
        yield from rows_to_traces(rows, columns=columns or {}, group=group, requests=requests)
    except ColumnError as error:
        raise ColumnError(f"{describe(path)}: {error}") from None


def rows_to_traces(
    rows: Iterable[Row], *, columns: Columns, group: bool, requests: Iterable[Row] | None = None
) -> Iterator[TraceRow | BadRow]:
    """The traces of rows. A fault in one row is a `BadRow`; a fault in the columns is raised."""
    layouts = (HarnessLog(), BatchOutput(requests))
    unpacked = (_unpack(row, layouts, columns) for row in rows)
    first = list(islice(unpacked, ROWS_TO_SNIFF))
    early = [plain for each in first for plain in each.plain_rows]
    if any(map(is_result, early)):
        raise ColumnError("these rows are results of `rafs score`, not traces")
    if early:
        check_columns(early, columns, shown=[each.row.fields for each in first])
    # Decided for the whole file: a row that lost its reply must not have the reference scored in its place.
    solution_is_trace = not any(has_trace_column(row, columns) for row in early)

    for number, (row, plain_rows, error) in enumerate(chain(first, unpacked), 1):
        if error:
            yield BadRow(_bad_row_id(row.fields, columns, number), row.line, error)
            continue
        traces = [
            cells
            for plain in plain_rows
            for cells in _split_samples(cells_by_role(plain, columns, solution_is_trace=solution_is_trace))
        ]
        for nth, cells in enumerate(traces, 1):
            name = as_id(cells.get("id"), otherwise=number)
            name = f"{name}#{nth}" if len(traces) > 1 else name
            try:
                request = _request(cells)
            except InputError as fault:
                yield BadRow(name, row.line, str(fault))
                continue
            model = as_value(cells.get("model"))
            key = digest(request.problem.split(), model) if group else digest(number)
            own = {
                column: cell[nth - 1] if isinstance(cell, list) and len(cell) == len(traces) > 1 else cell
                for column, cell in row.fields.items()
            }
            yield TraceRow(name, row.line, request, key, row.fields, own, model)


def _unpack(row: Row, layouts: Iterable[Layout], columns: Columns) -> _Unpacked:
    if row.error:
        return _Unpacked(row, [], row.error)
    layout = next((each for each in layouts if each.recognises(row.fields)), None)
    if layout is None:
        return _Unpacked(row, [row.fields], None)
    try:
        named = named_cells(row.fields, columns)
        return _Unpacked(row, [{**plain, **named} for plain in layout.plain_rows(row.fields)], None)
    except ColumnError:
        raise
    except InputError as error:
        return _Unpacked(row, [], str(error))


def _bad_row_id(fields: Fields, columns: Columns, number: int) -> Id:
    cells = named_cells(fields, columns)
    names = (cells.get(columns.get("id", "")), fields.get("custom_id"), fields.get("doc_id"))
    return as_id(next((name for name in names if name is not None), None), otherwise=number)


def _split_samples(cells: dict[Role, Any]) -> list[dict[Role, Any]]:
    """A row with samples and no trace of its own has each sample scored as a trace."""
    samples = cells["samples"] = as_list(cells.get("samples"))
    if "trace" in cells or is_blank(samples):
        return [cells]
    traces = samples if isinstance(samples, list | tuple) else [samples]
    rows: list[dict[Role, Any]] = [{**cells, "trace": trace, "samples": None} for trace in traces]
    for role in _PER_TRACE:
        if isinstance(values := cells.get(role), list) and len(values) == len(rows):
            for row, value in zip(rows, values, strict=True):
                row[role] = value
    return rows


def _request(cells: dict[Role, Any]) -> Request:
    problem = "" if is_blank(cells.get("problem")) else read_problem(_as_messages(cells["problem"])).strip()
    if not problem:
        raise InputError("the problem is missing")
    # An empty trace is what the model wrote, so it is scored. A missing one is an error in the file.
    trace = cells.get("trace")
    if not isinstance(trace, str | list) and is_blank(trace):
        raise InputError("the trace is missing")
    reported = as_value(cells.get("reported_answer"))
    return Request(
        problem,
        as_list(trace),
        samples=() if is_blank(cells["samples"]) else cells["samples"],
        gold=as_value(cells.get("gold")),
        reported_answer=str(reported) if isinstance(reported, int | float) else reported,
        finish_reason=as_value(cells.get("finish_reason")),
    )


def _as_messages(cell: Any) -> Any:
    items = as_list(cell)
    return items if isinstance(items, list) and items and isinstance(items[0], dict) else cell
