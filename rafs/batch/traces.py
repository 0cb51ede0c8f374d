"""From rows to traces that are ready to score. Files and Python objects take the same path."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from rafs.errors import InputError
from rafs.files.carried import SOURCE_FILE, SOURCE_PART, carry, share_of
from rafs.files.cells import as_id, as_list, as_messages, as_value
from rafs.files.columns import ROLES, ColumnError, Columns, NoTracesError, Role, check_columns, named_cells
from rafs.files.layouts import LAYOUTS, BatchOutput, Layout
from rafs.files.problems import whole_problem
from rafs.files.replies import is_setting, shows_working, texts_of
from rafs.files.roles import Reading, RoleReader
from rafs.files.rows import BadRow, Fields, Id, Row, digest, is_blank, is_result, plain_name
from rafs.reading import read_problem, trace_text
from rafs.reading.prompts import problem_in
from rafs.scorer import Request

ROWS_TO_SNIFF = 1000
"""Rows held in memory to choose the columns. One is too few, since a JSON row may leave a field out."""

_PROBLEM_NAMES = ("problem", "question")
"""A column by any other name may hold the whole prompt, with a chat template and worked examples."""

Notify = Callable[[str], None]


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
    file: str | None = None
    """The file, if several were read."""
    part: str | None = None
    """The sheet or the task, if the file has several."""

    def carried(self) -> dict[str, Any]:
        """The fields that a result row has beside the id and the result's own."""
        roles = {"model": self.model, "gold": self.request.gold, "trace": self.request.trace}
        places = {SOURCE_FILE: self.file, SOURCE_PART: self.part}
        own = {name: cell for name, cell in (roles | places).items() if cell is not None}
        return own | carry(self.columns, {"id": self.id, "problem": self.request.problem, **own})


class _Unpacked(NamedTuple):
    row: Row
    plain_rows: Sequence[Fields] = ()
    layout: Layout | None = None
    error: str | None = None


class TraceReader:
    """Turns the rows of one or more files into traces, and numbers them throughout.

    Args:
        columns: The columns that the user named.
        group: Whether rows with the same problem and model are each other's samples.
        batch: Joins batch output to its requests.
        notify: Called with a line that names each role's column, whenever they change.
    """

    def __init__(
        self, columns: Columns, *, group: bool, batch: BatchOutput | None = None, notify: Notify | None = None
    ) -> None:
        self._columns, self._group, self._notify = columns, group, notify
        self._batch = batch or BatchOutput()
        self._count = 0
        self._told: set[tuple[Role, str, str | None]] = set()

    def read(
        self, rows: Iterable[Row], *, run: str = "", file: str | None = None
    ) -> Iterator[TraceRow | BadRow]:
        """The traces of one file. A fault in one row is a `BadRow`; a fault in the columns is raised.

        Rows that name no model are each other's samples only within one `run`.
        """
        layouts = [self._batch if layout is BatchOutput else layout() for layout in LAYOUTS]
        unpacked = (_unpack(row, layouts, self._columns) for row in rows)
        first = list(islice(unpacked, ROWS_TO_SNIFF))
        early = [plain for each in first for plain in each.plain_rows]
        shown = [each.row.fields for each in first]
        if any(map(is_result, early)):
            raise NoTracesError("these rows are results of `rafs score`, not traces")
        if early:
            _check_columns(early, self._columns, shown)
        roles = RoleReader(early, self._columns, shown=shown, is_known=any(each.layout for each in first))
        if self._notify and roles.first_index is not None:
            self._notify(f"Gold is read as the index of an option, counted from {roles.first_index}.")
        for each in chain(first, unpacked):
            self._count += 1
            if each.error:
                yield BadRow(
                    _bad_row_id(each.row.fields, self._columns, self._count), each.row.line, each.error
                )
            elif readings := [roles.read(plain) for plain in each.plain_rows]:
                self._tell(readings[0], each.layout)
                yield from self._traces(each, readings, run, file)

    def _traces(
        self, each: _Unpacked, readings: Sequence[Reading], run: str, file: str | None
    ) -> Iterator[TraceRow | BadRow]:
        row = each.row
        traces = [cells for reading in readings for cells in reading.traces]
        models = [as_value(cells.get("model")) for cells in traces]
        # The replies of one row are each other's samples, even if several models wrote them.
        author = models[0] if models.count(models[0]) == len(models) else None
        source = (run, row.part) if author is None else author
        columns = each.layout.carried(row.fields) if each.layout else row.fields
        shares = share_of(columns, len(traces), readings[0].names) if readings[0].kind == "replies" else None
        is_prompt = plain_name(readings[0].names.get("problem")) not in _PROBLEM_NAMES
        for index, cells in enumerate(traces):
            name = as_id(cells.get("id"), otherwise=self._count)
            name = f"{name}#{index + 1}" if len(traces) > 1 else name
            try:
                request = _request(cells, is_prompt=is_prompt)
            except InputError as fault:
                yield BadRow(name, row.line, str(fault))
                continue
            key = digest(request.problem.split(), source) if self._group else digest(self._count)
            own = shares[index] if shares else columns
            if each.layout:  # A tool's own fields for these are left out, and a data set needs both.
                own = {"problem": request.problem, **own, "trace": request.trace}
            yield TraceRow(
                name, row.line, request, key, row.fields, own, models[index], file, row.part or None
            )

    def _tell(self, reading: Reading, layout: Layout | None) -> None:
        if not self._notify:
            return
        taken = {
            (role, name, reading.kind if role == "trace" else None) for role, name in reading.names.items()
        }
        if taken <= self._told:
            return
        self._told |= taken
        parts = [
            f"{role.replace('_', ' ')} = {layout.source(name) if layout else name}"
            + (f" (a list of {reading.kind})" if role == "trace" and reading.kind else "")
            for role, name in sorted(reading.names.items(), key=lambda item: ROLES.index(item[0]))
        ]
        self._notify(f"Columns{f' of {layout.name}' if layout else ''}: {', '.join(parts)}")


def rows_to_traces(rows: Iterable[Row], *, columns: Columns, group: bool) -> Iterator[TraceRow | BadRow]:
    """The traces of rows. A fault in one row is a `BadRow`; a fault in the columns is raised."""
    return TraceReader(columns, group=group).read(rows)


def _check_columns(early: Sequence[Fields], columns: Columns, shown: Sequence[Fields]) -> None:
    """Rows of working under unknown names are traces all the same, so their file is never passed over."""
    try:
        check_columns(early, columns, shown=shown)
    except NoTracesError as error:
        texts = (text for row in early[1:] for cell in row.values() for text in texts_of(cell))
        raise (ColumnError(str(error)) if any(map(shows_working, texts)) else error) from None


def _unpack(row: Row, layouts: Iterable[Layout], columns: Columns) -> _Unpacked:
    if row.error:
        return _Unpacked(row, error=row.error)
    layout = next((each for each in layouts if each.recognises(row.fields)), None)
    if layout is None:
        return _Unpacked(row, [row.fields])
    try:
        named = named_cells(row.fields, columns)
        return _Unpacked(row, [{**plain, **named} for plain in layout.plain_rows(row.fields)], layout)
    except ColumnError:
        raise
    except InputError as error:
        return _Unpacked(row, error=str(error))


def _bad_row_id(fields: Fields, columns: Columns, number: int) -> Id:
    cells = named_cells(fields, columns)
    names = (cells.get(columns.get("id", "")), *map(fields.get, ("custom_id", "doc_id", "id")))
    return as_id(next((name for name in names if name is not None), None), otherwise=number)


def _request(cells: dict[Role, Any], *, is_prompt: bool) -> Request:
    given = "" if is_blank(cells.get("problem")) else read_problem(_as_problem(cells["problem"])).strip()
    if not (question := problem_in(given) if is_prompt else given):
        raise InputError("the problem is missing")
    reply = cells.get("trace")
    if question != given and isinstance(reply, str) and reply.lstrip().startswith(given):
        reply = reply.lstrip().removeprefix(given).lstrip()  # transformers returns the prompt with the reply.
    # An empty trace is what the model wrote, so it is scored. A missing one is an error in the file.
    trace = _with_thinking(reply, cells.get("thinking"))
    if not isinstance(trace, str | list) and is_blank(trace):
        raise InputError("the trace is missing")
    reported = as_value(cells.get("reported_answer"))
    return Request(
        whole_problem(question, cells.get("passage"), cells.get("options")),
        as_list(trace),
        samples=() if is_blank(cells.get("samples")) else cells["samples"],
        gold=as_value(cells.get("gold")),
        reported_answer=str(reported) if isinstance(reported, int | float) else reported,
        finish_reason=as_value(cells.get("finish_reason")),
    )


def _as_problem(cell: Any) -> Any:
    items = as_list(cell)
    return as_messages(items) if isinstance(items, list) and items and isinstance(items[0], dict) else cell


def _with_thinking(trace: Any, thinking: Any) -> Any:
    """One message of the thinking and the reply. A flag, or a setting such as `high`, is no thinking."""
    if not (thinking := thinking and as_list(thinking)):
        return trace
    if isinstance(thinking, list) and all(isinstance(part, str) for part in thinking):
        thinking = "\n\n".join(thinking)
    if not isinstance(thinking, str) or as_value(thinking) is None or is_setting(thinking):
        return trace
    thinking = thinking.strip().removeprefix("<think>").removesuffix("</think>").strip()
    reply = "" if is_blank(trace) else trace_text(trace)
    if (
        not thinking
        or "</think>" in reply
        or reply.lstrip().removeprefix("<think>").lstrip().startswith(thinking)
    ):
        return trace
    return {"role": "assistant", "reasoning": thinking, "content": reply}
