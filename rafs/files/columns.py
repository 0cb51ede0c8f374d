"""Which column of a row holds the problem, which the trace, and so on."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal

from rafs.errors import InputError
from rafs.files.rows import Fields, is_blank, plain_name

Role = Literal["id", "problem", "trace", "samples", "gold", "reported_answer", "finish_reason", "model"]
Columns = Mapping[Role, str]

# For each role, names from the likeliest down. Names in one string rank equally: a row that fills two of
# them differently is ambiguous. `answer` is only ever gold, and `label` is often a step's index.
_RANKS: dict[Role, tuple[str, ...]] = {
    "id": ("id", "custom_id", "unique_id", "uid", "uuid", "idx"),
    "problem": (
        "problem question",
        "problem_text question_text query",
        "prompt input instruction",
        "messages conversation",
    ),
    "trace": (
        "trace steps response completion output generation reasoning rationale cot chain_of_thought "
        "reasoning_trace model_output model_response model_solution generated_solution generated_text",
        "messages conversation",
        "prediction",
    ),
    "samples": ("samples responses completions outputs generations traces",),
    "gold": (
        "gold gold_answer ground_truth reference_answer expected_answer correct_answer",
        "answer",
        "target reference",
        "solution reference_solution",
    ),
    "reported_answer": ("reported_answer", "model_answer predicted_answer"),
    "finish_reason": ("finish_reason finish_reasons",),
    "model": ("model", "generator", "model_name"),
}
_NAMES = {
    role: [frozenset(map(plain_name, rank.split())) for rank in ranks] for role, ranks in _RANKS.items()
}

_SOLUTION = "solution"
_ABSENT = object()

COLUMNS_LISTED = 60
"""The most column names in an error message, so that a very wide table doesn't flood the terminal."""
USUAL_NAMES = frozenset(name for ranks in _NAMES.values() for rank in ranks for name in rank)


class ColumnError(InputError):
    """A column is missing or ambiguous. This affects every row, so it stops the run."""


@lru_cache(maxsize=256)
def candidates(names: tuple[str, ...]) -> dict[Role, list[str]]:
    """For each role that these columns can fill, the ones of the best rank."""
    found: dict[Role, list[str]] = {}
    for role, ranks in _NAMES.items():
        matches = ([name for name in names if plain_name(name) in rank] for rank in ranks)
        if best := next(filter(None, matches), None):
            found[role] = best
    return found


def look_up(fields: Fields, name: str, default: Any = None) -> Any:
    """The cell of a column named in any letter case. `doc.question` reaches into a nested object."""
    if name in fields:
        return fields[name]
    parent, dot, child = name.partition(".")
    if dot and isinstance(inner := look_up(fields, parent), Mapping):
        return look_up(inner, child, default)
    return next((cell for key, cell in fields.items() if plain_name(key) == plain_name(name)), default)


def named_cells(fields: Fields, named: Columns) -> dict[str, Any]:
    """The cells of the `named` columns that a row has, by name."""
    cells = {name: look_up(fields, name, _ABSENT) for name in named.values()}
    return {name: cell for name, cell in cells.items() if cell is not _ABSENT}


def has_trace_column(fields: Fields, named: Columns) -> bool:
    """Whether some column other than `solution` holds a model's work."""
    return not {*named, *_unnamed(fields, named)}.isdisjoint(("trace", "samples"))


def cells_by_role(fields: Fields, named: Columns, *, solution_is_trace: bool) -> dict[Role, Any]:
    """A row's cells. A column that is `named` for one role is not found again for another."""
    if solution_is_trace and not has_trace_column(fields, named):
        named = {**named, "trace": _SOLUTION}
    cells = {role: look_up(fields, name) for role, name in named.items()}
    return cells | {role: _only_cell(fields, role, names) for role, names in _unnamed(fields, named).items()}


def check_columns(rows: Sequence[Fields], named: Columns, *, shown: Sequence[Fields]) -> None:
    """Refuse rows of which none has a problem, a trace or a `named` column. `shown` are the rows as read."""
    if unknown := named.keys() - _RANKS.keys():
        raise ColumnError(f"'{min(unknown)}' is not a role. The roles are: {', '.join(_RANKS)}")
    for name in named.values():
        if not any(name in named_cells(row, named) for row in rows):
            raise ColumnError(f"there is no column '{name}'. {_list_columns(shown)}")
    if "problem" not in named and not any("problem" in _unnamed(row, named) for row in rows):
        raise ColumnError(
            f"no column holds the problem: name it with {_option('problem')}. {_list_columns(shown)}"
        )
    free_solution = _SOLUTION not in map(plain_name, named.values())
    if not any(has_trace_column(row, named) or (free_solution and look_up(row, _SOLUTION)) for row in rows):
        raise ColumnError(
            f"no column holds the trace: name it with {_option('trace')}. {_list_columns(shown)}"
            + (". 'answer' is taken for the gold answer" if look_up(rows[0], "answer") else "")
        )


def _unnamed(fields: Fields, named: Columns) -> dict[Role, list[str]]:
    if not named:
        return candidates(tuple(fields))
    taken = {plain_name(name) for name in named.values()}
    found = candidates(tuple(name for name in fields if plain_name(name) not in taken))
    return {role: names for role, names in found.items() if role not in named}


def _only_cell(fields: Fields, role: Role, names: list[str]) -> Any:
    filled = [name for name in names if not is_blank(fields[name])] or names[:1]
    if any(fields[name] != fields[filled[0]] for name in filled[1:]):
        choices = " or ".join(f"'{name}'" for name in filled)
        raise ColumnError(
            f"the {role.replace('_', ' ')} could be in {choices}: choose with {_option(role)}. "
            + _list_columns([fields])
        )
    return fields[filled[0]]


def _option(role: Role) -> str:
    return f"--{role.replace('_', '-')}-column (in Python, columns={{'{role}': ...}})"


def _list_columns(rows: Iterable[Fields]) -> str:
    names: dict[str, None] = {}
    for name, cell in (item for row in rows for item in row.items()):
        inner = [f"{name}.{key}" for key in cell] if isinstance(cell, Mapping) else []
        names |= dict.fromkeys(inner or [str(name)])
    more = ", ..." if len(names) > COLUMNS_LISTED else ""
    return "The columns are: " + ", ".join(list(names)[:COLUMNS_LISTED]) + more
