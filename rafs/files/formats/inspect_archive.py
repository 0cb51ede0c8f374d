"""Inspect's `.eval` logs: a zip archive with a JSON file for each sample."""

import copy
import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress

from rafs.errors import InputError
from rafs.files.compression import decompressed
from rafs.files.formats.base import FileFormat, Source
from rafs.files.rows import Row, as_row, natural_order

_ZSTANDARD = 93
"""The zip format's number for the compression that Inspect uses."""


def _recognises(source: Source) -> bool:
    with suppress(zipfile.BadZipFile):
        if source.head().startswith(b"PK"):
            return not {"header.json", "_journal/start.json"}.isdisjoint(
                zipfile.ZipFile(source.stream).namelist()
            )
    return False


def _read(source: Source) -> Iterator[Row]:
    try:
        with zipfile.ZipFile(source.stream) as archive:
            # A sample that was run again is there twice, and its name gives the later one.
            names = {
                name for name in archive.namelist() if name.startswith("samples/") and name.endswith(".json")
            }
            for number, name in enumerate(sorted(names, key=natural_order), 1):
                yield as_row(number, json.loads(_content(archive, archive.getinfo(name))))
    except (zipfile.BadZipFile, ValueError, RuntimeError) as error:
        raise InputError(f"not a readable Inspect log: {error}") from None


def _content(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Before Python 3.14 `zipfile` lacks Zstandard, so such a member is fetched as it is stored."""
    if member.compress_type != _ZSTANDARD:
        return archive.read(member)
    stored = copy.copy(member)
    stored.compress_type, stored.file_size = zipfile.ZIP_STORED, member.compress_size
    del stored.CRC
    with decompressed(io.BytesIO(archive.read(stored))) as stream:
        content = stream.read()
    if zlib.crc32(content) != member.CRC:
        raise zipfile.BadZipFile(f"{member.filename!r} is damaged")
    return content


FORMATS = (FileFormat((".eval",), _recognises, _read),)
