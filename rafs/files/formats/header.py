"""Finds a table's header, which may stand under a title."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rafs.errors import InputError
from rafs.files.rows import plain_name

RECORDS_TO_SNIFF = 50
"""The header is looked for among this many records, so that data rows outnumber the lines of a title."""


def header_evidence(records: Sequence[Sequence[str]], known: frozenset[str]) -> list[tuple[int, int]]:
    """For each record, the evidence that it is the header. The first with the most is.

    Two or more known names settle it. Failing that, it is the first full record of the usual width.
    """
    widths = Counter(map(len, records))
    evidence = []
    for cells in records:
        names = len(known.intersection(map(plain_name, cells)))
        is_full = count_filled(cells) > max(1, len(cells) / 2)
        evidence.append((names if names > 1 else 0, widths[len(cells)] if is_full else 0))
    return evidence


def count_filled(cells: Iterable[str]) -> int:
    """How many cells hold more than white space."""
    return sum(1 for cell in cells if cell.strip())


def column_names(header: Iterable[str]) -> list[str]:
    """The names in a header. Raises `InputError` if one is used twice."""
    names = [cell.strip().strip('"') for cell in header]
    if twice := [name for name, count in Counter(filter(None, names)).items() if count > 1]:
        raise InputError(f"the header has more than one column named {twice[0]!r}: rename all but one")
    return names
