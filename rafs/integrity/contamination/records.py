"""Parses one row of an input file into a problem's id, statement, gold and solutions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from rafs.errors import InputError
from rafs.files.cells import as_list
from rafs.files.columns import candidates, look_up
from rafs.files.rows import Fields, plain_name
from rafs.integrity.contamination.columns import RowView, label_of, text_of
from rafs.integrity.contamination.problems import Solution
from rafs.reading.endings import stopped_short

# Keeps an error message about a wide table readable.
COLUMNS_LISTED = 30
_AMBIGUOUS_COLUMNS = ("patch", "solution")
"""A data set keeps its reference under these names, and some runs keep their own work there."""


class Attempt(NamedTuple):
    """A solution, with what is known of the model that wrote it."""

    solution: Solution
    model: str | None
    deterministic: bool | None
    temperature: float | None


@dataclass(frozen=True)
class Record:
    """A row. It has an `id`, a `statement` or both."""

    id: str | None
    names_problem: bool
    """Whether the id is the problem's, as `instance_id` is. A plain `id` is often the row's own."""
    statement: str | None
    gold: str | None
    group: str | None
    attempts: tuple[Attempt, ...]


def read_record(fields: Fields, named: Mapping[str, str], *, solved: bool) -> Record:
    """A row of a file of solutions or, if not `solved`, of a benchmark's own file."""
    if not solved:
        named = {role: name for role, name in named.items() if role not in ("patch", "reply", "samples")}
    view = RowView(fields, named)
    plain_ids = candidates(tuple(fields)).get("id", [])
    name = view.label("id") or next((label_of(fields[column]) for column in plain_ids), None)
    statement = view.statement()
    if not name and not statement:
        raise InputError(f"nothing says which problem this is: {_advice('id', fields)}")

    attempts, own = _attempts(view, named) if solved else ([], None)
    shared = [column for column in _AMBIGUOUS_COLUMNS if column not in view.taken]
    columns = view.columns("gold") + ([] if "gold" in named else shared)
    columns = [column for column in columns if plain_name(column) != own]
    # Of a bare answer and a worked solution, the longer is the one to compare with.
    gold = max(filter(None, (text_of(look_up(fields, column)) for column in columns)), key=len, default=None)
    return Record(name, bool(view.label("id")), statement, gold, view.label("group"), tuple(attempts))


def _attempts(view: RowView, named: Mapping[str, str]) -> tuple[list[Attempt], str | None]:
    """The row's solutions, and which of `_AMBIGUOUS_COLUMNS` they were read from."""
    has_patch, has_reply, has_list = (bool(view.columns(role)) for role in ("patch", "reply", "samples"))
    own = None
    if not (has_patch or has_list):
        # Only SWE-bench's own rows have a `test_patch`.
        if view.has("patch") and not view.has("test_patch") and "patch" not in view.taken:
            if has_reply and view.statement() and not view.columns("gold"):
                raise InputError(
                    "'patch' could be gold or the model's: add --column gold=patch or --column patch=patch"
                )
            own, view = "patch", RowView(view.fields, {**named, "patch": "patch"})
        elif not has_reply and view.has("solution") and "solution" not in view.taken:
            own, view = "solution", RowView(view.fields, {**named, "reply": "solution"})
        elif not has_reply:
            raise InputError(f"no column holds a model's solution: {_advice('reply', view.fields)}")
    single = [_attempt(view, view)] if not has_list or view.cell("patch") or view.cell("reply") else []
    return single + _listed(view, named), own


def _listed(row: RowView, named: Mapping[str, str]) -> list[Attempt]:
    items = as_list(row.cell("samples")) or []
    if not isinstance(items, list):
        raise InputError(f"'{row.columns('samples')[0]}' must be a list of solutions")
    role = "patch" if row.columns("samples") == ["patches"] else "reply"
    attempts = []
    for index, item in enumerate(items):
        if isinstance(item, Mapping) and "role" not in item:
            view = RowView(item, named, in_list=True)
            if not (view.columns("patch") or view.columns("reply")):
                raise InputError(f"solution {index + 1} has no text: {_advice('reply', item)}")
        else:
            beside = {key: _nth(row.cell(key), index, len(items)) for key in ("latency", "finish_reason")}
            view = RowView({role: item} | beside, {}, in_list=True)
        attempts.append(_attempt(view, row))
    return attempts


def _nth(cell: Any, index: int, length: int) -> Any:
    """The item of a list that runs parallel to the list of solutions, if the cell is one."""
    return cell[index] if isinstance(cell, list) and len(cell) == length else None


def _attempt(view: RowView, row: RowView) -> Attempt:
    # A `reasoning` column holds either thinking beside the reply, or the reply itself.
    thought = look_up(view.fields, "reasoning") not in (None, "", view.cell("reply"))
    thought |= bool(view.flag("reasoning"))
    reply, patch = text_of(view.cell("reply")), text_of(view.cell("patch"))
    cut_off = bool(stopped_short(view.label("finish_reason")))
    solution = Solution(reply, patch, view.number("latency"), thought, cut_off)
    decoder = view if any(view.cell(role) is not None for role in ("deterministic", "temperature")) else row
    model = view.label("model") or row.label("model")
    return Attempt(solution, model, decoder.flag("deterministic"), decoder.number("temperature"))


def _advice(role: str, fields: Fields) -> str:
    columns = ", ".join(map(str, list(fields)[:COLUMNS_LISTED]))
    return f"name the column with --column {role}=NAME. The columns are: {columns}"
