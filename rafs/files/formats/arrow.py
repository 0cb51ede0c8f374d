"""Arrow streams, as `datasets` saves them, and Arrow or Feather files."""

from collections.abc import Iterable, Iterator
from typing import Any

from rafs.errors import InputError
from rafs.files.formats.base import FileFormat, Source
from rafs.files.rows import Row

BATCH_ROWS = 1000
"""Rows held as Python objects at once, and in each row group that is written. A row holds a whole trace."""

_FILE_MAGIC = b"ARROW1"
_STREAM_MAGIC = b"\xff\xff\xff\xff"


def batch_rows(batches: Iterable[Any]) -> Iterator[Row]:
    """The rows of Arrow record batches, numbered from 1."""
    slices = (batch.slice(at, BATCH_ROWS) for batch in batches for at in range(0, len(batch), BATCH_ROWS))
    for number, record in enumerate((record for some in slices for record in some.to_pylist()), 1):
        yield Row(number, record)


def _read(source: Source) -> Iterator[Row]:
    import pyarrow as pa

    try:
        if source.head().startswith(_FILE_MAGIC):
            file = pa.ipc.open_file(source.stream)
            yield from batch_rows(map(file.get_batch, range(file.num_record_batches)))
        else:
            yield from batch_rows(pa.ipc.open_stream(source.stream))
    except pa.ArrowException as error:
        raise InputError(f"not a readable Arrow file: {error}") from None


FORMATS = (
    FileFormat(
        (".arrow", ".feather"), lambda source: source.head().startswith((_FILE_MAGIC, _STREAM_MAGIC)), _read
    ),
)
