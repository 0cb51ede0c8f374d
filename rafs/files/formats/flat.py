"""Nested rows as a table: an object's fields become columns such as `components.validity`, a list is JSON."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from rafs.files.json_text import to_json
from rafs.files.rows import Fields
from rafs.files.spool import Spool

MAX_INTEGER_BITS = 63
"""A longer one, such as a hash that serves as an id, fits no column of numbers."""


class Table(NamedTuple):
    columns: dict[str, set[type]]
    """Every column of any row, with the types of the cells that it fills."""
    rows: Iterable[Fields]


@contextmanager
def flat_table(rows: Iterable[Fields]) -> Iterator[Table]:
    """The last row may bring a new column, so the rows wait on disk until the header is known."""
    shapes: dict[tuple[str, ...], None] = {}
    types: dict[str, set[type]] = {}
    with Spool[Fields]() as spool:
        for row in rows:
            cells = dict(_cells(row))
            spool.append(cells)
            shapes[tuple(cells)] = None
            for name, cell in cells.items():
                types.setdefault(name, set()).add(type(cell))
        # The fullest rows set the order, so that a file looks the same when its first row is an error.
        names = (name for shape in sorted(shapes, key=len, reverse=True) for name in shape)
        yield Table({name: types[name] - {type(None)} for name in names}, spool)


def _cells(fields: Fields, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in fields.items():
        if isinstance(value, Mapping):
            yield from _cells(value, f"{prefix}{name}.")
        else:
            is_huge = isinstance(value, int) and value.bit_length() > MAX_INTEGER_BITS
            yield f"{prefix}{name}", to_json(value) if is_huge or isinstance(value, list | tuple) else value
