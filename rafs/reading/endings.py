"""Tells a trace that was cut off from one that was finished."""

import re
from collections.abc import Sequence

from rafs.reading.final_answer import CLOSING_SENTENCES, FoundAnswer
from rafs.reading.sentences import first_word, last_word
from rafs.reading.spans import Span
from rafs.reading.words import CONCLUDING, DANGLING, PLANNING

MAX_INFORMAL_SENTENCES = 40
"""Past this many sentences, a trace that ends with no full stop and no marked answer was cut off."""

_STOPPED_SHORT = frozenset(
    ["length", "max_tokens", "max_output_tokens", "model_length", "content_filter", "abort", "incomplete"]
)
_STOPPED_FREELY = frozenset(["stop", "end_turn", "stop_sequence", "eos", "eos_token", "completed"])
_BRACKETS = (("\\[", "\\]"), ("\\(", "\\)"), ("\\begin{", "\\end{"), ("<<", ">>"), ("{", "}"))
_CLOSED_BLOCK = re.compile(r"(?:\n```|\[/asy\]|\\end\{\w+\*\}|\\(?:black)?square\$|∎)\s*+$")
_UNFINISHED = "=+-/^,:([{\\×÷"


def stopped_short(finish_reason: str | None) -> bool | None:
    """What the server's finish reason says, or `None` if it says nothing that we know."""
    reason = (finish_reason or "").lower()
    return True if reason in _STOPPED_SHORT else False if reason in _STOPPED_FREELY else None


def ends_abruptly(text: str, sentences: Sequence[Span], answer: FoundAnswer | None) -> bool:
    """Whether the text breaks off. Many writers leave out the last full stop, so that alone is no proof."""
    last = sentences[-1]
    written = text[last.start : last.end]
    if _is_closed(written) or _CLOSED_BLOCK.search(text, last.start):
        return False
    if last_word(text, *last) in DANGLING:
        return True
    if answer and answer.marked and answer.span.end > last.start:
        return text[answer.span.end - 1] in _UNFINISHED and answer.span.end == last.end
    if written[-1] in _UNFINISHED or any(
        written.rfind(left) > written.rfind(right) for left, right in _BRACKETS
    ):
        return True
    if answer and answer.marked:
        signs_off = answer.span.end > sentences[-CLOSING_SENTENCES:][0].start
        return not signs_off or (first_word(text, last) in PLANNING and "know" not in written)
    if len(sentences) > MAX_INFORMAL_SENTENCES:
        return True
    if answer and answer.span.end > last.start:
        before = text[last.start : answer.span.start]
        if not before or "=" in before or first_word(text, last) in CONCLUDING:
            return False
    # Only a writer who closed the sentence before is expected to close this one.
    return len(sentences) > 1 and _is_closed(text[sentences[-2].start : sentences[-2].end])


def _is_closed(sentence: str) -> bool:
    return sentence.endswith(("\\]", "$$")) or sentence.rstrip("*_$\"'”’)\\").endswith((".", "?", "!", "。"))
