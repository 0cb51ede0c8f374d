"""Reads a filled-in sheet, and matches its rows with the results."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from rafs.errors import InputError
from rafs.files import Row, read_rows
from rafs.files.cells import as_id, as_value
from rafs.files.columns import look_up
from rafs.files.reader import describe
from rafs.files.rows import python_rows
from rafs.labelling.population import Member, Population

LabelsInput = str | Path | Iterable[Any]
"""A file, a DataFrame, a Dataset or a list of rows."""

_ABSENT = object()
UNSURE = "unsure"
"""Says that a trace was looked at and passed over, which a blank at the end of a sheet doesn't."""
_WORDS = {"flawed": True, "sound": False}


class Labels(NamedTuple):
    """What a sheet says."""

    flawed: dict[str, bool | None]
    """By key. `None` is a trace that was passed over."""
    judges: tuple[str, ...]
    """What the column `labelled_by` names."""


def read_labels(labels: LabelsInput, population: Population) -> Labels:
    """Read the labels of a population's members. Blank rows at the end were not reached, and are dropped."""
    if not isinstance(labels, str | Path):
        return _read(list(python_rows(labels)), population, "the labels, row")
    rows = list(read_rows(labels, names=("key", "id", "flawed")))
    return _read(rows, population, f"{describe(labels)}, line")


def _read(rows: list[Row], population: Population, place: str) -> Labels:
    known: defaultdict[tuple[str, str], list[Member]] = defaultdict(list)
    for member in population.everyone:
        known["key", member.key].append(member)
        known["id", member.id].append(member)
    yes_or_no = TypeAdapter(bool)
    has_column = any(look_up(row.fields, "flawed", _ABSENT) is not _ABSENT for row in rows)
    flawed: dict[str, bool | None] = {}
    reached = 0
    for row in rows:
        try:
            if row.error or not has_column:
                raise InputError(row.error or "there is no column 'flawed', for yes or no")
            key, label = _member(row, known).key, _label(row, yes_or_no)
            if {flawed.get(key), label} >= {True, False}:
                raise InputError("an earlier row gives this trace the opposite label")
        except InputError as error:
            raise InputError(f"{place} {row.line}: {error}") from None
        if flawed.get(key) is None:
            flawed[key] = label
        if as_value(look_up(row.fields, "flawed")) is not None:
            reached = len(flawed)
    judges = {as_value(look_up(row.fields, "labelled_by")) for row in rows} - {None}
    return Labels(dict(islice(flawed.items(), reached)), tuple(sorted(map(str, judges))))


def _member(row: Row, known: defaultdict[tuple[str, str], list[Member]]) -> Member:
    column = "id" if as_value(look_up(row.fields, "key")) is None else "key"
    if (cell := as_value(look_up(row.fields, column))) is None:
        raise InputError("the row has neither a key nor an id")
    found = known[column, name := str(as_id(cell, otherwise=0))]
    if not found:
        raise InputError(f"no result has the {column} {name!r:.80}. Are these labels of another run?")
    if len(found) > 1:
        raise InputError(f"{len(found)} results have the id {name!r:.80}: use the keys of `rafs sample`")
    return found[0]


def _label(row: Row, yes_or_no: TypeAdapter[bool]) -> bool | None:
    if (cell := as_value(look_up(row.fields, "flawed"))) is None or str(cell).casefold() == UNSURE:
        return None
    value: object = _WORDS.get(text := str(cell).casefold(), text)
    with suppress(ValueError):  # A column with blanks in it is saved as 1.0 and 0.0.
        value = float(text)
    try:
        return yes_or_no.validate_python(value)
    except ValidationError:
        raise InputError(f"'flawed' is {cell!r:.80}, which is not yes, no or {UNSURE}") from None
