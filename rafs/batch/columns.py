"""Which column of a row holds the problem, which the trace, and so on."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, Literal

from rafs.batch.rows import Fields, is_blank, plain_name
from rafs.errors import InputError

Role = Literal["id", "problem", "trace", "samples", "gold", "reported_answer", "finish_reason", "model"]
Columns = Mapping[Role, str]

# For each role, names from the likeliest down. Names in one string rank equally: a row that fills two of
# them differently is ambiguous. `answer` is only ever gold, and `label` is often a step's index.
_RANKS: dict[Role, tuple[str, ...]] = {
    "id": ("id", "custom_id", "unique_id", "uid", "uuid", "idx"),
    "problem": ("problem question", "problem_text question_text query", "prompt input instruction"),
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
    "finish_reason": ("finish_reason",),
    "model": ("model", "generator", "model_name"),
}
_NAMES = {
    role: [frozenset(map(plain_name, rank.split())) for rank in ranks] for role, ranks in _RANKS.items()
}

ROLES: tuple[Role, ...] = tuple(_RANKS)
USUAL_NAMES = frozenset(name for ranks in _NAMES.values() for rank in ranks for name in rank)


class ColumnError(InputError):
    """A fault in the choice of columns. It is the whole file's, so it stops a run and is no error row."""


def option_for(role: Role) -> str:
    """How to name a column, for a message that may be read in a terminal or in Python."""
    return f"--{role.replace('_', '-')}-column (in Python, columns={{'{role}': ...}})"


def list_columns(names: Iterable[object]) -> str:
    return "The columns are: " + ", ".join(map(str, names))


@lru_cache(maxsize=256)
def candidates(names: tuple[str, ...]) -> dict[Role, list[str]]:
    """For each role that these columns can fill, the ones of the best rank."""
    found: dict[Role, list[str]] = {}
    for role, ranks in _NAMES.items():
        matches = ([name for name in names if plain_name(name) in rank] for rank in ranks)
        if best := next(filter(None, matches), None):
            found[role] = best
    return found


def look_up(fields: Fields, name: str) -> Any:
    """The cell of a column named in any letter case. `doc.question` reaches into a nested object."""
    if name in fields:
        return fields[name]
    for key, cell in fields.items():
        if plain_name(key) == plain_name(name):
            return cell
    parent, dot, child = name.partition(".")
    inner = look_up(fields, parent) if dot else None
    return look_up(inner, child) if isinstance(inner, Mapping) else None


def cells_by_role(fields: Fields, named: Columns) -> dict[Role, Any]:
    """A row's cells. A column that is `named` for one role is not found again for another."""
    taken = {plain_name(name) for name in named.values()}
    free = tuple(name for name in fields if plain_name(name) not in taken) if taken else tuple(fields)
    cells = {role: look_up(fields, name) for role, name in named.items()}
    for role, names in candidates(free).items():
        if role not in named:
            cells[role] = _only_cell(fields, role, names)
    return cells


def _only_cell(fields: Fields, role: Role, names: list[str]) -> Any:
    filled = [name for name in names if not is_blank(fields[name])] or names[:1]
    if any(fields[name] != fields[filled[0]] for name in filled[1:]):
        choices = " or ".join(f"'{name}'" for name in filled)
        raise ColumnError(
            f"the {role.replace('_', ' ')} could be in {choices}: choose with {option_for(role)}. "
            + list_columns(fields)
        )
    return fields[filled[0]]
