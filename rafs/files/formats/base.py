"""`FileFormat`, which each format defines, and `Source`, the open file that it reads."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, TextIO

from rafs.files.rows import Fields, Row

HEAD_BYTES = 4096
"""Read to detect the format and the encoding. A few bytes decide both; the rest allows for blank lines."""
NOT_TEXT = "the text is not UTF-8: save the file as UTF-8, or name its encoding, as in --encoding cp1252"
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class Source:
    """An open file, already unzipped, that can be read from the start more than once."""

    stream: IO[bytes]
    encoding: str | None
    names: frozenset[str]
    """Plain names of columns that are likely to be there. They tell a table's header from its title."""

    def head(self) -> bytes:
        self.stream.seek(0)
        head = self.stream.read(HEAD_BYTES)
        self.stream.seek(0)
        return head

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        """The text from the start. An invalid byte fails only its own row: see `has_undecoded_bytes`."""
        encoding = self.encoding or json.detect_encoding(self.head())
        self.stream.seek(0)
        text = io.TextIOWrapper(self.stream, encoding, errors="surrogateescape")
        try:
            yield text
        finally:
            if not text.closed:
                text.detach()


@dataclass(frozen=True)
class FileFormat:
    """How to recognise, read and write one file format."""

    suffixes: tuple[str, ...]
    recognises: Callable[[Source], bool]
    """Asked only when the name says nothing, as with standard input."""
    read: Callable[[Source], Iterator[Row]]
    write: Callable[[Iterable[Fields], IO[bytes]], None] | None = None
    """`None` for a format that is only read."""
    unescape_cell: Callable[[str], str] = str
    """Undoes whatever `write` does to a text cell."""


def has_undecoded_bytes(text: str) -> bool:
    """Whether some bytes of this text were not in the file's encoding."""
    return not text.isascii() and _UNDECODED_BYTE.search(text) is not None
