"""Turns the paths, folders, globs and URLs that a user names into a list of files."""

import glob
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rafs.errors import InputError
from rafs.files.compression import uncompressed_name
from rafs.files.formats import format_named
from rafs.files.layouts.lm_eval import sample_logs
from rafs.files.reader import STANDARD_STREAM, describe
from rafs.files.rows import natural_order
from rafs.files.urls import as_input_error, as_path, is_url, is_web, matches, without_secrets

Paths = str | Path | Iterable[str | Path]

# A bare number at the end of a name is no sign of a shard: `llama-2` and `llama-3` are two models.
_SHARD_NUMBER = re.compile(
    r"\d{1,9}[-_]of[-_]\d+.*|^0\d*(?=\.)"
    r"|(?<![a-z])(?:shard|part|chunk|rank|batch|split|seed|data|train|test)[-_.]?\d+(?![a-z\d])",
    re.IGNORECASE,
)


class InputFile(NamedTuple):
    """A file to read."""

    path: Path
    is_named: bool
    """Whether the user named this very file. One that a folder or a glob gave may hold something else."""

    @property
    def run(self) -> str:
        """The same for shards of one file, such as `train-00000-of-00002` and `train-00001-of-00002`."""
        path = Path(without_secrets(self.path))
        folder = path.parent if is_url(self.path) else path.parent.resolve()
        query = str(self.path).partition("?")[2] if is_web(self.path) else ""  # It may name the file.
        return str(folder / _SHARD_NUMBER.sub("*", uncompressed_name(path))) + query


def list_files(paths: Paths) -> list[InputFile]:
    """List the files that some paths stand for, each once.

    Args:
        paths: One or more files, folders or globs, here or at a URL. A folder gives every file of a known
            format under it, or the data of a data set that `save_to_disk` wrote there.

    Returns:
        The files in the order of `paths`. Those of a folder or a glob are sorted, with 2 before 10.

    Raises:
        InputError: If a folder or a glob gives no file, or one of several files is missing.

    Example:
        >>> [file.path.name for file in list_files("examples/tra*.jsonl")]
        ['traces.jsonl']
    """
    named = path_list(paths)
    if not named:
        raise InputError("no input file is named")
    files: dict[str, InputFile] = {}
    for path in named:
        try:
            with as_input_error(path):
                found = list(_expand(path))
                logs = [[] if is_web(path) else sample_logs(file.path) for file in found]
        except OSError as error:
            raise InputError(f"{describe(error.filename or path)}: {error.strerror}") from None
        if not found:
            raise InputError(f"{describe(path)} gives no file of a known format")
        for file, beside in zip(found, logs, strict=True):
            for each in beside or [file.path]:
                files.setdefault(identity(each), InputFile(each, file.is_named))
    return list(files.values())


def path_list(paths: Paths) -> list[Path]:
    """One path or URL, or several, as a list of paths."""
    return (
        [as_path(paths)]
        if isinstance(paths, str) or not isinstance(paths, Iterable)
        else [*map(as_path, paths)]
    )


def identity(path: str | Path) -> str:
    """The same for every name of one file."""
    return str(path) if is_url(path) else os.path.realpath(path)


def _expand(path: Path) -> Iterator[InputFile]:
    if str(path) == STANDARD_STREAM or is_web(path):
        yield InputFile(path, is_named=True)
    elif path.is_dir():
        yield from (InputFile(file, is_named=False) for file in _files_under(path))
    elif path.exists() or glob.escape(str(path)) == str(path):
        path.stat()  # A missing file is reported before any is read.
        yield InputFile(path, is_named=True)
    else:
        for match in sorted(_matches(path), key=lambda match: natural_order(str(match))):
            files = _files_under(match) if match.is_dir() else [] if match.suffix == ".partial" else [match]
            yield from (InputFile(file, is_named=False) for file in files)


def _matches(pattern: Path) -> list[Path]:
    if is_url(pattern):
        return matches(pattern)
    return list(map(Path, glob.glob(str(pattern.expanduser()), recursive=True)))  # noqa: PTH207


def _files_under(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """`above` holds the folders on the way here, so that a link back to one of them ends the search."""
    if shards := _saved_dataset(folder):
        yield from shards
    elif (real := folder.resolve()) not in above:
        for path in sorted(folder.iterdir(), key=lambda path: natural_order(path.name)):
            if path.name.startswith((".", "~$")):  # Hidden files, and Excel's locks.
                continue
            if path.is_dir():
                yield from _files_under(path, above | {real})
            elif format_named(path) and path.name != "dataset_dict.json":
                yield path


def _saved_dataset(folder: Path) -> list[Path]:
    """The shards that `save_to_disk` lists. Other Arrow files beside them are caches of the same rows."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        state = json.loads((folder / "state.json").read_bytes())
        return [folder / Path(file["filename"]).name for file in state["_data_files"]]
    return []
