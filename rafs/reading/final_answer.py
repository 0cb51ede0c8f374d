"""Finds the final answer: a box, a stated answer, or the value in the closing sentence."""

from collections.abc import Sequence

from rafs.reading.asides import without_check, without_sign_off
from rafs.reading.boxes import Boxes
from rafs.reading.closing import closing_answer, opening_answer
from rafs.reading.found import FoundAnswer, found_at
from rafs.reading.revised import revised_answer
from rafs.reading.spans import Span
from rafs.reading.stated import stated_answer


def find_answer(text: str, sentences: Sequence[Span], boxes: Boxes, problem: str) -> FoundAnswer | None:
    """The answer that the sentences end on. A box is preferred, unless an answer is plainly stated later."""
    boxed = _boxed(text, boxes)
    if boxed and not any(map(str.isalnum, text[boxes.end : sentences[-1].end if sentences else 0])):
        return boxed
    sentences = without_sign_off(text, sentences)
    marked = stated_answer(text, sentences, boxes, problem) or boxed
    working = without_check(text, sentences, problem)
    if marked:
        return revised_answer(text, working, marked, problem) or marked
    closing = closing_answer(text, working, problem) or (
        closing_answer(text, sentences, problem) if len(working) < len(sentences) else None
    )
    return opening_answer(text, working, closing, problem) or closing


def _boxed(text: str, boxes: Boxes) -> FoundAnswer | None:
    if not boxes.parts:
        return None
    found = found_at(text, *boxes.parts, marked=True)
    distinct = dict.fromkeys(text[start:end] for start, end in boxes.parts)
    if len(distinct) == len(boxes.parts) or boxes.may_repeat:
        return found
    return (
        found._replace(text=", ".join(distinct))
        if len(distinct) > 1
        else found_at(text, boxes.parts[-1], marked=True)
    )
