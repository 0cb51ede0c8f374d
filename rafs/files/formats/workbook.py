"""Excel and OpenDocument workbooks. Formulas are never run: a cell gives the value that was saved."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from rafs.errors import InputError
from rafs.files.formats.base import FileFormat, Source
from rafs.files.formats.header import RECORDS_TO_SNIFF, column_names, count_filled, header_evidence
from rafs.files.rows import Row

CELL_LIMIT = 32_767
"""The most characters in a cell of Excel. Programs that write workbooks cut longer text to this length."""
_ZIP_MAGIC = b"PK\x03\x04"
_XLS_MAGIC = b"\xd0\xcf\x11\xe0"


class _Table(NamedTuple):
    sheet: str
    known_names: int
    header_line: int
    records: Sequence[Sequence[Any]]


def _read(source: Source) -> Iterator[Row]:
    """Read each sheet whose header has known names, or else the first. Hidden sheets are left out."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(source.stream)
        sheets = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except CalamineError as error:
        raise InputError(f"not a readable workbook: {error}") from None
    tables = [table for name, records in sheets.items() if (table := _table(name, records, source.names))]
    tables = [table for table in tables if table.known_names] or tables[:1]
    for table in tables:
        yield from _rows(table, part=table.sheet if len(tables) > 1 else "")


def _table(sheet: str, records: Sequence[Sequence[Any]], known: frozenset[str]) -> _Table | None:
    texts = ((line, list(map(str, cells))) for line, cells in enumerate(records, 1))
    early = dict(islice(((line, cells) for line, cells in texts if count_filled(cells)), RECORDS_TO_SNIFF))
    if not early:
        return None
    evidence = dict(zip(early, header_evidence(list(early.values()), known), strict=True))
    line = max(evidence, key=evidence.__getitem__)
    return _Table(sheet, evidence[line][0], line, records)


def _rows(table: _Table, *, part: str) -> Iterator[Row]:
    header = table.records[table.header_line - 1]
    names = column_names(str(_value(cell)) for cell in header)
    for line, cells in enumerate(table.records[table.header_line :], table.header_line + 1):
        if any(isinstance(cell, str) and len(cell) == CELL_LIMIT for cell in cells):
            yield Row(line, error=f"a cell was cut at Excel's limit of {CELL_LIMIT:,} characters", part=part)
        elif cells != header:
            yield Row(
                line, {name: _value(cell) for name, cell in zip(names, cells, strict=True) if name}, part=part
            )


def _value(cell: Any) -> Any:
    """A workbook keeps every number as a float."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


FORMATS = (
    FileFormat(
        (".xlsx", ".xlsm", ".xls", ".ods"),
        lambda source: source.head().startswith((_ZIP_MAGIC, _XLS_MAGIC)),
        _read,
    ),
)
