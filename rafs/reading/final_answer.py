"""Finds the final answer: a box, a stated answer, or the value in the closing sentence."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rafs.maths.answers import plainly_differ
from rafs.maths.answers.question import Question
from rafs.maths.answers.units import units_differ
from rafs.maths.symbols import RESERVED
from rafs.maths.words import FUNCTION_WORDS, word_set
from rafs.reading.asides import ASIDE_SENTENCES, concludes, without_check, without_sign_off
from rafs.reading.boxes import Boxes
from rafs.reading.sentences import first_word
from rafs.reading.spans import Span
from rafs.reading.values import MAX_SENTENCE, numbers_in, stated_parts, stated_value, unwrapped, with_unit
from rafs.reading.words import DOUBTING, PLANNING

CLOSING_SENTENCES = 3
"""Sentences at the end in which an answer is looked for when nothing marks it."""

STATED_SENTENCES = 40
"""Sentences at the end in which a marked answer is looked for."""

MAX_ASKED = 120
"""Characters at the end of a problem that are taken for its question."""

MAX_WORDS = 4
"""Words in an answer that is a name or a phrase."""

_CHOICE = r"(?:option|choice|opción|opção|alternativa)(?:[ ]|\\?_)\(?(?-i:[A-J])\b\)?"
_ANSWER = r"(?:answer(?:s(?![ ]is))?|respuesta|resposta|réponse|antwort|risposta|ответ)(?:[ ](?:finale?|corr?ec?t[ae]))?"
_IS = r"is|are|(?:would|should|must|will)[ ]be|es|é|est|ist|lautet|è"
_MARKER = re.compile(
    rf"""(?={_CHOICE}\**(?::|\.?$)) | \#\#\#\#(?!\#) | ^A:
    | ^[*_]*(?:final[ ]|end)?{_ANSWER}[*_]*(?:$|[ ]?[–—]|[ ]-[ ])
    | (?:答案|答え|정답|正确选项)(?:应该?)?[是为选は은]?[:】]* | 答\**: | (?:故|所以|因此|应)选择?:?
    | {_ANSWER}(?:[ ]to[ ][\w ]{{1,40}}?)?\**[ ]?(?::|=|(?:{_IS})\b(?![ ](?:not|nicht)\b):?)""",
    re.VERBOSE | re.IGNORECASE,
)
_MAY_MARK = re.compile(
    "answer|option|choice|opc|opç|alternativa|####|^a:|sp[ou]e?sta|éponse|antwort|ответ|[答选정]"
)
_WORD = re.compile(
    r"\\(?:text\w*|mbox|mathrm|begin|end)\s?\{[^{}]*+\}|\\[A-Za-z]++"
    r"|([A-Za-zÀ-ÖØ-öø-ÿ\u0400-\u04ff]{2,}+|[\u3040-\u9fff\uac00-\ud7a3]++)"
)
_MATHS_WORDS = frozenset([*RESERVED, "or", "and", "inf", "exp", "abs", "sec", "csc", "cot"])
_SHORT_WORDS = FUNCTION_WORDS | word_set("de el la le il es en un um er zu")
_ROOT = r"(?:\$|\\\( ?)?\b[a-z] ?= ?[^\s=,]{1,40}+(?: \\\))?"
_ALTERNATIVES = re.compile(rf"{_ROOT}(?:,? (?:or|o|ou|oder) {_ROOT}){{1,8}}$")
_LETTER = r"(?:\([A-J]\)|[A-J](?![A-Za-z']))"
_VERDICT = re.compile(
    rf"(?i:(?:yes|no|true|false)(?=[,.!]|$)|{_CHOICE})"
    rf"|{_LETTER}(?:(?:,? and |[,;和] ?){_LETTER})++|\([A-J]\)|[A-J](?=[).:,;。*\u3040-\u9fff])"
)
_ASKS_A_VALUE = re.compile(r"\b(?:how (?:many|much)|what|find|calculate|compute)\b", re.IGNORECASE)
_JUDGEMENTS = word_set("correct wrong incorrect verified confirmed consistent valid reasonable follows")
"""In "the answer is correct", these speak of an answer and are none."""
_EXPLANATION = re.compile(
    r"\W*+(?:here(?:['’]s| is| are)|explanation|reasoning|solution|steps|why|this is because|because|to see"
    r"|explicaci|explicaç|explication|erklärung|voici|解析|解释)",
    re.IGNORECASE,
)
_GLOSS = re.compile(
    r"^\W*+(?:this|that|which|or|in other|for|equivalently|where|when|here|since|because)\b"
    r"|\b(?:if|not|otherwise|next|check\w*|would|approximately|about|roughly|means|other|remaining|each|per)\b|≈|\\approx",
    re.IGNORECASE,
)
_NEW_SENTENCE = re.compile(r"(?:[\s$*.]|\\[)\]])*+(?=[A-Z][a-z])")
_BARE_VALUE = re.compile(r"-?[$€£]?\d[\d,./]*+%?(?: [a-z]++)?")
_TOPIC = re.compile(r"[a-z]{4,}")


class FoundAnswer(NamedTuple):
    """An answer and where it stands."""

    text: str
    span: Span
    marked: bool
    """The trace called it the answer, with a box or in words."""


def find_answer(text: str, sentences: Sequence[Span], boxes: Boxes, problem: str) -> FoundAnswer | None:
    """The answer that the sentences end on. A box is preferred, unless an answer is plainly stated later."""
    boxed = _boxed(text, boxes)
    if boxed and not any(map(str.isalnum, text[boxes.end : sentences[-1].end if sentences else 0])):
        return boxed
    sentences = without_sign_off(text, sentences)
    marked = _stated(text, sentences, boxes, problem) or boxed
    working = without_check(text, sentences, problem)
    if marked:
        return _revised(text, working, marked, problem) or marked
    closing = _closing(text, working, problem) or (
        _closing(text, sentences, problem) if len(working) < len(sentences) else None
    )
    return _opening(text, working, closing, problem) or closing


def joined(parts: Sequence[FoundAnswer]) -> FoundAnswer:
    """One answer that lists the parts, and spans them all."""
    span = Span(parts[0].span.start, parts[-1].span.end)
    return FoundAnswer(", ".join(part.text for part in parts), span, parts[-1].marked)


def _at(text: str, *spans: Span, marked: bool) -> FoundAnswer:
    return joined([FoundAnswer(text[span.start : span.end], span, marked) for span in spans])


def _boxed(text: str, boxes: Boxes) -> FoundAnswer | None:
    if not boxes.parts:
        return None
    found = _at(text, *boxes.parts, marked=True)
    distinct = dict.fromkeys(text[start:end] for start, end in boxes.parts)
    if len(distinct) == len(boxes.parts) or boxes.may_repeat:
        return found
    return (
        found._replace(text=", ".join(distinct))
        if len(distinct) > 1
        else _at(text, boxes.parts[-1], marked=True)
    )


def _stated(text: str, sentences: Sequence[Span], boxes: Boxes, problem: str) -> FoundAnswer | None:
    """The value after the last marker such as `####` or "the answer is"."""
    for index in reversed(range(max(0, len(sentences) - STATED_SENTENCES), len(sentences))):
        sentence = sentences[index]
        if boxes.parts and sentence.start < boxes.end:
            break
        written = text[sentence.start : sentence.end]
        markers = list(_MARKER.finditer(written)) if _MAY_MARK.search(written.lower()) else []
        if not markers or written.endswith("?"):
            continue
        phrase = unwrapped(text, Span(sentence.start + markers[-1].end(), sentence.end))
        if phrase.start == phrase.end and (below := sentences[index + 1 :]):
            if not boxes.parts and (listed := _listed(text, below, problem)):
                return listed
            phrase = unwrapped(text, below[0])
        if _is_maths(text, phrase):
            return _at(text, phrase, marked=True)
        is_at_an_end = index == 0 or len(sentences) - 1 - index <= CLOSING_SENTENCES
        if not boxes.parts and is_at_an_end and (spans := _in_phrase(text, phrase, problem)):
            return _at(text, *spans, marked=True)
    return None


def _in_phrase(text: str, phrase: Span, problem: str) -> list[Span]:
    """The answer in the words after a marker: a verdict, a list of quantities, a value or a name."""
    if verdict := _yes_no_or_letter(text, phrase):
        return [verdict]
    parts = stated_parts(text, phrase, problem)
    if parts and (Question(problem).asks_for_several() or _is_bare_list(text, phrase, parts)):
        return parts
    if value := stated_value(text, phrase, problem):
        return [value]
    return [phrase] if _is_name(text, phrase) else []


def _is_bare_list(text: str, phrase: Span, parts: Sequence[Span]) -> bool:
    """Such as "9 hens and 5 goats", where only a noun and a conjunction follow each value."""
    gaps = (text[a.end : b.start].split() for a, b in pairwise(parts))
    is_last_joined = any(map(str.isalpha, text[parts[-2].end : parts[-1].start].split()[-1:]))
    return parts[0].start == phrase.start and is_last_joined and all(len(gap) <= 2 for gap in gaps)


def _listed(text: str, lines: Sequence[Span], problem: str) -> FoundAnswer | None:
    """The values of a list with one part of the answer on each line."""
    if not 1 < len(lines) <= ASIDE_SENTENCES or not Question(problem).asks_for_several():
        return None
    if not all("\n" in text[a.end : b.start] for a, b in pairwise(lines)):
        return None
    values = [value for line in lines if (value := stated_value(text, line, problem))]
    return _at(text, *values, marked=True) if len(values) == len(lines) else None


def _revised(text: str, sentences: Sequence[Span], marked: FoundAnswer, problem: str) -> FoundAnswer | None:
    """The other answer on which a trace ends after it marked one, as one whose think tags were stripped may.

    The last sentence must answer the question, with a new number, and not explain the marked answer.
    """
    if not sentences or sentences[-1].end <= marked.span.end:
        return None
    last = sentences[-1]
    if last.start < marked.span.end:
        if not (rest := _NEW_SENTENCE.match(text, marked.span.end + text.startswith("}", marked.span.end))):
            return None
        last = Span(min(rest.end(), last.end), last.end)
    if last.start == last.end or text[last.start].islower():
        return None
    if not (closing := _closing(text, [last], problem)):
        return None
    is_formula = not prose_words(text[last.start : last.end]) and sentences[-2:][0].start > marked.span.end
    written = text[sentences[-2].start if is_formula else last.start : last.end]
    between = text[marked.span.end : last.start]
    is_taken_back = not DOUBTING.isdisjoint(_TOPIC.findall(between.lower()))
    if _GLOSS.search(written) and not is_taken_back:
        return None
    numbers, stated = numbers_in(written), numbers_in(closing.text)
    is_sole = numbers - numbers_in(problem) == stated or (
        "=" in written and not stated <= numbers_in(problem)
    )
    if numbers & numbers_in(marked.text) or not (is_sole or is_taken_back) or "```" in between:
        return None
    asked = {*_TOPIC.findall(problem[-MAX_ASKED:].lower()), "answer"} - FUNCTION_WORDS
    answers_it = (
        is_taken_back
        or closing.span == unwrapped(text, last)
        or text.endswith("**", 0, closing.span.start)
        or not asked.isdisjoint(_TOPIC.findall(written.lower()))
        or (not problem and numbers == stated)
    )
    if not answers_it or units_differ(with_unit(text, marked.span), with_unit(text, closing.span)):
        return None
    return closing if plainly_differ(marked.text, closing.text, problem) else None


def _opening(
    text: str, sentences: Sequence[Span], closing: FoundAnswer | None, problem: str
) -> FoundAnswer | None:
    """An answer that comes first and is then explained, unless the explanation concludes with another."""
    if len(sentences) <= 1 or "=" in text[slice(*(first := sentences[0]))]:
        return None
    phrase = unwrapped(text, first)
    is_bare = bool(_BARE_VALUE.fullmatch(text, *phrase))
    if not (is_bare or "**" in text[slice(*first)] or _EXPLANATION.match(text, *sentences[1])):
        return None
    value = phrase if is_bare else stated_value(text, first, problem)
    if not value or first_word(text, first) in PLANNING or text[first.end - 1] in ":?":
        return None
    numbers, givens = numbers_in(text[slice(*value)]), numbers_in(problem)
    if numbers <= givens or (closing and numbers_in(closing.text) == numbers):
        return None
    is_new = closing and not numbers_in(closing.text) <= givens
    is_reached = numbers <= numbers_in(text[first.end : sentences[-1].end])
    is_explained = is_bare or _EXPLANATION.match(text, *sentences[1])
    if is_new and not (is_explained and is_reached and not concludes(text, sentences[-1])):
        return None
    return _at(text, value, marked=False)


def _closing(text: str, sentences: Sequence[Span], problem: str) -> FoundAnswer | None:
    """The value in the last sentence that has one, or its values if the problem asks for several."""
    value = _closing_value(text, sentences, problem)
    if value is None:
        return None
    home = next(one for one in reversed(sentences) if one.start <= value.start)
    has_several = len(numbers_in(text[home.start : home.end])) > 1
    if has_several and Question(problem).asks_for_several() and (parts := stated_parts(text, home, problem)):
        return _at(text, *parts, marked=False)
    return _at(text, value, marked=False)


def _closing_value(text: str, sentences: Sequence[Span], problem: str) -> Span | None:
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
        word.lower() in _SHORT_WORDS if len(word) == 2 and word.isascii() else not word.isupper()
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
    words = text[phrase.start : phrase.end].lower().split(maxsplit=MAX_WORDS)
    is_label = text.endswith(":", *phrase)
    return (
        0 < len(words) <= MAX_WORDS
        and not is_label
        and _JUDGEMENTS.isdisjoint(word.strip("!") for word in words[-1:])
    )
