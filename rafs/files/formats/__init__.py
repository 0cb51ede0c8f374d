"""File formats. To add one, write a module that defines `FORMATS`, and name it in `_MODULES`."""

import importlib
from pathlib import Path

from rafs.files.compression import uncompressed_name
from rafs.files.formats.base import FileFormat, Source
from rafs.files.urls import without_secrets

# A file with no known suffix goes to the first format that recognises it, and tables take any text.
_MODULES = ("parquet", "arrow", "inspect_archive", "workbook", "json_rows", "delimited")

FORMATS: tuple[FileFormat, ...] = tuple(
    format_ for name in _MODULES for format_ in importlib.import_module(f"{__name__}.{name}").FORMATS
)


def format_named(path: str | Path) -> FileFormat | None:
    """The format that a file's suffix names, with or without one such as `.gz` after it."""
    name = uncompressed_name(Path(without_secrets(path))).lower()
    return next((format_ for format_ in FORMATS if name.endswith(format_.suffixes)), None)


__all__ = ["FORMATS", "FileFormat", "Source", "format_named"]
