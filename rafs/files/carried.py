"""Carries the input's columns into a result row, and gets them back under their own names."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from rafs.files.cells import as_list
from rafs.files.columns import Role, candidates
from rafs.files.replies import is_chat
from rafs.files.rows import Fields
from rafs.result import Result

PREFIX = "input_"
SOURCE_COLUMNS = "source_columns"
"""The field that lists the input's own column names, in their order."""
SOURCE_FILE = "source_file"
SOURCE_PART = "source_part"

_SHARED = ("id", "problem", "trace", "gold", "model")
"""Fields of a result row that may equal the input's column of that name, which is then written once."""
_RESERVED = frozenset(
    {*Result.model_fields, *_SHARED, "line", "error", SOURCE_COLUMNS, SOURCE_FILE, SOURCE_PART}
)


@lru_cache(maxsize=4096)
def carried_name(name: str) -> str:
    """The name of an input's column in a result row.

    A name that results use gets `input_` in front. So does one that already looks renamed, such as
    `input_score`, so that two columns never get the same name.

    Args:
        name: The column's name in the input.

    Returns:
        Its name beside the result's fields.

    Example:
        >>> carried_name("level"), carried_name("answer")
        ('level', 'input_answer')
    """
    root = name.partition(".")[0]
    while root not in _RESERVED and root.startswith(PREFIX):
        root = root.removeprefix(PREFIX)
    return PREFIX + name if root in _RESERVED else name


def carry(columns: Fields, written: Fields) -> dict[str, Any]:
    """The input's `columns` as fields of a result row. One that is `written` there already isn't repeated."""
    fields = {
        carried_name(str(name)): cell
        for name, cell in columns.items()
        if name not in _SHARED or name not in written or written[name] != cell
    }
    return fields | {SOURCE_COLUMNS: list(map(str, columns))}


def share_of(columns: Fields, count: int, names: Mapping[Role, str]) -> list[Fields]:
    """The columns of a row with `count` replies, for each of them.

    A list with as many items gives each reply its own, unless it is a chat or belongs to the problem.
    `names` gives the column of each role.
    """
    lists = {
        name: items
        for name, cell in columns.items()
        if isinstance(items := as_list(cell), list)
        and len(items) == count
        and (name == names.get("trace") or (count > 1 and not _is_whole(name, items, names)))
    }
    return [{**columns, **{name: items[index] for name, items in lists.items()}} for index in range(count)]


def _is_whole(name: str, items: list[Any], names: Mapping[Role, str]) -> bool:
    roles = {*candidates((name,)), *(role for role, column in names.items() if column == name)}
    return is_chat(items) or not roles.isdisjoint(("problem", "passage", "options", "gold"))


def restore(row: Fields) -> dict[str, Any]:
    """The input's columns, under their own names, from a result row."""
    shared = {name: row.get(name) for name in _SHARED}
    return {name: row.get(carried_name(name), shared.get(name)) for name in row.get(SOURCE_COLUMNS, ())}
