"""CSV and TSV, as spreadsheets save them and as spreadsheets can safely open them."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import IO, NamedTuple

from rafs.errors import InputError
from rafs.files.formats.base import NOT_TEXT, FileFormat, Source, has_undecoded_bytes
from rafs.files.formats.decimal_commas import decimal_comma_columns, with_decimal_points
from rafs.files.formats.flat import flat_table
from rafs.files.formats.header import RECORDS_TO_SNIFF, column_names, count_filled, header_evidence
from rafs.files.rows import Fields, Row

DELIMITERS = ",\t;|"
HEAD_CHARACTERS = 1 << 18
"""Read to find the header. It holds `RECORDS_TO_SNIFF` rows of 5,000 characters each."""
MAX_CELL_CHARACTERS = 2**31 - 1
"""The largest limit that `csv` takes on every platform: it is a C long, which has 32 bits on Windows."""

# Apostrophes are part of the pattern so that adding one can always be undone.
_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


class _Header(NamedTuple):
    evidence: tuple[int, int]
    delimiter: str
    last_line: int
    cells: list[str]


def _read(source: Source) -> Iterator[Row]:
    csv.field_size_limit(MAX_CELL_CHARACTERS)  # The module's own limit is shorter than a long trace.
    with source.text() as text:
        head = text.read(HEAD_CHARACTERS)
    if "\0" in head.partition("\n")[0]:
        raise InputError("this is not text, Parquet, Arrow or a workbook")
    headers = (header for delimiter in DELIMITERS for header in _headers(head, delimiter, source.names))
    header = max(headers, key=lambda header: header.evidence, default=None)
    if header is None:
        return

    def rows() -> Iterator[Row]:
        with source.text() as text:
            yield from _rows(islice(text, header.last_line, None), header)

    # Spreadsheets turn to semicolons where the comma is the decimal mark.
    numeric = decimal_comma_columns(rows()) if header.delimiter == ";" else set()
    yield from (with_decimal_points(row, numeric) for row in rows()) if numeric else rows()


def _headers(head: str, delimiter: str, known: frozenset[str]) -> Iterator[_Header]:
    """Each early record, with the evidence that it is the header."""
    reader = csv.reader(io.StringIO(head), delimiter=delimiter)
    records = [(reader.line_num, cells) for cells in islice(filter(count_filled, reader), RECORDS_TO_SNIFF)]
    evidence = header_evidence([cells for _, cells in records], known)
    for (last_line, cells), weight in zip(records, evidence, strict=True):
        yield _Header(weight, delimiter, last_line, cells)


def _rows(lines: Iterable[str], header: _Header) -> Iterator[Row]:
    names = column_names(header.cells)
    is_spaced = len(names) > 1 and all(cell.startswith(" ") for cell in header.cells[1:])
    # Strict, since a quote that never closes would otherwise swallow the next rows without a word.
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=is_spaced, strict=True)
    with suppress(StopIteration):
        while True:
            line = header.last_line + reader.line_num + 1
            try:
                cells = next(reader)
            except csv.Error as error:
                end = header.last_line + reader.line_num
                yield Row(line, error=f"a quotation mark is out of place in lines {line} to {end}: {error}")
                continue
            if count_filled(cells) and cells not in (header.cells, names):
                yield _row(line, names, cells)


def _row(line: int, names: list[str], cells: list[str]) -> Row:
    if any(map(has_undecoded_bytes, cells)):
        return Row(line, error=NOT_TEXT)
    if count_filled(cells[len(names) :]):
        return Row(line, error=f"{len(cells)} cells under {len(names)} columns: a cell needs quotation marks")
    return Row(line, {name: cell for name, cell in zip(names, cells, strict=False) if name})


def _write(rows: Iterable[Fields], stream: IO[bytes], *, delimiter: str) -> None:
    writer = csv.writer(codecs.getwriter("utf-8")(stream, "backslashreplace"), delimiter=delimiter)
    with flat_table(rows) as table:
        writer.writerow(map(_escape_cell, table.columns))
        writer.writerows([_escape_cell(row.get(name)) for name in table.columns] for row in table.rows)


def _escape_cell(cell: object) -> object:
    """An apostrophe in front keeps a spreadsheet from running a cell. A plain `-5` is no formula."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def _unescape_cell(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


FORMATS = tuple(
    FileFormat((suffix,), lambda _: True, _read, partial(_write, delimiter=delimiter), _unescape_cell)
    for suffix, delimiter in ((".csv", ","), (".tsv", "\t"))
)
