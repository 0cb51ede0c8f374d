"""Finds the boxed answer."""

import re

from rafs.reading.spans import Span, trimmed

_BOX = re.compile(r"\\(?:boxed|fbox|framebox)(?![A-Za-z])\s*+|\x08oxed")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_UNBRACED = re.compile(r"-?\d+(?:\.\d+)?|[^\s$.,]+")
_JOINER = re.compile(
    r"(?:[\s$,;*]|\\[()\[\],; ]|\\q?quad|\\text\s?\{|\}|and\b|or\b|maybe\b|possibly\b|[A-Za-z](?:_\w)?\s?=)*+"
)


class Boxes:
    """The last box of a stretch of text, with those that are listed beside it.

    The last box counts because a model may correct itself. Boxes joined by a comma, "and" or "or"
    are one answer with several parts, so that offering two values never matches either.
    """

    def __init__(self, text: str, start: int, end: int) -> None:
        self.parts: list[Span] = []
        """The contents, in order."""
        self.unclosed = False
        """The last box never closes."""
        self.end = start
        """The offset after the last box."""
        while box := _BOX.search(text, self.end, end):
            content, after = _content(text, box.end(), end)
            if content is None:
                self.parts, self.unclosed = [], True
                return
            # An empty box is an echo of the instruction to use one.
            if content.start < content.end:
                if not _JOINER.fullmatch(text, self.end, box.start()):
                    self.parts = []
                self.parts.append(content)
            self.end = after


def _content(text: str, start: int, end: int) -> tuple[Span | None, int]:
    if not text.startswith("{", start, end):
        bare = _UNBRACED.match(text, start, end)
        return (Span(*bare.span()), bare.end()) if bare else (Span(start, start), start)
    depth = 0
    for brace in _BRACE.finditer(text, start, end):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return trimmed(text, start + 1, brace.start()), brace.end()
    return None, end
