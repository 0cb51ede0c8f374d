"""Finds an answer that words such as "the answer is" mark, in any of several languages."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rafs.maths.answers.question import Question
from rafs.reading.asides import ASIDE_SENTENCES
from rafs.reading.boxes import Boxes
from rafs.reading.closing import CLOSING_SENTENCES
from rafs.reading.found import FoundAnswer, found_at
from rafs.reading.phrases import CHOICE, is_maths, is_name, yes_no_or_letter
from rafs.reading.spans import Span
from rafs.reading.values import stated_parts, stated_value, unwrapped

STATED_SENTENCES = 40
"""Sentences at the end in which a marked answer is looked for."""

_ANSWER = (
    r"(?:answer(?:s(?![ ]is))?|respuesta|resposta|réponse|antwort|risposta|ответ)"
    r"(?:[ ](?:finale?|correc?t[ae]))?"
)
_IS = r"is|are|(?:would|should|must|will)[ ]be|es|é|est|ist|lautet|è"
_MARKER = re.compile(
    rf"""(?={CHOICE}\**(?::|\.?$)) | \#\#\#\#(?!\#)
    | ^A: | (?:(?<=[^\w,;:][ ])|(?<=\d:[ ]))(?-i:A):(?=[ ]\S+$)
    | ^[*_]*(?:final[ ]|end)?{_ANSWER}[*_]*(?:$|[ ]?[–—]|[ ]-[ ])
    | (?:答案|答え|정답|正确选项)(?:应该?)?[是为选は은]?[:】]* | 答\**: | (?:故|所以|因此|应)选择?:?
    | {_ANSWER}(?:[ ]to[ ][\w ]{{1,40}}?)?\**[ ]?(?::|=|(?:{_IS})\b(?![ ](?:not|nicht)\b):?)""",
    re.VERBOSE | re.IGNORECASE,
)
# A plain search for these is much faster than `_MARKER`, and most sentences have none.
_MAY_MARK = re.compile(
    "answer|option|choice|opc|opç|alternativa|####|^a:| a:|sp[ou]e?sta|éponse|antwort|ответ|[答选정]"
)


def stated_answer(text: str, sentences: Sequence[Span], boxes: Boxes, problem: str) -> FoundAnswer | None:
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
        if is_maths(text, phrase):
            return found_at(text, phrase, marked=True)
        is_at_an_end = index == 0 or len(sentences) - 1 - index <= CLOSING_SENTENCES
        if not boxes.parts and is_at_an_end and (spans := _in_phrase(text, phrase, problem)):
            return found_at(text, *spans, marked=True)
    return None


def _in_phrase(text: str, phrase: Span, problem: str) -> list[Span]:
    """The answer in the words after a marker: a verdict, a list of quantities, a value or a name."""
    if verdict := yes_no_or_letter(text, phrase):
        return [verdict]
    parts = stated_parts(text, phrase, problem)
    if parts and (Question(problem).asks_for_several() or _is_bare_list(text, phrase, parts)):
        return parts
    if value := stated_value(text, phrase, problem):
        return [value]
    return [phrase] if is_name(text, phrase) else []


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
    return found_at(text, *values, marked=True) if len(values) == len(lines) else None
