"""Tells a trace that was cut off from one that was finished."""

from rafs.reading.final_answer import Found
from rafs.reading.sentences import last_word
from rafs.reading.spans import Span
from rafs.reading.words import DANGLING

_STOPPED_SHORT = frozenset(
    ["length", "max_tokens", "max_output_tokens", "model_length", "content_filter", "abort", "incomplete"]
)
_STOPPED_FREELY = frozenset(["stop", "end_turn", "stop_sequence", "eos", "eos_token", "completed"])
_BRACKETS = (("\\[", "\\]"), ("\\(", "\\)"), ("\\begin{", "\\end{"), ("<<", ">>"))


def stopped_short(finish_reason: str | None) -> bool | None:
    """What the server's finish reason says, or `None` if it says nothing that we know."""
    reason = (finish_reason or "").lower()
    return True if reason in _STOPPED_SHORT else False if reason in _STOPPED_FREELY else None


def ends_abruptly(text: str, last: Span, answer: Found | None) -> bool:
    """Whether the last sentence breaks off: inside a formula, or on a sign or word that promises more."""
    written = text[last.start : last.end]
    if written[-1] in "=+-/^_,:([{\\×÷" or last_word(text, *last) in DANGLING:
        return True
    if answer and answer.marked and answer.span.end > last.start:
        return False
    return any(written.rfind(opener) > written.rfind(closer) for opener, closer in _BRACKETS)
