"""Finds the final answer: a box, a stated answer, or the value in the closing sentence."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rafs.maths.symbols import RESERVED
from rafs.maths.words import FUNCTION_WORDS
from rafs.reading.boxes import Boxes
from rafs.reading.sentences import first_word
from rafs.reading.spans import Span
from rafs.reading.values import MAX_SENTENCE, stated_value, unwrapped
from rafs.reading.words import PLANNING

CLOSING_SENTENCES = 3
"""Sentences at the end in which an answer is looked for when nothing marks it."""

STATED_SENTENCES = 40
"""Sentences at the end in which a marked answer is looked for."""

MAX_WORDS = 4
"""Words in an answer that is a name or a phrase."""

_CHOICE = r"(?:option|choice)(?:[ ]|\\?_)\(?(?-i:[A-J])\b\)?"
_MARKER = re.compile(
    rf"""(?={_CHOICE}\**(?::|\.?$)) | \#\#\#\#(?!\#) | ^A:
    | ^[*_]*(?:final[ ])?answer[*_]*(?:$|[ ]?[–—]|[ ]-[ ])
    | 答案[是为]?[:：]?
    | answer(?:[ ]to[ ][\w ]{{1,40}}?)?\**[ ]?
      (?::|=|(?:is|(?:would|should|must|will)[ ]be)\b(?![ ]not\b):?)""",
    re.VERBOSE | re.IGNORECASE,
)
_WORD = re.compile(r"\\(?:text\w*|mbox|mathrm|begin|end)\s?\{[^{}]*+\}|\\[A-Za-z]++|([A-Za-z]{2,}+)")
_MATHS_WORDS = frozenset([*RESERVED, "or", "and", "inf"])
_ROOT = r"(?:\$|\\\( ?)?\b[a-z] ?= ?[^\s=,]{1,40}+(?: \\\))?"
_ALTERNATIVES = re.compile(rf"{_ROOT}(?:,? or {_ROOT}){{1,8}}$")
_VERDICT = re.compile(rf"(?:yes|no|true|false)(?=[,.!]|$)|{_CHOICE}", re.IGNORECASE)
_ASKS_A_VALUE = re.compile(r"\b(?:how (?:many|much)|what|find|calculate|compute)\b", re.IGNORECASE)


class FoundAnswer(NamedTuple):
    """An answer and where it stands."""

    text: str
    span: Span
    marked: bool
    """The trace called it the answer, with a box or in words."""


def find_answer(text: str, sentences: Sequence[Span], boxes: Boxes, problem: str) -> FoundAnswer | None:
    """The answer that the sentences end on. A box is preferred, unless an answer is plainly stated later."""
    stated = _stated(text, sentences, boxes, problem)
    if stated:
        return FoundAnswer(text[stated.start : stated.end], stated, marked=True)
    if boxes.parts:
        parts = {text[start:end]: Span(start, end) for start, end in boxes.parts}
        first = boxes.parts[0] if len(parts) > 1 else boxes.parts[-1]
        return FoundAnswer(", ".join(parts), Span(first.start, boxes.parts[-1].end), marked=True)
    closing = _closing(text, sentences, problem)
    return FoundAnswer(text[closing.start : closing.end], closing, marked=False) if closing else None


def _stated(text: str, sentences: Sequence[Span], boxes: Boxes, problem: str) -> Span | None:
    """The value after the last marker such as `####` or "the answer is"."""
    following = None
    for distance, sentence in enumerate(reversed(sentences[-STATED_SENTENCES:])):
        if boxes.parts and sentence.start < boxes.end:
            break
        markers = list(_MARKER.finditer(text[sentence.start : sentence.end]))
        if markers and text[sentence.end - 1] != "?":
            phrase = unwrapped(text, Span(sentence.start + markers[-1].end(), sentence.end))
            if phrase.start == phrase.end and following:
                phrase = unwrapped(text, following)
            if _is_maths(text, phrase):
                return phrase
            if not boxes.parts and distance <= CLOSING_SENTENCES:
                value = _yes_no_or_letter(text, phrase) or stated_value(text, phrase, problem)
                if value or _is_name(text, phrase):
                    return value or phrase
        following = sentence
    return None


def _closing(text: str, sentences: Sequence[Span], problem: str) -> Span | None:
    """The value in the last sentence that has one, unless the trace ends on a question or a plan."""
    for sentence in reversed(sentences[-CLOSING_SENTENCES:]):
        phrase = unwrapped(text, sentence)
        if text[sentence.end - 1] == "?":
            return None
        if _is_maths(text, phrase) and "=" not in text[phrase.start : phrase.end]:
            return phrase
        if roots := _ALTERNATIVES.search(
            text, max(sentence.start, sentence.end - MAX_SENTENCE), sentence.end
        ):
            return unwrapped(text, Span(*roots.span()))
        value = stated_value(text, sentence, problem)
        if not _ASKS_A_VALUE.search(problem):  # Or `Yes, that fits.` would pass for the answer.
            value = value or _yes_no_or_letter(text, phrase)
        if first_word(text, sentence) in PLANNING and "=" not in text[sentence.start : sentence.end]:
            return None
        if value:
            return value
    if len(sentences) == 1 and text[phrase.start : phrase.end].isalpha():
        return phrase
    return None


def prose_words(text: str) -> int:
    """How many words are neither maths, such as `sqrt`, `xy` and `ABC`, nor set inside it with `\\text`."""
    return sum(
        word.lower() in FUNCTION_WORDS if len(word) == 2 else not word.isupper()
        for word in _WORD.findall(text)
        if word and word not in _MATHS_WORDS
    )


def _is_maths(text: str, phrase: Span) -> bool:
    """Whether the phrase is maths from end to end."""
    written = text[phrase.start : phrase.end]
    if len(written) > MAX_SENTENCE or "\\boxed" in written:
        return False
    return any(map(str.isalnum, written)) and not prose_words(written)


def _yes_no_or_letter(text: str, phrase: Span) -> Span | None:
    """A yes, a no or a choice letter that opens the phrase."""
    found = _VERDICT.match(text, *phrase)
    return Span(*found.span()) if found else None


def _is_name(text: str, phrase: Span) -> bool:
    return 0 < len(text[phrase.start : phrase.end].split(maxsplit=MAX_WORDS)) <= MAX_WORDS
