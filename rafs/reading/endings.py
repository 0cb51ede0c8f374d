"""Tells a trace that was cut off from one that was finished."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from unicodedata import category

from rafs.reading.asides import concludes, without_sign_off
from rafs.reading.closing import ANSWER_LABEL, CLOSING_SENTENCES
from rafs.reading.found import FoundAnswer
from rafs.reading.language import ENGLISH, detect_language
from rafs.reading.sentences import first_word, last_word
from rafs.reading.spans import Span
from rafs.reading.values import numbers_in
from rafs.reading.words import DANGLING, DANGLING_ABROAD, DOUBTING, OPENING, PLANNING

MAX_INFORMAL_SENTENCES = 40
"""Past this many sentences, a trace that ends with no full stop and no marked answer was cut off."""
CLOSING_WORDS = 4
"""A result and its unit, as in `52 dollars a year`."""

_STOPPED_SHORT = frozenset(
    ["length", "max_tokens", "max_output_tokens", "model_length", "content_filter", "abort", "incomplete"]
)
_STOPPED_FREELY = frozenset(["stop", "end_turn", "stop_sequence", "eos", "eos_token", "completed"])
_BRACKETS = (("\\[", "\\]"), ("\\(", "\\)"), ("\\begin{", "\\end{"), ("<<", ">>"), ("{", "}"))
_CLOSED_BLOCK = re.compile(r"(?:\n```|\[/asy\]|\\end\{\w+\*\}|\\(?:black)?square\$|∎)\s*+$")
_UNFINISHED = "=+-/^,;:([{\\×÷"
_FULL_STOPS = ".?!。।۔؟։።"
_DANGLING_CHINESE = "是为于和"
_LEADS_INTO_BOLD = re.compile(r"(?:^\W*+|:\s*+\*\*)(?<=\*\*)$")
_ENDS_ON_A_RESULT = re.compile(r"[=:] ?[-$*]*+\d[\d,./]*+\W{0,3}(?: [a-z]++)?\)?$")


def stopped_short(finish_reason: str | None) -> bool | None:
    """What the server's finish reason says, or `None` if it says nothing that we know."""
    reason = (finish_reason or "").lower()
    return True if reason in _STOPPED_SHORT else False if reason in _STOPPED_FREELY else None


def ends_abruptly(text: str, sentences: Sequence[Span], answer: FoundAnswer | None, problem: str) -> bool:
    """Whether the text breaks off. Many writers leave out the last full stop, so that alone is no proof."""
    last = sentences[-1]
    written = text[last.start : last.end]
    if _is_closed(written) or _CLOSED_BLOCK.search(text, last.start):
        return False
    if answer and len(without_sign_off(text, sentences)) < len(sentences):
        return False
    is_english = detect_language(text) == ENGLISH and (" the " in text or detect_language(problem) == ENGLISH)
    if (
        last_word(text, *last) in (DANGLING if is_english else DANGLING_ABROAD)
        or written[-1] in _DANGLING_CHINESE
    ):
        return True
    if answer and answer.marked and answer.span.end > last.start:
        return text[answer.span.end - 1] in _UNFINISHED and answer.span.end == last.end
    if answer and answer.marked and _is_babble(text, sentences, answer):
        return False
    if written[-1] in _UNFINISHED or any(
        written.rfind(left) > written.rfind(right) for left, right in _BRACKETS
    ):
        return True
    if answer and answer.marked:
        if first_word(text, last) in PLANNING:
            return True
        is_near = answer.span.end > sentences[-CLOSING_SENTENCES:][0].start
        if is_near or written == answer.text:
            return False
        came_first = answer.span.start < sentences[1].end
        ending = " ".join(written.rsplit(maxsplit=CLOSING_WORDS)[-CLOSING_WORDS:])
        comes_back = "=" in written and numbers_in(answer.text) & numbers_in(ending)
        return not (came_first and (comes_back or _ENDS_ON_A_RESULT.search(written)))
    if not is_english and (answer is None or answer.span.end > last.start):
        return False  # The rules below rest on English habits.
    if len(sentences) > MAX_INFORMAL_SENTENCES:
        return True
    if answer and answer.span.end > last.start:
        before = text[last.start : answer.span.start]
        is_bold = _LEADS_INTO_BOLD.search(before) and written.endswith("**")
        if not before or is_bold or ANSWER_LABEL.match(before) or "=" in before or concludes(text, last):
            return False
    elif answer and _ENDS_ON_A_RESULT.search(written):  # A check or an explanation follows the answer.
        return False
    # Only a writer who closed the sentence before is expected to close this one.
    return len(sentences) > 1 and _is_closed(text[sentences[-2].start : sentences[-2].end])


def _is_babble(text: str, sentences: Sequence[Span], answer: FoundAnswer) -> bool:
    """Whether a finished statement of the answer is followed by a line that is neither prose nor maths."""
    after = bisect_left(sentences, (answer.span.end,))
    if not 0 < after < len(sentences):
        return False
    stated, following = sentences[after - 1 : after + 1]
    written = text[following.start : following.end]
    is_work = written[0].isupper() or written[0] in "\\$*#" or written[0].isdigit() or "=" in written
    return (
        not is_work
        and "\n" in text[stated.end : following.start]
        and first_word(text, following) not in OPENING | DOUBTING | DANGLING
        and detect_language(text[: stated.end]) == ENGLISH
    )


def _is_closed(sentence: str) -> bool:
    """Whether it ends in a display formula, the closing punctuation of any script, or a sign such as ✓."""
    last = sentence.rstrip("*_$\"'”’»」)\\\ufe0f ")[-1:]
    return sentence.endswith(("\\]", "$$")) or (
        bool(last) and (last in _FULL_STOPS or category(last) == "So")
    )
