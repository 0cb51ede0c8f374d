"""Finds the boxed answer."""

import re
from functools import cached_property

from rafs.maths.answers.question import Question
from rafs.reading.markers import BOXES
from rafs.reading.spans import Span, trimmed
from rafs.reading.values import unwrapped

_BOX = re.compile("|".join([r"\\(?:boxed|fbox|framebox)(?![A-Za-z])\s*+|\x08oxed", *map(re.escape, BOXES)]))
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_UNBRACED = re.compile(r"-?\d+(?:\.\d+)?|[^\s$.,]+")
_JOINER = re.compile(
    r"(?:[\s$,;*]|\\[()\[\],; ]|\\q?quad|\\text\s?\{|\}|and\b|or\b|maybe\b|possibly\b|[A-Za-z](?:_\w)?\s?="
    r"|[，、和或]|(?:y|o|e|ou|et|und|oder)\b)*+"
)
# What may stand between the boxes of `The mean is \boxed{4} and the range is \boxed{9}`: a name, no working.
_NAMES_A_PART = re.compile(
    r"(?!.*\b(?:no|wait|so|thus|hence|therefore|actually|final|answers?|step)\b)[^=?]{0,80}+(?:=[\s$\\(]*+)?",
    re.IGNORECASE | re.DOTALL,
)
MAX_GAP = 100
"""Characters between two boxes, past which the second is not named as a part."""


class Boxes:
    """The last box of a stretch of text, with those that are listed beside it.

    The last box counts because a model may correct itself. Boxes joined by a comma, "and" or "or"
    are one answer with several parts, so that offering two values never matches either. Where the
    problem asks for several things, so are boxes with only a name between them.
    """

    def __init__(self, text: str, start: int, end: int, problem: str = "") -> None:
        self.parts: list[Span] = []
        """The contents, in order."""
        self.unclosed = False
        """The last box never closes."""
        self.end = start
        """The offset after the last box."""
        self._text, self._problem = text, problem
        has_broken_box = False
        while box := _BOX.search(text, self.end, end):
            # After one box that never closes, each ends by the next, so that the text is read only twice.
            following = _BOX.search(text, box.end(), end) if has_broken_box else None
            content, after = _content(text, box, following.start() if following else end)
            self.unclosed = content is None
            if content is None:
                self.parts, has_broken_box, after = [], True, text.find("\n", box.end(), end)
                if after < 0:  # Only a box on a later line makes up for it.
                    return
            elif content.start < content.end:  # An empty box is an echo of the instruction to use one.
                if self.parts and not self._continues(box.start(), content):
                    self.parts = []
                self.parts.append(content)
            self.end = after

    @cached_property
    def may_repeat(self) -> bool:
        """Whether the problem asks for several things, so that two equal boxes are two parts."""
        return Question(self._problem).asks_for_several()

    def _continues(self, start: int, content: Span) -> bool:
        """Whether a box adds to the list, and doesn't start to sum it up."""
        text = self._text
        items = [item.strip() for item in text[slice(*content)].split(",")]
        if len(items) > 1 and text[slice(*self.parts[-1])] in items:
            return False
        is_listed = len(self.parts) > 1 and "\n\n" not in text[self.parts[-2].end : self.parts[-1].start]
        if is_listed and "\n\n" in text[self.end : start] and self.may_repeat:
            return False
        if _JOINER.fullmatch(text, self.end, start):
            return True
        is_named = start - self.end <= MAX_GAP and _NAMES_A_PART.fullmatch(text, self.end, start)
        return bool(is_named) and (len(items) == 1 or not is_listed) and self.may_repeat


def _content(text: str, box: re.Match[str], end: int) -> tuple[Span | None, int]:
    """What a box holds, or `None` if it never closes, and the offset after it."""
    start = box.end()
    if closing := BOXES.get(box[0]):
        if (stop := text.find(closing, start, end)) < 0:
            return None, end
        inner = _BOX.search(text, start, stop)
        content = _content(text, inner, stop)[0] if inner else unwrapped(text, Span(start, stop))
        return content, stop + len(closing)
    if not text.startswith("{", start, end):
        bare = _UNBRACED.match(text, start, end)
        return (Span(*bare.span()), bare.end()) if bare else (Span(start, start), start)
    depth = 0
    for brace in _BRACE.finditer(text, start, end):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return trimmed(text, start + 1, brace.start()), brace.end()
    return None, end
