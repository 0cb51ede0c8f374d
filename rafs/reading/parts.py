"""Finds the answer to a problem whose parts are labelled `(a)`, `(b)` and so on."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from rafs.maths.answers.question import Question
from rafs.reading.boxes import Boxes
from rafs.reading.final_answer import find_answer
from rafs.reading.found import FoundAnswer, joined
from rafs.reading.spans import Span, trimmed

_SECOND_PART = ("b)", "2)", "ii)")


def labelled_answer(
    text: str, sentences: Sequence[Span], last: FoundAnswer | None, problem: str
) -> FoundAnswer | None:
    """The answers under the trace's last run of the problem's labels, unless its `last` answer lists them."""
    if not any(label in problem for label in _SECOND_PART):
        return None
    question = Question(problem)
    labels = question.parts()
    # Three parts look like three options, but options beside the parts answer them all at once.
    if len(question.options()) not in (0, len(labels)):
        return None
    if not labels or not sentences or (last and last.text.count(",") >= len(labels) - 1):
        return None
    places = [Span(sentences[-1].end, sentences[-1].end)]
    start = text.rfind("\n", 0, sentences[0].start) + 1
    for label in reversed(labels):
        pattern = rf"(?<![^\s*:;,.。>])(?:[(（]{label}[)）]|(?<![^\n*#] ){label}\)|[Pp]art {label}\b)"
        found = list(re.compile(pattern).finditer(text, start, places[-1].start))
        if not found:
            return None
        places.append(Span(*found[-1].span()))
    parts = []
    for label_at, following in pairwise(reversed(places)):
        part = _answer_in(text, sentences, Span(label_at.end, following.start), problem)
        if part is None:
            return None
        parts.append(part)
    return joined(parts)


def _answer_in(text: str, sentences: Sequence[Span], region: Span, problem: str) -> FoundAnswer | None:
    first, stop = (bisect_left(sentences, (offset,)) for offset in region)
    clipped = [
        trimmed(text, max(start, region.start), min(end, region.end), " \t\r\n,;")
        for start, end in sentences[max(first - 1, 0) : stop]
        if end > region.start
    ]
    inside = [one for one in clipped if any(map(str.isalnum, text[slice(*one)]))]
    boxes = Boxes(text, *region, problem)
    return find_answer(text, inside, boxes, problem)
