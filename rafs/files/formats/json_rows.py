"""JSON Lines and JSON. Tools save each under the other's suffix, so the content decides how to read."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, TextIO

from rafs.errors import InputError
from rafs.files.formats.base import HEAD_BYTES, NOT_TEXT, FileFormat, Source, has_undecoded_bytes
from rafs.files.json_text import to_json
from rafs.files.rows import Fields, Row, as_row

BLOCK_CHARACTERS = 1 << 20
"""A value that crosses a block's end is parsed twice, so a block is much longer than a usual row."""
LINES_TO_SNIFF = 20
"""Lines read to tell JSON Lines from indented JSON. Several are needed, as the first may be broken."""

_BYTE_ORDER_MARK = "\ufeff"  # `cat` leaves one in the middle when it joins files.
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_DECODER = json.JSONDecoder(strict=False)


def _recognises(source: Source) -> bool:
    with source.text() as text:
        return text.read(HEAD_BYTES).lstrip().startswith(("{", "["))


def _read(source: Source) -> Iterator[Row]:
    with source.text() as text:
        read = _document if _is_document(text) else _lines
    with source.text() as text:
        yield from read(text)


def _is_document(text: TextIO) -> bool:
    """Whether the file is an array or indented JSON, and not JSON Lines."""
    pieces = filter(str.strip, iter(lambda: text.readline(BLOCK_CHARACTERS), ""))
    first, *others = list(islice(pieces, LINES_TO_SNIFF)) or [""]
    if first.lstrip().startswith("["):
        return not (others and _is_value(first))
    opens_object = first.lstrip().startswith("{") and not _is_value(first)
    spans_lines = first.strip() == "{" or any(line[0].isspace() for line in others[:1])
    return opens_object and spans_lines and not any(line[0] == "{" and _is_value(line) for line in others)


def _is_value(line: str) -> bool:
    try:
        _DECODER.decode(line)
    except (ValueError, RecursionError):
        return False
    return True


def _lines(text: TextIO) -> Iterator[Row]:
    for number, line in enumerate(text, 1):
        if line := line.removeprefix(_BYTE_ORDER_MARK).rstrip():
            try:
                yield _row(number, line, _DECODER.decode(line))
            except (ValueError, RecursionError) as error:
                yield Row(number, error=_not_json(error))


def _document(text: TextIO) -> Iterator[Row]:
    """The values of an array, or a run of indented objects, with one block in memory at a time.

    The standard decoder parses each value. ijson and json-stream give no line numbers, and one byte that is
    not UTF-8 makes them reject the whole file. ijson also rejects the `NaN` that Python writes.
    """
    block = text.read(BLOCK_CHARACTERS)
    line, start, in_array = 1, 0, False
    while True:
        begin = _BETWEEN_VALUES.match(block, start).end()  # type: ignore[union-attr]
        line += block.count("\n", start, begin)
        if block.startswith("]" if in_array else "[", begin):
            start, in_array = begin + 1, not in_array
            continue
        try:
            value, start = _DECODER.raw_decode(block, begin)
        except (ValueError, RecursionError) as error:
            # Doubling the block keeps the time linear when one value is longer than a block.
            if more := text.read(max(BLOCK_CHARACTERS, len(block) - begin)):
                block, start = block[begin:] + more, 0
                continue
            if begin == len(block) and not in_array:
                return
            line += block.count("\n", begin, getattr(error, "pos", begin))
            raise InputError(f"line {line}: {_not_json(error)}") from None
        yield _row(line, block[begin:start], value)
        line += block.count("\n", begin, start)


def _row(line: int, text: str, value: object) -> Row:
    return Row(line, error=NOT_TEXT) if has_undecoded_bytes(text) else as_row(line, value)


def _not_json(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    return f"not valid JSON: {error}"


def write_lines(rows: Iterable[Fields], stream: IO[bytes]) -> None:
    """Write rows as JSON Lines."""
    for row in rows:
        stream.write(to_json(row).encode() + b"\n")


def _write_array(rows: Iterable[Fields], stream: IO[bytes]) -> None:
    stream.write(b"[")
    for index, row in enumerate(rows):
        stream.write((b",\n" if index else b"\n") + to_json(row).encode())
    stream.write(b"\n]\n")


JSON_LINES = FileFormat((".jsonl", ".ndjson"), _recognises, _read, write_lines)
FORMATS = (JSON_LINES, FileFormat((".json",), _recognises, _read, _write_array))
