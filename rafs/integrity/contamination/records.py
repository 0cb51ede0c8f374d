"""What one row says: which problem it is about, and the solutions that it holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from rafs.errors import InputError
from rafs.files.cells import as_list
from rafs.files.columns import candidates, look_up
from rafs.files.rows import Fields, plain_name
from rafs.integrity.contamination.cells import Cells, label_of, text_of
from rafs.integrity.contamination.problems import Solution
from rafs.reading.endings import stopped_short

COLUMNS_LISTED = 30
_EITHER_SIDE = ("patch", "solution")
"""A data set keeps its reference under these names, and some runs keep their own work there."""


class Attempt(NamedTuple):
    """A solution, with what is known of the model that wrote it."""

    solution: Solution
    model: str | None
    deterministic: bool | None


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
    cells = Cells(fields, named)
    plain_ids = candidates(tuple(fields)).get("id", [])
    name = cells.label("id") or next((label_of(fields[column]) for column in plain_ids), None)
    statement = cells.statement()
    if not name and not statement:
        raise InputError(f"nothing says which problem this is: {_advice('id', fields)}")

    attempts, own = _attempts(cells, named) if solved else ([], None)
    shared = [column for column in _EITHER_SIDE if not _is_named(column, named)]
    columns = cells.columns("gold") + ([] if "gold" in named else shared)
    columns = [column for column in columns if plain_name(column) != own]
    # Of a bare answer and a worked solution, the longer is the one to compare with.
    gold = max(filter(None, (text_of(look_up(fields, column)) for column in columns)), key=len, default=None)
    return Record(name, bool(cells.label("id")), statement, gold, cells.label("group"), tuple(attempts))


def _attempts(cells: Cells, named: Mapping[str, str]) -> tuple[list[Attempt], str | None]:
    """The row's solutions, and which of the names in `_EITHER_SIDE` they took."""
    has_patch, has_reply, has_list = (bool(cells.columns(role)) for role in ("patch", "reply", "samples"))
    own = None
    if not (has_patch or has_list):
        # Only SWE-bench's own rows have a `test_patch`.
        if cells.has("patch") and not cells.has("test_patch") and not _is_named("patch", named):
            if has_reply and cells.statement() and not cells.columns("gold"):
                raise InputError(
                    "'patch' could be gold or the model's: add --column gold=patch or --column patch=patch"
                )
            own, cells = "patch", Cells(cells.fields, {**named, "patch": "patch"})
        elif not has_reply and cells.has("solution") and not _is_named("solution", named):
            own, cells = "solution", Cells(cells.fields, {**named, "reply": "solution"})
        elif not has_reply:
            raise InputError(f"no column holds a model's solution: {_advice('reply', cells.fields)}")
    single = [_attempt(cells, cells)] if not has_list or cells.cell("patch") or cells.cell("reply") else []
    return single + _listed(cells, named), own


def _is_named(column: str, named: Mapping[str, str]) -> bool:
    return column in map(plain_name, named.values())


def _listed(row: Cells, named: Mapping[str, str]) -> list[Attempt]:
    items = as_list(row.cell("samples")) or []
    if not isinstance(items, list):
        raise InputError(f"'{row.columns('samples')[0]}' must be a list of solutions")
    role = "patch" if row.columns("samples") == ["patches"] else "reply"
    attempts = []
    for index, item in enumerate(items):
        if isinstance(item, Mapping) and "role" not in item:
            cells = Cells(item, named, in_list=True)
            if not (cells.columns("patch") or cells.columns("reply")):
                raise InputError(f"solution {index + 1} has no text: {_advice('reply', item)}")
        else:
            beside = {key: _nth(row.cell(key), index, len(items)) for key in ("latency", "finish_reason")}
            cells = Cells({role: item} | beside, {}, in_list=True)
        attempts.append(_attempt(cells, row))
    return attempts


def _nth(cell: Any, index: int, length: int) -> Any:
    """Beside a list of solutions, a cell may be a list too."""
    return cell[index] if isinstance(cell, list) and len(cell) == length else None


def _attempt(cells: Cells, row: Cells) -> Attempt:
    solution = Solution(
        text_of(cells.cell("reply")),
        text_of(cells.cell("patch")),
        latency=cells.number("latency"),
        thought=bool(cells.flag("reasoning")) or _reasons_apart(cells),
        cut_off=bool(stopped_short(cells.label("finish_reason"))),
    )
    known = (each for each in map(_is_deterministic, (cells, row)) if each is not None)
    return Attempt(solution, cells.label("model") or row.label("model"), next(known, None))


def _reasons_apart(cells: Cells) -> bool:
    """Alone, a `reasoning` column is the trace. Beside a reply, it is the thinking that led to it."""
    return look_up(cells.fields, "reasoning") not in (None, "", cells.cell("reply"))


def _is_deterministic(cells: Cells) -> bool | None:
    temperature = cells.number("temperature")
    return cells.flag("deterministic") if temperature is None else temperature == 0


def _advice(role: str, fields: Fields) -> str:
    columns = ", ".join(map(str, list(fields)[:COLUMNS_LISTED]))
    return f"name the column with --column {role}=NAME. The columns are: {columns}"
