"""Which column of a row holds the problem, which the trace, and so on."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, get_args

from rafs.errors import InputError
from rafs.files.rows import Fields, is_blank, plain_name
from rafs.result.wording import printable

Role = Literal[
    "problem",
    "passage",
    "options",
    "trace",
    "steps",
    "thinking",
    "samples",
    "gold",
    "id",
    "model",
    "reported_answer",
    "finish_reason",
]
ROLES: tuple[Role, ...] = get_args(Role)
Columns = Mapping[Role, str]
"""Column names by role. An empty name leaves the role unfilled."""

# For each role, names from the likeliest down. Names in one string rank equally: a row that fills two of
# them differently is ambiguous. `answer` is only ever gold, and `label` is often a step's index.
_RANKS: dict[Role, tuple[str, ...]] = {
    "id": ("id", "custom_id", "unique_id", "uid", "uuid", "idx"),
    "problem": (
        "problem question",
        "problem_text question_text query",
        "prompt input instruction",
        "origin_prompt",
        "messages conversation conversations",
    ),
    "passage": ("passage", "body", "context"),
    "options": ("options", "choices", "answer_choices"),
    "trace": (
        "trace steps response completion output generation reasoning rationale cot chain_of_thought "
        "reasoning_trace model_output model_response model_solution generated_solution generated_text",
        "messages conversation conversations",
        "origin_prediction",
        "prediction",
    ),
    "thinking": ("reasoning_content", "thinking", "thinking_content", "thought thoughts", "think"),
    "samples": ("samples responses completions outputs generations traces",),
    "gold": (
        "gold gold_answer ground_truth reference_answer expected_answer correct_answer",
        "ground_truth_answer gt_answer true_answer",
        "gt",
        "gts",
        "answer",
        "target reference",
        "references",
        "solution reference_solution",
    ),
    "reported_answer": ("reported_answer", "model_answer predicted_answer"),
    "finish_reason": ("finish_reason finish_reasons",),
    "model": ("model", "generator", "model_name", "model_id", "generators", "models"),
}
_NAMES = {
    role: [frozenset(map(plain_name, rank.split())) for rank in ranks] for role, ranks in _RANKS.items()
}

CHAT_NAMES = ("messages", "conversation", "conversations")

_ABSENT = object()

COLUMNS_LISTED = 60
"""The most column names in an error message, so that a very wide table doesn't flood the terminal."""
USUAL_NAMES = frozenset(name for ranks in _NAMES.values() for rank in ranks for name in rank)


class ColumnError(InputError):
    """A column is missing or ambiguous. This affects every row, so it stops the run."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))  # A column's name must not send commands to a terminal.


class NoTracesError(ColumnError):
    """A file holds something other than traces, such as settings or results."""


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
    parent, dot, child = str(name).partition(".")
    if dot and isinstance(inner := look_up(fields, parent), Mapping):
        return look_up(inner, child, default)
    return next((cell for key, cell in fields.items() if plain_name(key) == plain_name(name)), default)


def named_cells(fields: Fields, named: Columns) -> dict[str, Any]:
    """The cells of the `named` columns that a row has, by name."""
    cells = {name: look_up(fields, name, _ABSENT) for name in named.values() if name}
    return {name: cell for name, cell in cells.items() if cell is not _ABSENT}


def has_trace_column(fields: Fields, named: Columns) -> bool:
    """Whether some column other than `solution` holds a model's work."""
    return not {*named, *_unnamed(fields, named)}.isdisjoint(("trace", "samples"))


def names_by_role(fields: Fields, named: Columns) -> dict[Role, str]:
    """A row's column for each role. A column that is `named` for one role is not found again for another."""
    found = {role: _only_name(fields, role, names) for role, names in _unnamed(fields, named).items()}
    return found | {role: name for role, name in named.items() if name}


def check_columns(rows: Sequence[Fields], named: Columns, *, shown: Sequence[Fields]) -> None:
    """Refuse rows of which none has a problem, or a `named` column. `shown` are the rows as read."""
    if unknown := named.keys() - set(ROLES):
        raise ColumnError(f"'{min(unknown)}' is not a role. The roles are: {', '.join(ROLES)}")
    has_any = any(named_cells(row, named) or _unnamed(row, {}).keys() & {"problem", "trace"} for row in rows)
    error = ColumnError if has_any else NoTracesError
    for name in filter(None, named.values()):
        if not any(name in named_cells(row, named) for row in rows):
            raise error(f"there is no column '{name}'. {list_columns(shown)}")
    if not named.get("problem") and not any("problem" in _unnamed(row, named) for row in rows):
        raise error(f"no column holds the problem: name it with {option('problem')}. {list_columns(shown)}")


def _unnamed(fields: Fields, named: Columns) -> dict[Role, list[str]]:
    if not named:
        return candidates(tuple(fields))
    return _not_taken(tuple(fields), tuple(named.items()))


@lru_cache(maxsize=256)
def _not_taken(names: tuple[str, ...], named: tuple[tuple[Role, str], ...]) -> dict[Role, list[str]]:
    taken = {plain_name(name) for _, name in named}
    found = candidates(tuple(name for name in names if plain_name(name) not in taken))
    return {role: columns for role, columns in found.items() if role not in dict(named)}


def _only_name(fields: Fields, role: Role, names: list[str]) -> str:
    if len(names) == 1:
        return names[0]
    filled = [name for name in names if not is_blank(fields[name])] or names[:1]
    if any(fields[name] != fields[filled[0]] for name in filled[1:]):
        choices = " or ".join(f"'{name}'" for name in filled)
        may_think = role == "trace" and any(plain_name(name).startswith("reasoning") for name in filled)
        raise ColumnError(
            f"the {role.replace('_', ' ')} could be in {choices}: choose with {option(role)}"
            + (", or name the model's thinking with --thinking-column. " if may_think else ". ")
            + list_columns([fields])
        )
    return filled[0]


def option(role: Role) -> str:
    """How to name a role's column, for an error message."""
    return f"--{role.replace('_', '-')}-column (in Python, columns={{'{role}': ...}})"


def list_columns(rows: Iterable[Fields]) -> str:
    """A sentence that lists the columns of some rows, for an error message."""
    names: dict[str, None] = {}
    for name, cell in (item for row in rows for item in row.items()):
        inner = [f"{name}.{key}" for key in cell] if isinstance(cell, Mapping) else []
        names |= dict.fromkeys(inner or [str(name)])
    more = ", ..." if len(names) > COLUMNS_LISTED else ""
    return "The columns are: " + ", ".join(list(names)[:COLUMNS_LISTED]) + more
