"""Compressed files. Reading goes by a file's first bytes, and writing by its suffix."""

import bz2
import gzip
import lzma
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

GZIP_LEVEL = 6
"""The gzip program's default. Python's own, 9, is slower for little gain."""
MAGIC_BYTES = 10
"""The length of the longest signature, that of bzip2."""
DAMAGED = (OSError, EOFError, zlib.error, lzma.LZMAError)
"""What reading a damaged or cut file raises."""

Opener = Callable[[IO[bytes]], AbstractContextManager[Any]]


class _Codec(NamedTuple):
    magic: bytes
    read: Opener
    write: Opener


@contextmanager
def _read_zstd(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """Arrow's stream can't go back, as the formats need to, so its bytes are copied to disk."""
    import pyarrow as pa

    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(pa.CompressedInputStream(stream, "zstd"), copy)
        copy.seek(0)
        yield copy


@contextmanager
def _write_zstd(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """Arrow closes the file that it writes to, so it gets a second handle."""
    import pyarrow as pa

    with open(stream.fileno(), "wb", closefd=False) as raw, pa.CompressedOutputStream(raw, "zstd") as packed:
        yield packed


_CODECS = {
    ".gz": _Codec(
        rb"\x1f\x8b",
        lambda stream: gzip.GzipFile(fileobj=stream, mode="rb"),
        # With no name and no time in the header, the same rows give the same bytes.
        lambda stream: gzip.GzipFile("", "wb", GZIP_LEVEL, stream, mtime=0),
    ),
    ".bz2": _Codec(rb"BZh[1-9](1AY&SY|\x17rE8P)", bz2.BZ2File, partial(bz2.BZ2File, mode="wb")),
    ".xz": _Codec(rb"\xfd7zXZ\x00", lzma.LZMAFile, partial(lzma.LZMAFile, mode="wb")),
    # The second signature is a skippable frame, with which `pzstd` starts a file.
    ".zst": _Codec(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", _read_zstd, _write_zstd),
}
_CODECS[".zstd"] = _CODECS[".zst"]


def uncompressed_name(path: Path) -> str:
    """A file's name without a suffix such as `.gz`."""
    return path.stem if path.suffix.lower() in _CODECS else path.name


def decompressed(stream: IO[bytes]) -> AbstractContextManager[IO[bytes]]:
    """The content of a stream, compressed or not. Both streams can seek."""
    head = stream.read(MAGIC_BYTES)
    stream.seek(0)
    codec = next((codec for codec in _CODECS.values() if re.match(codec.magic, head)), None)
    return codec.read(stream) if codec else nullcontext(stream)


def compressed(stream: IO[bytes], path: Path) -> AbstractContextManager[IO[bytes]]:
    """A stream that writes to `stream` with the compression that the suffix of `path` names, if any."""
    codec = _CODECS.get(path.suffix.lower())
    return codec.write(stream) if codec else nullcontext(stream)
