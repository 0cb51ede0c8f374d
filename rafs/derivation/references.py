"""Tells the numbers that speak of the writing itself from those that are quantities of the problem."""

import re
from collections.abc import Sequence

from rafs.derivation.checks import Finding
from rafs.derivation.passage import Passage, Sentence
from rafs.derivation.quantities import topic
from rafs.derivation.resolver import is_plain_fraction
from rafs.maths import Node
from rafs.maths.words import word_set
from rafs.reading import Span

NEARBY = 32
"""Characters on each side of a number that can say what it is."""

_CASE = re.compile(r"[*_]*[a-z]{3,} #?\d{1,2}[:)]")
_PARTS = word_set("step steps equation equations")
_BEFORE = re.compile(r"\b(?:steps?|equations?) (?:\(?\d\)?,? (?:and |to )?)*+[(#]?$")
_AFTER = re.compile(r" (?:(?:simple|easy|short|main) )?steps\b")
_STATES_A_VALUE = re.compile(r"\b(?:is|are|was|be|gets?|gives?|makes?|equals?) \W{0,3}\d")
_STAIRS = word_set("step steps stairs staircase")


def without_small_talk(
    sentences: Sequence[Sentence], problem: Passage, findings: Sequence[Finding], answer: Span | None
) -> Sequence[Sentence]:
    """The sentences from the first to the last that holds maths, a result or anything of the problem."""
    subject, checked = topic(problem.statement_words), {finding.sentence for finding in findings}
    stated = (chain.sides[0].walk() for sentence in problem.statement for chain in sentence.chains)
    givens = {node.value for nodes in stated for node in nodes} - {None}

    def matters(at: int) -> bool:
        one = sentences[at]
        sides = (side for chain in one.chains for side in chain.sides)
        return bool(
            one in checked
            or one.kind != "prose"
            or (answer and one.start < answer.end and answer.start < one.end)
            or any(chain.relations for chain in one.chains)
            or any(len(side.args) > 1 and not is_plain_fraction(side) for side in sides)
            or any(side.value in givens for chain in one.chains for side in chain.sides)
            or _STATES_A_VALUE.search(one.lower)
            or not subject.isdisjoint(topic(one.words))
        )

    places = range(len(sentences))
    first = next(filter(matters, places), 0)
    last = next(filter(matters, reversed(places)), len(sentences)) if answer else len(sentences)
    return sentences[first : last + 1]


def is_reference(number: Node, sentence: Sentence, problem: Passage) -> bool:
    """Whether a lone number is as in `Case 2:`, `from step 2` or `in three steps`, and counts no stairs."""
    text, start, end = sentence.lower, number.start - sentence.start, number.end - sentence.start
    if 0 <= start < NEARBY // 2 and _CASE.fullmatch(text, 0, start + len(number.name) + 1):
        return True
    if _PARTS.isdisjoint(sentence.words) or not _STAIRS.isdisjoint(problem.statement_words):
        return False
    after = _AFTER.search(text, start, end + NEARBY)
    return bool(
        _BEFORE.search(text, max(start - NEARBY, 0), max(start, 0)) or (after and after.start() <= end)
    )
