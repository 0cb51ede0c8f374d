"""Reads the rows of any supported file, one at a time."""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import IO

from rafs.errors import InputError
from rafs.files.columns import USUAL_NAMES
from rafs.files.compression import DAMAGED, decompressed
from rafs.files.formats import FORMATS, Source, format_named
from rafs.files.rows import Row, as_row, is_blank, is_result, plain_name
from rafs.files.urls import as_path, download, is_url, without_secrets
from rafs.result.wording import printable

STANDARD_STREAM = "-"
# A file that is one object, with its rows under one of these keys.
WRAPPER_KEYS = ("data", "rows", "records", "results", "examples", "items")


def read_rows(path: str | Path, *, names: Iterable[str] = (), encoding: str | None = None) -> Iterator[Row]:
    """Read the rows of a JSON Lines, JSON, CSV, TSV, Parquet or Arrow file or a workbook, compressed or not.

    Args:
        path: The file, its URL, or `-` for standard input.
        names: Column names that you expect. They help to find a table's header under a title.
        encoding: The text's encoding, if it is not Unicode.

    Yields:
        A `Row` for each record that is not empty. One that can't be read has its `error` set.

    Raises:
        InputError: If the file as a whole can't be read.

    Example:
        >>> row = next(read_rows("examples/traces.jsonl"))
        >>> row.line, row.fields["id"]
        (1, 'rolls')
    """
    records = read_records(path, names=names, encoding=encoding)
    first = list(islice(records, 2))
    yield from filter(_is_filled, _unwrapped(first[0])) if len(first) == 1 else chain(first, records)


def read_records(
    path: str | Path, *, names: Iterable[str] = (), encoding: str | None = None
) -> Iterator[Row]:
    """`read_rows`, except that an object that wraps the rows is left whole."""
    known = USUAL_NAMES.union(map(plain_name, names))
    local = as_path(path)
    with ExitStack() as stack:
        if is_url(url := local):
            download(url, local := Path(stack.enter_context(tempfile.TemporaryDirectory()), "input"))
        try:
            _check_encoding(encoding)
            source = Source(_open(local, stack), encoding, known)
            format_ = format_named(path) or next(each for each in FORMATS if each.recognises(source))
            yield from filter(_is_filled, format_.read(source))
        except (InputError, UnicodeError, *DAMAGED) as error:
            raise InputError(f"{describe(path)}: {getattr(error, 'strerror', None) or error}") from None


def describe(path: str | Path) -> str:
    """The name of an input in a message: its path, or `standard input`."""
    return "standard input" if str(path) == STANDARD_STREAM else printable(without_secrets(path))


def _is_filled(row: Row) -> bool:
    return bool(row.error) or not all(map(is_blank, row.fields.values()))


def _unwrapped(only: Row) -> list[Row]:
    for key in () if is_result(only.fields) else WRAPPER_KEYS:
        records = only.fields.get(key)
        if isinstance(records, list) and records and isinstance(records[0], dict):
            return [as_row(number, record) for number, record in enumerate(records, 1)]
    return [only]


def _check_encoding(encoding: str | None) -> None:
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise InputError(f"there is no encoding named '{encoding}'") from None


def _open(path: Path, stack: ExitStack) -> IO[bytes]:
    """The unzipped bytes. A pipe is copied to disk, since formats look ahead and then go back."""
    is_stdin = str(path) == STANDARD_STREAM
    stream: IO[bytes] = sys.stdin.buffer if is_stdin else stack.enter_context(path.open("rb"))
    if is_stdin or not stream.seekable():
        pipe, stream = stream, stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(pipe, stream)
        stream.seek(0)
    return stack.enter_context(decompressed(stream))
