"""Finds the answer on which a think block ends."""

import re
from collections.abc import Sequence

from rafs.maths.answers import equivalent, plainly_differ
from rafs.maths.words import word_set
from rafs.reading.boxes import Boxes
from rafs.reading.closing import CLOSING_SENTENCES
from rafs.reading.final_answer import find_answer
from rafs.reading.found import FoundAnswer
from rafs.reading.phrases import prose_words
from rafs.reading.spans import Span

_UNSETTLED = word_set(
    """wait but however no not hmm if unless or maybe perhaps either otherwise alternatively instead actually
    wrong mistake redo part first second third last"""
)
"""Words that put an answer in doubt, make it conditional, or confine it to one part of the problem."""
_WORD = re.compile(r"[A-Za-z]+(?:n't)?")
_FILLER = re.compile(r"[\s$*.,!。]|\\[)\]]")
_LEAD = re.compile(r"(?:answer\W{0,3}(?:is|\w+ be)?|^)[\s:*$\\(\[]*+$", re.IGNORECASE)


def thinking_answer(
    text: str, sentences: Sequence[Span], final: str | None, problem: str
) -> FoundAnswer | None:
    """The answer on which a think block ends, unless it may be the final answer in another form.

    Args:
        text: The trace.
        sentences: The sentences of the think block.
        final: The trace's final answer.
        problem: The problem.

    Returns:
        An answer that either equals the final one or plainly differs from it, or else `None`.
    """
    found = _settled_answer(text, sentences, problem)
    if found is None or final is None or final == found.text or equivalent(found.text, final, problem):
        return found
    return found if plainly_differ(found.text, final, problem) else None


def _settled_answer(text: str, sentences: Sequence[Span], problem: str) -> FoundAnswer | None:
    """The answer that the last sentences of a think block box or state, with no doubt or value after it."""
    closing = sentences[-CLOSING_SENTENCES:]
    if not closing:
        return None
    end = closing[-1].end
    boxes = Boxes(text, closing[0].start, end, problem)
    found = None if boxes.unclosed else find_answer(text, closing, boxes, problem)
    if not found or not found.marked:
        return None
    home = next(sentence for sentence in reversed(closing) if sentence.start <= found.span.start)
    after = text[max(found.span.end, boxes.end) : end]
    around = f"{text[home.start : found.span.start]} {after}".lower()
    if "?" in after or any(map(str.isdigit, after)):
        return None
    if any(word in _UNSETTLED or word.endswith("n't") for word in _WORD.findall(around)):
        return None
    is_boxed = bool(boxes.parts) and found.span.end <= boxes.end
    lead = _LEAD.search(text[home.start : found.span.start])
    is_whole = lead and not _FILLER.sub("", text[found.span.end : home.end]) and not prose_words(found.text)
    return found if is_boxed or is_whole else None
