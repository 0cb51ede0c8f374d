"""Tells what kind of thing a phrase is: maths, prose, a verdict or a name."""

import re

from rafs.maths.symbols import RESERVED
from rafs.maths.words import FUNCTION_WORDS, singular, word_set
from rafs.reading.spans import Span
from rafs.reading.values import MAX_SENTENCE

MAX_ASKED = 200
"""Characters at the end of a problem in which its question is looked for."""

MAX_WORDS = 4
"""Words in an answer that is a name or a phrase."""

CHOICE = r"(?:option|choice|opción|opção|alternativa)(?:[ ]|\\?_)\(?(?-i:[A-J])\b\)?"
_WORD = re.compile(
    r"\\(?:text\w*|mbox|mathrm|begin|end)\s?\{[^{}]*+\}|\\[A-Za-z]++"
    r"|([A-Za-zÀ-ÖØ-öø-ÿ\u0400-\u1cff]{2,}+|[\u3040-\u9fff\uac00-\ud7a3]++)"
)
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_MATHS_WORDS = frozenset([*RESERVED, "or", "and", "inf", "exp", "abs", "sec", "csc", "cot"])
_SHORT_WORDS = FUNCTION_WORDS | word_set("de el la le il es en un um er zu")
_LETTER = r"(?:\([A-J]\)|[A-J](?![A-Za-z']))"
_VERDICT = re.compile(
    rf"(?i:(?:yes|no|true|false)(?=[,.!]|$)|{CHOICE})"
    rf"|{_LETTER}(?:(?:,? and |[,;和] ?){_LETTER})++|\([A-J]\)|[A-J](?=[).:,;。*\u3040-\u9fff])"
)
_JUDGEMENTS = word_set("correct wrong incorrect verified confirmed consistent valid reasonable follows")
"""In "the answer is correct", these speak of an answer and are none."""


def prose_words(text: str) -> int:
    """How many words are neither maths, such as `sqrt`, `xy` and `ABC`, nor set inside it with `\\text`."""
    return sum(
        word.lower() in _SHORT_WORDS if len(word) == 2 and word.isascii() else not word.isupper()
        for word in _WORD.findall(text)
        if word and word not in _MATHS_WORDS
    )


def is_maths(text: str, phrase: Span) -> bool:
    """Whether the phrase is maths from end to end."""
    written = text[phrase.start : phrase.end]
    if len(written) > MAX_SENTENCE or "\\boxed" in written:
        return False
    return any(map(str.isalnum, written)) and not prose_words(written)


def yes_no_or_letter(text: str, phrase: Span) -> Span | None:
    """A yes, a no or a choice letter that opens the phrase."""
    found = _VERDICT.match(text, *phrase)
    return Span(*found.span()) if found else None


def is_name(text: str, phrase: Span) -> bool:
    """Whether the phrase is a few words that may be an answer, and no label or comment on one."""
    words = text[phrase.start : phrase.end].lower().rstrip("!").split(maxsplit=MAX_WORDS)
    return 0 < len(words) <= MAX_WORDS and words[-1] not in _JUDGEMENTS and not words[-1].endswith(":")


def content_words(text: str) -> set[str]:
    """The crude stems of the words that say what a text is about."""
    return {singular(word) for word in _LETTERS.findall(text.lower()) if word not in FUNCTION_WORDS}


def question_of(problem: str) -> str:
    """A problem's last sentence, which is where it asks."""
    return problem[-MAX_ASKED:].rstrip(". \n").rpartition(". ")[2]


def question_words(problem: str) -> set[str]:
    """The content words of a problem's question."""
    return content_words(question_of(problem))
