"""An answer that was found in a trace."""

from collections.abc import Sequence
from typing import NamedTuple

from rafs.reading.spans import Span


class FoundAnswer(NamedTuple):
    """An answer and where it stands."""

    text: str
    span: Span
    marked: bool
    """The trace called it the answer, with a box or in words."""


def joined(parts: Sequence[FoundAnswer]) -> FoundAnswer:
    """One answer that lists the parts, and spans them all."""
    span = Span(parts[0].span.start, parts[-1].span.end)
    return FoundAnswer(", ".join(part.text for part in parts), span, parts[-1].marked)


def found_at(text: str, *spans: Span, marked: bool) -> FoundAnswer:
    """The answer whose parts stand at these places."""
    return joined([FoundAnswer(text[span.start : span.end], span, marked) for span in spans])
