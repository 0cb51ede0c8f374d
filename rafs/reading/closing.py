"""Finds an answer that nothing marks: the value in the closing sentence, or in the opening one."""

import re
from collections.abc import Sequence

from rafs.maths.answers.question import Question
from rafs.reading.asides import concludes
from rafs.reading.found import FoundAnswer, found_at
from rafs.reading.phrases import content_words, is_maths, question_words, yes_no_or_letter
from rafs.reading.sentences import first_word
from rafs.reading.spans import Span
from rafs.reading.values import MAX_SENTENCE, numbers_in, stated_parts, stated_value, unwrapped
from rafs.reading.words import PLANNING

CLOSING_SENTENCES = 3
"""Sentences at the end in which an answer is looked for when nothing marks it."""

ANSWER_LABEL = re.compile(
    r"[*_]*+(?:final|result|ans|output|solution|conclusion|tl;dr)[*_]*+ ?(?:[:→]|[-=]>)[*_]*+ ?",
    re.IGNORECASE,
)
"""These head a result anywhere in a trace, so unlike `Answer:` they mark none as final."""

_ROOT = r"(?:\$|\\\( ?)?\b[a-z] ?= ?[^\s=,]{1,40}+(?: \\\))?"
_ALTERNATIVES = re.compile(rf"{_ROOT}(?:,? (?:or|o|ou|oder) {_ROOT}){{1,8}}$")
_ASKS_A_VALUE = re.compile(r"\b(?:how (?:many|much)|what|find|calculate|compute)\b", re.IGNORECASE)
_EXPLANATION = re.compile(
    r"\W*+(?:here(?:['’]s| is| are)|explanation|reasoning|solution|steps|why|this is because|because|to see"
    r"|explicaci|explicaç|explication|erklärung|voici|解析|解释)",
    re.IGNORECASE,
)
_BARE_VALUE = re.compile(r"-?[$€£]?\d[\d,./]*+%?(?: [a-z]++)?")


def closing_answer(text: str, sentences: Sequence[Span], problem: str) -> FoundAnswer | None:
    """The value in the last sentence that has one, or its values if the problem asks for several."""
    value = _closing_value(text, sentences, problem)
    if value is None:
        return None
    home = next(one for one in reversed(sentences) if one.start <= value.start)
    has_several = len(numbers_in(text[home.start : home.end])) > 1
    if has_several and Question(problem).asks_for_several() and (parts := stated_parts(text, home, problem)):
        return found_at(text, *parts, marked=False)
    return found_at(text, value, marked=False)


def _closing_value(text: str, sentences: Sequence[Span], problem: str) -> Span | None:
    """The value in the last sentence that has one, unless the trace ends on a question or a plan."""
    for sentence in reversed(sentences[-CLOSING_SENTENCES:]):
        label = ANSWER_LABEL.match(text, *sentence)
        phrase = unwrapped(text, Span(label.end(), sentence.end) if label else sentence)
        if text[sentence.end - 1] == "?":
            return None
        if is_maths(text, phrase) and "=" not in text[phrase.start : phrase.end]:
            return phrase
        if roots := _ALTERNATIVES.search(
            text, max(sentence.start, sentence.end - MAX_SENTENCE), sentence.end
        ):
            return unwrapped(text, Span(*roots.span()))
        value = stated_value(text, sentence, problem)
        if not _ASKS_A_VALUE.search(problem):  # Or `Yes, that fits.` would pass for the answer.
            value = value or yes_no_or_letter(text, phrase)
        if first_word(text, sentence) in PLANNING and "=" not in text[sentence.start : sentence.end]:
            return None
        if value:
            return value
    if len(sentences) == 1 and text[phrase.start : phrase.end].isalpha():
        return phrase
    return None


def opening_answer(
    text: str, sentences: Sequence[Span], closing: FoundAnswer | None, problem: str
) -> FoundAnswer | None:
    """An answer that comes first and is then explained, unless the explanation concludes with another."""
    if len(sentences) <= 1:
        return None
    first, last = sentences[0], sentences[-1]
    written = text[first.start : first.end]
    if "=" in written or written.endswith((":", "?")) or first_word(text, first) in PLANNING:
        return None
    phrase = unwrapped(text, first)
    is_bare = bool(_BARE_VALUE.fullmatch(text, *phrase))
    is_explained = is_bare or bool(_EXPLANATION.match(text, *sentences[1]))
    stands_alone = text.startswith("\n\n", first.end)
    if not (is_explained or stands_alone or "**" in written):
        return None
    value = phrase if is_bare else stated_value(text, first, problem)
    if value is None:
        return None
    numbers, givens = numbers_in(text[value.start : value.end]), numbers_in(problem)
    if numbers <= givens or (closing and numbers_in(closing.text) == numbers):
        return None
    ends_on_a_given = closing is None or numbers_in(closing.text) <= givens
    if concludes(text, last):
        holds = (is_explained or "**" in written) and ends_on_a_given
    elif is_explained:
        rest = text[first.end : last.end]
        holds = ends_on_a_given or numbers <= numbers_in(rest) or (is_bare and "=" not in rest)
    else:
        # It has to speak to the question clearly more than the last sentence does.
        own, other = (question_words(problem) & content_words(text[slice(*one)]) for one in (first, last))
        answers_it = stands_alone and len(own) > len(other) + 1 and len(numbers_in(written)) == 1
        holds = answers_it or ("**" in written and ends_on_a_given)
    return found_at(text, value, marked=False) if holds else None
