"""Groups sentences into the steps that a person would see."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise

from rafs.reading.sentences import Sentence
from rafs.reading.spans import Span

MIN_STEPS = 3
"""A layout that gives fewer steps than this doesn't show the work, so the next finer one is used."""

MAX_SENTENCES = 10
"""A paragraph or line with more sentences than this is more than one step."""

_BULLETS = "-*+•> \t"
"""A marker with more than these opens a numbered item, a labelled step or a section."""


class _Break(IntEnum):
    """How firmly a sentence is set apart from the one before."""

    NONE = 0
    SENTENCE = 1
    LINE = 2
    PARAGRAPH = 3


def group_steps(text: str, sentences: Sequence[Sentence]) -> Iterator[Span]:
    """The steps of one passage: its paragraphs and numbered items, else its lines, else its sentences."""
    if not sentences:
        return
    breaks = [_Break.PARAGRAPH, *(_break_between(text, *pair) for pair in pairwise(sentences))]
    level = _Break.PARAGRAPH
    if not any(text[marker:start].strip(_BULLETS) for marker, start, _ in sentences):
        level = max(sorted(breaks)[-MIN_STEPS:][0], _Break.SENTENCE)
    for first, stop in _runs(breaks, 0, len(breaks), level):
        yield Span(sentences[first].marker, sentences[stop - 1].end)


def _runs(breaks: Sequence[int], first: int, stop: int, level: int) -> Iterator[tuple[int, int]]:
    starts = [first, *(index for index in range(first + 1, stop) if breaks[index] >= level), stop]
    for start, end in pairwise(starts):
        if end - start > MAX_SENTENCES and level > _Break.SENTENCE:
            yield from _runs(breaks, start, end, level - 1)
        else:
            yield start, end


def _break_between(text: str, before: Sentence, after: Sentence) -> _Break:
    gap = text[before.end : after.marker]
    lines = gap.count("\n")
    indented = lines > 0 and gap[-1] != "\n"
    if not indented and text[after.marker : after.start].strip(_BULLETS):
        return _Break.PARAGRAPH
    if _is_heading(text, before):
        return _Break.NONE
    if lines == 0:
        return _Break.SENTENCE
    return _Break.PARAGRAPH if lines > 1 and not indented else _Break.LINE


def _is_heading(text: str, sentence: Sentence) -> bool:
    """Whether the sentence only names or introduces what follows."""
    return (
        text[sentence.end - 1] == ":"
        or (text[sentence.marker] == "#" and sentence.marker < sentence.start)
        or (text.startswith("**", sentence.start) and text.endswith("**", 0, sentence.end))
    )
