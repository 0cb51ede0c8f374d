"""Splits results into groups by the value of a column."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

from rafs.errors import InputError
from rafs.files.carried import SOURCE_COLUMNS, carried_name
from rafs.files.columns import look_up
from rafs.files.rows import Fields, is_blank, natural_order
from rafs.result import Result
from rafs.result.wording import printable

MODEL = "model"
NO_VALUE = "(none)"
"""The group of the rows whose cell is blank."""
_ABSENT = object()
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?")

By = str | Iterable[str] | None
"""One column's name, or several."""
Item = TypeVar("Item")


class Breakdown:
    """Names the groups of each row in turn.

    Args:
        by: The columns. The input's own are tried before the result's fields, and a dot reaches into a
            nested object.
        models: Whether to add `model`, which `arrange` leaves out again if there is only one.
    """

    def __init__(self, by: By = None, *, models: bool = True) -> None:
        self._asked = [by] if isinstance(by, str) else list(by or ())
        self.columns = list(dict.fromkeys([MODEL] * models + self._asked))
        self._missing = set(self._asked)
        self._seen: Fields | None = None

    def groups(self, row: Fields) -> dict[str, str]:
        """The row's group in each column."""
        self._seen = self._seen or row
        groups = {}
        for column in self.columns:
            cell = row.get(MODEL, _ABSENT) if column == MODEL else _cell(row, column)
            if cell is not _ABSENT:
                self._missing.discard(column)
            groups[column] = _name(cell)
        return groups

    def check(self) -> None:
        """Raise `InputError` if no row so far had one of the columns that were asked for."""
        if self._missing and self._seen:
            own = [name for name in self._seen if name not in (*Result.model_fields, SOURCE_COLUMNS)]
            raise InputError(
                printable(
                    f"the results have no column '{min(self._missing)}'. "
                    f"Beside the fields of a result, they have: {', '.join(own)}"
                )
            )

    def arrange(self, items: Mapping[tuple[str, str], Item]) -> dict[str, dict[str, Item]]:
        """Nest items that are keyed by column and group, with `level 2` before `level 10`."""
        self.check()
        nested: dict[str, dict[str, Item]] = {column: {} for column in self.columns}
        for column, group in sorted(items, key=lambda key: _order(key[1])):
            nested[column][group] = items[column, group]
        return {column: own for column, own in nested.items() if column in self._asked or len(own) > 1}


def _cell(row: Fields, column: str) -> object:
    names = (carried_name(column), column)
    for name in names:
        if name in row:
            return row[name]
    return next((cell for name in names if (cell := look_up(row, name, _ABSENT)) is not _ABSENT), _ABSENT)


def _name(cell: object) -> str:
    """Text, so that a group is the same whether the file holds `3`, `3.0` or `"3"`."""
    if cell is _ABSENT or is_blank(cell):
        return NO_VALUE
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def _order(group: str) -> tuple[bool, float, list[str | int]]:
    """Numbers come first and by value, so that -1 is before 0 and 0.25 before 0.5."""
    value = float(group) if _NUMBER.fullmatch(group) else math.inf
    return group == NO_VALUE, value, natural_order(group.casefold())
