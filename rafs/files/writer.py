"""Writes files atomically, and refuses to overwrite an input."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TextIO

from rafs.errors import OutputError
from rafs.files.compression import compressed
from rafs.files.formats import FORMATS, format_named
from rafs.files.formats.json_rows import JSON_LINES, write_lines
from rafs.files.reader import STANDARD_STREAM, describe
from rafs.files.rows import Fields
from rafs.files.urls import as_path, is_url

_Write = Callable[[Iterable[Fields], IO[bytes]], None]


def write_rows(path: str | Path, rows: Iterable[Fields], *, inputs: Iterable[str | Path] = ()) -> None:
    """Write rows to a file. An older file is replaced only once the new one is complete.

    Args:
        path: Its suffix chooses the format: `.jsonl`, `.json`, `.csv`, `.tsv` or `.parquet`, with `.gz`,
            `.zst`, `.bz2` or `.xz` after it to compress. `-` is JSON Lines on standard output.
        rows: Mappings from column name to value. `path` is checked before the first is asked for.
        inputs: Files that must not be overwritten.

    Raises:
        OutputError: If `path` can't be written, has an unknown suffix, or is one of `inputs`.

    Example:
        >>> write_rows("answers.csv", [{"id": 1, "answer": "42"}])
        >>> Path("answers.csv").read_text().split()
        ['id,answer', '1,42']
    """
    if str(path) == STANDARD_STREAM:
        check_output(path, inputs=inputs)
        with _as_output_error("standard output"):
            write_lines(rows, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        return
    write = _writer_for(Path(path))
    with atomic_write(path, inputs=inputs) as file, compressed(file, Path(path)) as stream:
        write(rows, stream)


def check_output(path: str | Path, *, inputs: Iterable[str | Path] = ()) -> None:
    """Raise now the `OutputError` that `write_rows` would raise after the work is done."""
    if str(path) != STANDARD_STREAM:
        _writer_for(Path(path))
        inputs = list(inputs)
        check_target(path, inputs=inputs)
        check_target(_draft_of(path), inputs=inputs)
    elif any(_is_same_file(source, sys.stdout) for source in inputs):
        raise OutputError("won't write to standard output, which is redirected to an input")


def check_target(path: str | Path, *, inputs: Iterable[str | Path]) -> None:
    """Raise `OutputError` if `path` can't be written, or is one of `inputs` under any name or link."""
    if is_url(path):
        raise OutputError(f"can't write {describe(path)}: name a file on this machine, and upload it after")
    path = Path(path)
    with _as_output_error(path):
        if not path.resolve().parent.is_dir():
            raise OutputError(f"can't write {path}: there is no folder {path.resolve().parent}")
        tempfile.TemporaryFile(dir=path.resolve().parent).close()  # Only trying shows every kind of refusal.
        if not path.exists():
            return
        if not path.is_file():
            raise OutputError(f"can't write {path}: it is a folder or a device, not a file")
        if any(_is_same_file(source, path) for source in inputs):
            raise OutputError(f"won't write over {path}, which is an input: name another output")


@contextmanager
def atomic_write(path: str | Path, *, inputs: Iterable[str | Path] = ()) -> Iterator[IO[bytes]]:
    """A binary stream to a temporary file, which replaces `path` if the block ends without an error."""
    inputs = list(inputs)
    check_target(path, inputs=inputs)
    target, temporary = Path(path).resolve(), _draft_of(path)
    check_target(temporary, inputs=inputs)
    with _as_output_error(path):
        temporary.unlink(missing_ok=True)
        try:
            with temporary.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, temporary)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def _as_output_error(path: str | Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # The reader closed the pipe, as `head` does. That needs no message.
        raise
    except OSError as error:
        raise OutputError(f"can't write {path}: {error.strerror or error}") from None


def _draft_of(path: str | Path) -> Path:
    """A fixed name, so that the next run clears away what a killed one left."""
    target = Path(path).resolve()
    return target.with_name(f".{target.name}.draft")


def _writer_for(path: Path) -> _Write:
    format_ = format_named(path) if path.suffix else JSON_LINES
    if format_ is None or format_.write is None:
        suffixes = ", ".join(sorted(each.suffixes[0] for each in FORMATS if each.write))
        fault = "can't write" if format_ else "can't tell"
        raise OutputError(f"{fault} the format of {path}: end its name with one of {suffixes}")
    return format_.write


def _is_same_file(source: str | Path, output: Path | TextIO) -> bool:
    if is_url(source := as_path(source)):
        return False
    with suppress(OSError):  # An input that isn't there is for its reader to report.
        status = _status(sys.stdin if str(source) == STANDARD_STREAM else source)
        return stat.S_ISREG(status.st_mode) and os.path.samestat(status, _status(output))
    return False


def _status(file: Path | TextIO) -> os.stat_result:
    return file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
