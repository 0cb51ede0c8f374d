"""Finds another answer that follows a marked one, as a reply's does when the think tags were stripped."""

import re
from collections.abc import Sequence

from rafs.maths.answers import plainly_differ
from rafs.maths.answers.units import units_differ
from rafs.maths.words import word_set
from rafs.reading.closing import closing_answer
from rafs.reading.found import FoundAnswer
from rafs.reading.phrases import MAX_ASKED, content_words, prose_words
from rafs.reading.spans import Span
from rafs.reading.values import numbers_in, unwrapped, with_unit
from rafs.reading.words import RETRACTING
from rafs.similarity import coverage

_GLOSS = re.compile(
    r"^\W*+(?:this|that|which|or|in other|for|equivalently|where|when|here|since|because)\b|≈|\\approx",
    re.IGNORECASE,
)
_QUALIFYING = word_set(
    "if not otherwise next check checking would approximately about roughly means other remaining each per"
)
"""Words that show a sentence to be about something beside the answer, unless the question has them too."""
_NEW_SENTENCE = re.compile(r"\}?(?:[\s$*.]|\\[)\]])*+(?=[A-Z][a-z])")
_SENTENCE_END = re.compile(r"(?<=[.,]) ")
_WORD = re.compile(r"[a-z]{2,}")


def revised_answer(
    text: str, sentences: Sequence[Span], marked: FoundAnswer, problem: str
) -> FoundAnswer | None:
    """The last sentence's value, if it plainly differs from the marked answer and takes its place.

    It does if the marked answer was taken back, or if the sentence answers the question anew.
    """
    last = _last_sentence(text, sentences, marked.span.end)
    closing = closing_answer(text, [last], problem) if last else None
    if not last or not closing:
        return None
    between = text[marked.span.end : last.start]
    if "```" in between or (numbers_in(marked.text) & numbers_in(text[closing.span.start : last.end])):
        return None
    written = text[last.start : last.end]
    if not prose_words(written) and sentences[-2:][0].start > marked.span.end:
        written = text[sentences[-2].start : last.end]  # A formula goes with the words that lead into it.
    is_taken_back = not RETRACTING.isdisjoint(_WORD.findall(between.lower()))
    if numbers_in(written) & numbers_in(marked.text) and not (is_taken_back and "=" in written):
        return None
    is_set_off = closing.span == unwrapped(text, last) or text.endswith("**", 0, closing.span.start)
    if not (is_taken_back or _answers_anew(written, closing.text, problem, is_set_off=is_set_off)):
        return None
    is_old = numbers_in(closing.text) <= numbers_in(text[: marked.span.start])
    if is_old and not (is_taken_back or is_set_off or _echoes_question(written, problem)):
        return None  # It looks back at the working.
    if units_differ(with_unit(text, marked.span), with_unit(text, closing.span)):
        return None
    return closing if plainly_differ(marked.text, closing.text, problem) else None


def _last_sentence(text: str, sentences: Sequence[Span], start: int) -> Span | None:
    """The last sentence, if it begins after `start`. A stripped tag leaves no space before it."""
    if not sentences or sentences[-1].end <= start:
        return None
    last = sentences[-1]
    if last.start >= start:
        return None if text[last.start].islower() else last
    rest = _NEW_SENTENCE.match(text, start, last.end)
    return Span(rest.end(), last.end) if rest else None


def _echoes_question(sentence: str, problem: str) -> bool:
    """Whether a sentence calls its value the answer, or has most of the words of the problem's question."""
    question = _SENTENCE_END.split(problem[-MAX_ASKED:].strip())[-1]
    said = content_words(sentence)
    return not problem or "answer" in said or coverage(content_words(question), said) > 0.5


def _answers_anew(sentence: str, value: str, problem: str, *, is_set_off: bool) -> bool:
    """Whether a sentence gives one new number as what the question asks for, and explains nothing."""
    words, asked = (set(_WORD.findall(one.lower())) for one in (sentence, problem[-MAX_ASKED:]))
    if _GLOSS.search(sentence) or (words - asked) & _QUALIFYING:
        return False
    new, stated = numbers_in(sentence) - numbers_in(problem), numbers_in(value)
    if new != stated and not ("=" in sentence and stated <= new):
        return False
    is_on_topic = (
        content_words(sentence) & content_words(f"{problem[-MAX_ASKED:]} answer")
        if problem
        else new == stated
    )
    return is_set_off or bool(is_on_topic)
