"""Reads the rows of any supported file, one at a time."""

import gzip
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, cast

from rafs.errors import InputError
from rafs.files.columns import USUAL_NAMES
from rafs.files.formats import FORMATS, Source, format_named
from rafs.files.rows import Row, is_blank, plain_name

STANDARD_STREAM = "-"
_GZIP_MAGIC = b"\x1f\x8b"


def read_rows(path: str | Path, *, names: Iterable[str] = (), encoding: str | None = None) -> Iterator[Row]:
    """Read the rows of a JSON Lines, JSON, CSV, TSV or Parquet file, gzipped or not.

    Args:
        path: The file, or `-` for standard input.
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
    known = USUAL_NAMES.union(map(plain_name, names))
    try:
        _check_encoding(encoding)
        with ExitStack() as stack:
            source = Source(_open(path, stack), encoding, known)
            format_ = format_named(Path(path)) or next(each for each in FORMATS if each.recognises(source))
            for row in format_.read(source):
                if row.error or not all(map(is_blank, row.fields.values())):
                    yield row
    except (InputError, OSError, EOFError, UnicodeError, zlib.error) as error:
        raise InputError(f"{describe(path)}: {getattr(error, 'strerror', None) or error}") from None


def describe(path: str | Path) -> str:
    """The name of an input in a message: its path, or `standard input`."""
    return "standard input" if str(path) == STANDARD_STREAM else str(path)


def _check_encoding(encoding: str | None) -> None:
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise InputError(f"there is no encoding named '{encoding}'") from None


def _open(path: str | Path, stack: ExitStack) -> IO[bytes]:
    """The unzipped bytes. A pipe is copied to disk, since formats look ahead and then go back."""
    is_stdin = str(path) == STANDARD_STREAM
    stream: IO[bytes] = sys.stdin.buffer if is_stdin else stack.enter_context(Path(path).open("rb"))  # noqa: SIM115
    if is_stdin or not stream.seekable():
        pipe, stream = stream, stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(pipe, stream)
        stream.seek(0)
    is_zipped = stream.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC
    stream.seek(0)
    if is_zipped:
        return cast("IO[bytes]", stack.enter_context(gzip.GzipFile(fileobj=stream, mode="rb")))
    return stream
