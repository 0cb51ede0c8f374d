"""Parquet, a few rows at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

from rafs.errors import InputError
from rafs.files.formats.arrow import BATCH_ROWS, batch_rows
from rafs.files.formats.base import FileFormat, Source
from rafs.files.formats.flat import flat_table
from rafs.files.rows import Fields, Row

BUFFER_BYTES = 1 << 20
"""Parquet's default page size, so that a read fetches about one page."""

# The narrowest Arrow type that holds every cell of a column. Any other column is text.
_ARROW_TYPES: dict[frozenset[type], str] = {
    frozenset({bool}): "bool",
    frozenset({int}): "int64",
    frozenset({float}): "float64",
    frozenset({int, float}): "float64",
}


def _read(source: Source) -> Iterator[Row]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        # Without a buffer, a whole row group is read at once, and pandas writes a million rows as one.
        file = pq.ParquetFile(source.stream, buffer_size=BUFFER_BYTES, pre_buffer=False)
        yield from batch_rows(file.iter_batches(BATCH_ROWS, use_threads=False))
    except pa.ArrowException as error:
        raise InputError(f"not a readable Parquet file: {error}") from None


def _write(rows: Iterable[Fields], stream: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with flat_table(rows) as table:
        types = {name: _ARROW_TYPES.get(frozenset(seen), "string") for name, seen in table.columns.items()}
        schema = pa.schema((_cell(name, "string"), kind) for name, kind in types.items())
        remaining = iter(table.rows)
        with pq.ParquetWriter(stream, schema) as writer:
            while some := list(islice(remaining, BATCH_ROWS)):
                columns = [[_cell(row.get(name), kind) for row in some] for name, kind in types.items()]
                writer.write_table(pa.table(columns, schema=schema))


def _cell(value: Any, kind: str) -> Any:
    if value is None or kind in ("bool", "int64"):
        return value
    return float(value) if kind == "float64" else str(value).encode(errors="backslashreplace")


FORMATS = (FileFormat((".parquet", ".pq"), lambda source: source.head().startswith(b"PAR1"), _read, _write),)
