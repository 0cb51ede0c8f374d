"""Places in a text."""

from typing import NamedTuple


class Span(NamedTuple):
    """The characters `text[start:end]`."""

    start: int
    end: int


def trimmed(text: str, start: int, end: int, characters: str | None = None) -> Span:
    """The span without white space, or the given characters, at either end."""
    piece = text[start:end].lstrip(characters)
    start = end - len(piece)
    return Span(start, start + len(piece.rstrip(characters)))
