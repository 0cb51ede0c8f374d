"""Finds a row's columns by role: the patch, the gold, the model and so on."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rafs.errors import InputError
from rafs.files.cells import as_id, as_list, as_value
from rafs.files.columns import candidates, look_up
from rafs.files.rows import Fields, is_blank, plain_name
from rafs.reading import read_problem, trace_text

# For each role, names from the likeliest down. After them come those that `rafs score` knows.
_NAMES = {
    "id": "instance_id task_id problem_id question_id doc_id",
    "problem": "problem_statement statement",
    "gold": "gold_patch reference_patch canonical_solution gold_solution reference_solution",
    "samples": "solutions patches",
    "patch": "model_patch test_result.git_patch",
    "reply": "reply raw_output full_output",
    "model": "model_name_or_path",
    "group": "group",
    "temperature": "temperature",
    "deterministic": "deterministic",
    "latency": "latency latency_s wall_s duration seconds",
    "reasoning": "reasoning_content thinking thought reasoning_tokens hidden_reasoning_chars",
    "finish_reason": "",
}
# What else a solution in a list may call these. In a row, `system` is as likely to be a prompt.
_NAMES_IN_A_LIST = {"model": "system", "reply": "text content solution", "patch": "patch"}
_ROLES_IN_BATCH: dict[str, Any] = {"reply": "trace", "id": None}
_NO = ("0", "0.0", "false", "no")

KNOWN_NAMES = " ".join([*_NAMES.values(), "patch"]).split()


def check_roles(columns: Mapping[str, str]) -> None:
    """Refuse a role that no column can have."""
    if unknown := columns.keys() - _NAMES.keys():
        raise InputError(f"'{min(unknown)}' is not a role. The roles are: {', '.join(_NAMES)}")


class RowView:
    """One row, or one solution in a row's list, by role. `named` columns override the usual names."""

    def __init__(self, fields: Fields, named: Mapping[str, str], *, in_list: bool = False) -> None:
        self.fields = fields
        self.taken = set(map(plain_name, named.values()))
        self._named = named
        self._in_list = in_list

    def columns(self, role: str) -> list[str]:
        """The row's columns for a role, the likeliest first."""
        if role in self._named:
            return [name for name in [self._named[role]] if self.has(name)]
        usual = candidates(tuple(self.fields)).get(_ROLES_IN_BATCH.get(role, role), [])
        nested = _NAMES_IN_A_LIST.get(role, "").split() if self._in_list else []
        names = [*_NAMES[role].split(), *usual, *nested]
        if role == "reply":
            names.sort(key=lambda name: plain_name(name) == "reasoning")
        return [name for name in names if plain_name(name) not in self.taken and self.has(name)]

    def has(self, name: str) -> bool:
        return look_up(self.fields, name, self) is not self

    def holds_anywhere(self, name: str) -> bool:
        """Whether the row has the column, or a solution in its list has."""
        items = as_list(self.cell("samples"))
        listed = [item for item in items if isinstance(item, Mapping)] if isinstance(items, list) else []
        return self.has(name) or any(RowView(item, {}).has(name) for item in listed)

    def cell(self, role: str) -> Any:
        """The first value for a role that is not blank."""
        cells = (look_up(self.fields, name) for name in self.columns(role))
        return next((cell for cell in cells if not is_blank(cell)), None)

    def label(self, role: str) -> str | None:
        return label_of(self.cell(role))

    def statement(self) -> str | None:
        cell = as_list(self.cell("problem"))
        return None if cell is None else read_problem(cell).replace("\r\n", "\n").strip()

    def number(self, role: str) -> float | None:
        if (value := as_value(self.cell(role))) is None:
            return None
        with suppress(ValueError, TypeError):
            if 0 <= (number := float(value)) < math.inf:
                return number
        raise InputError(f"the {role} must be a plain number of 0 or more, not {value!r:.40}")

    def flag(self, role: str) -> bool | None:
        """Whether the cell holds anything but a no or a zero."""
        value = as_value(self.cell(role))
        return None if value is None else str(value).lower() not in _NO


def label_of(cell: Any) -> str | None:
    """A name, the same whether the file keeps it as text or as a number."""
    return None if (value := as_value(cell)) is None else str(as_id(value, otherwise=0))


def text_of(cell: Any) -> str | None:
    """The text of a solution, which may come as steps or as chat messages."""
    if is_blank(cell):
        return None
    cell = as_list(cell)
    return str(cell) if isinstance(cell, str | int | float) else trace_text(cell)
