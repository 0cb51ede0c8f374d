"""Writes rows to a file that appears whole or not at all, and is never one of the inputs."""

import gzip
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TextIO, cast

from rafs.errors import OutputError
from rafs.files.formats import FORMATS, FileFormat, format_named
from rafs.files.formats.json_rows import JSON_LINES
from rafs.files.reader import STANDARD_STREAM
from rafs.files.rows import Fields

GZIP_LEVEL = 6


def write_rows(path: str | Path, rows: Iterable[Fields], *, inputs: Iterable[str | Path] = ()) -> None:
    """Write rows in the format that the suffix names. `-` is JSON Lines on standard output.

    The checks of `check_output` are made before the first row is asked for, so `rows` can be slow to make.
    """
    if str(path) == STANDARD_STREAM:
        check_output(path, inputs=inputs)
        with _failing_as("standard output"):
            JSON_LINES.write(rows, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        return
    format_ = _format_for(Path(path))
    with atomic_write(path, inputs=inputs) as stream:
        if Path(path).suffix.lower() != ".gz":
            format_.write(rows, stream)
            return
        # With no name and no time in the header, the same rows give the same bytes.
        with gzip.GzipFile("", "wb", GZIP_LEVEL, stream, mtime=0) as zipped:
            format_.write(rows, cast("IO[bytes]", zipped))


def check_output(path: str | Path, *, inputs: Iterable[str | Path] = ()) -> None:
    """Raise now the `OutputError` that `write_rows` would raise after the work is done."""
    if str(path) != STANDARD_STREAM:
        _format_for(Path(path))
        check_target(path, inputs=inputs)
    elif any(_is_same_file(source, sys.stdout) for source in inputs):
        raise OutputError("won't write to standard output, which is redirected to an input")


def check_target(path: str | Path, *, inputs: Iterable[str | Path]) -> None:
    """Refuse a place where no file can be put, and an input under any of its names or links."""
    path = Path(path)
    with _failing_as(path):
        if not path.resolve().parent.is_dir():
            raise OutputError(f"can't write {path}: there is no folder {path.resolve().parent}")
        if not path.exists():
            return
        if not path.is_file():
            raise OutputError(f"can't write {path}: it is a folder or a device, not a file")
        if any(_is_same_file(source, path) for source in inputs):
            raise OutputError(f"won't write over {path}, which is an input: name another output")


@contextmanager
def atomic_write(path: str | Path, *, inputs: Iterable[str | Path] = ()) -> Iterator[IO[bytes]]:
    """A stream for any kind of file, whose bytes replace `path` only once all of them are on disk."""
    inputs = list(inputs)
    check_target(path, inputs=inputs)
    target = Path(path).resolve()
    # A fixed name, so that the next run clears away what a killed one left.
    draft = target.with_name(f".{target.name}.draft")
    check_target(draft, inputs=inputs)
    with _failing_as(path):
        draft.unlink(missing_ok=True)
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _failing_as(path: str | Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # The reader has had enough, as `head` does, and needs no message.
        raise
    except OSError as error:
        raise OutputError(f"can't write {path}: {error.strerror or error}") from None


def _format_for(path: Path) -> FileFormat:
    format_ = format_named(path) if path.suffix else JSON_LINES
    if format_ is None:
        suffixes = ", ".join(sorted(each.suffixes[0] for each in FORMATS))
        raise OutputError(f"can't tell the format of {path}: end its name with one of {suffixes}")
    return format_


def _is_same_file(source: str | Path, output: Path | TextIO) -> bool:
    with suppress(OSError):  # An input that isn't there is for its reader to report.
        status = _status(sys.stdin if str(source) == STANDARD_STREAM else Path(source))
        return stat.S_ISREG(status.st_mode) and os.path.samestat(status, _status(output))
    return False


def _status(file: Path | TextIO) -> os.stat_result:
    return file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
