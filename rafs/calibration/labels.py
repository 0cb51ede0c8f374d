"""Reads which traces of a file are valid, which are flawed, and where."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from rafs.batch import TraceRow, read_traces
from rafs.errors import InputError
from rafs.files import BadRow, Columns
from rafs.files.cells import as_value
from rafs.files.columns import COLUMNS_LISTED, look_up
from rafs.files.reader import describe
from rafs.files.rows import is_blank, plain_name

Kind = Literal["label", "valid", "flawed"]
"""A `label` is the first wrong step or -1. The other two answer yes or no. Any of them may be a word."""

NO_WRONG_STEP = -1
_NAMES: dict[Kind, str] = {
    "label": "label first_error first_wrong_step",
    "valid": "valid is_valid",
    "flawed": "flawed is_flawed",
}
_KINDS = {plain_name(name): kind for kind, names in _NAMES.items() for name in names.split()}
_FLAWED_WORDS = dict.fromkeys(["flawed", "invalid", "incorrect", "wrong"], True) | dict.fromkeys(
    ["valid", "clean", "correct"], False
)
_YES_WORDS = dict.fromkeys(["true", "yes", "t", "y"], True) | dict.fromkeys(["false", "no", "f", "n"], False)
_YES_OR_NO = "For a column of yes and no, or 1 and 0, use --valid-column or --flawed-column"


@dataclass(frozen=True)
class Label:
    """What is known of a trace's reasoning."""

    flawed: bool
    step: int | None = None
    """The first wrong step, where the trace came as steps that the label can count."""


Labelled = tuple[TraceRow, Label | None]
"""A trace with no label still serves as a sample for the others."""


def read_labelled(
    path: str | Path,
    *,
    labels: Mapping[Kind, str] | None = None,
    columns: Columns | None = None,
    group: bool = True,
    encoding: str | None = None,
) -> list[Labelled]:
    """The traces of any file that `rafs score` reads, with their labels.

    `labels` names their column by its kind, as in `{"valid": "approved"}`. A row that can't be read is an
    error: to leave it out could bias the rate.
    """
    rows = list(read_traces(path, columns=columns, group=group, encoding=encoding))
    try:
        return _with_labels(_traces(rows), labels or {})
    except InputError as error:
        raise InputError(f"{describe(path)}: {error}") from None


def _traces(rows: list[TraceRow | BadRow]) -> list[TraceRow]:
    traces: list[TraceRow] = []
    for row in rows:
        if isinstance(row, BadRow):
            raise InputError(f"line {row.line}: {row.error}")
        if traces and row.fields is traces[-1].fields:
            raise InputError(f"line {row.line} holds several traces: give each a row and a label of its own")
        traces.append(row)
    if not traces:
        raise InputError("there are no rows")
    return traces


def _with_labels(traces: list[TraceRow], named: Mapping[Kind, str]) -> list[Labelled]:
    kind, name = _label_column(traces, named)
    cells = [_plain(look_up(trace.fields, name)) for trace in traces]
    numbers = {cell for cell in cells if type(cell) is int}
    if kind == "label" and 1 in numbers and numbers <= {0, 1}:
        raise InputError(f"'{name}' holds only 0 and 1, and no -1 to show that these are steps. {_YES_OR_NO}")
    labelled: list[Labelled] = []
    for trace, cell in zip(traces, cells, strict=True):
        try:
            labelled.append((trace, None if cell is None else _label(cell, kind, trace)))
        except InputError as error:
            raise InputError(f"line {trace.line}: '{name}' is {cell!r:.60}, {error}") from None
    return labelled


def _label_column(traces: list[TraceRow], named: Mapping[Kind, str]) -> tuple[Kind, str]:
    if unknown := named.keys() - _NAMES.keys():
        raise InputError(f"'{min(unknown)}' is not a kind of label. The kinds are: {', '.join(_NAMES)}")
    names = {plain_name(name): name for trace in traces for name in trace.fields}
    usual = [(_KINDS[plain], name) for plain, name in names.items() if plain in _KINDS]
    found = [
        (kind, name)
        for kind, name in named.items() or usual
        if any(_plain(look_up(trace.fields, name)) is not None for trace in traces)
    ]
    if len(found) == 1:
        return found[0]
    choices = " or ".join(f"'{name}'" for _, name in found or named.items())
    fault = (
        f"the labels could be in {choices}" if found else f"there are no labels in {choices or 'any column'}"
    )
    raise InputError(
        f"{fault}: name one column with --label-column, --valid-column or --flawed-column. "
        f"The columns are: {', '.join(map(str, list(names.values())[:COLUMNS_LISTED]))}"
    )


def _plain(cell: Any) -> Any:
    """A whole number or a yes or no as such, however a table spells it."""
    cell = as_value(cell)
    if isinstance(cell, str):
        cell = cell.casefold()
        with suppress(ValueError):
            cell = float(cell.replace("−", "-"))
        cell = _YES_WORDS.get(cell, cell)
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _label(cell: Any, kind: Kind, trace: TraceRow) -> Label:
    if isinstance(cell, str) and cell in _FLAWED_WORDS:
        return Label(_FLAWED_WORDS[cell])
    if kind != "label":
        if cell not in (0, 1):
            raise InputError("which is neither yes nor no")
        return Label(bool(cell) == (kind == "flawed"))
    if type(cell) is not int or cell < NO_WRONG_STEP:
        raise InputError(f"but a label is the first wrong step, -1, 'valid' or 'flawed'. {_YES_OR_NO}")
    if is_blank(steps := trace.request.trace):  # Such as a spreadsheet's row of totals.
        raise InputError("but the trace is empty")
    if cell == NO_WRONG_STEP:
        return Label(False)
    if not isinstance(steps, list) or not all(isinstance(step, str) for step in steps):
        return Label(True)
    if cell >= len(steps):
        raise InputError(f"but the trace has {len(steps)} steps, and they count from 0")
    return Label(True, cell)
