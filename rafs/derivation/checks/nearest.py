"""A number that is said to be rounded to the nearest place, and is rounded the other way."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding
from rafs.derivation.checks.part import Part
from rafs.maths import Exact, size
from rafs.maths.words import word_set

_PLACES: dict[str, Exact] = {
    "whole": 1,
    "integer": 1,
    "dollar": 1,
    "tenth": Fraction(1, 10),
    "hundredth": Fraction(1, 100),
    "cent": Fraction(1, 100),
    "thousandth": Fraction(1, 1000),
    "ten": 10,
    "hundred": 100,
    "thousand": 1000,
}
_NEAREST = re.compile(
    rf"\bround(?:ed|ing)?\b[^.]{{0,40}}? to the nearest ({'|'.join(_PLACES)})\b(?![- ](?:th|hun))"
)
_DIRECTED = word_set("up down since because must cannot can need least most but however not next")
"""Words that give a reason to round one way, such as a number of buses that must be enough."""


def check(part: Part, context: Context) -> Iterator[Finding]:
    """Compare the sentence's last number with the last one before it, which lies within one place of it."""
    for earlier, sentence in pairwise(part.sentences):
        if "nearest" not in sentence.words or not _DIRECTED.isdisjoint(sentence.words):
            continue
        numbers = [side for chain in (*earlier.chains, *sentence.chains) for side in chain.sides]
        if not (sentence.chains and len(numbers) > 1 and (match := _NEAREST.search(sentence.lower))):
            continue
        exact, stated = numbers[-2:]
        if not (stated.literal and isinstance(exact.value, Exact) and isinstance(stated.value, Exact)):
            continue
        place = _PLACES[match[1]]
        gap = size(exact.value - stated.value)
        if stated.value % place == 0 and place < 2 * gap < 2 * place:
            finding = Finding("nearest", "unchecked", sentence, stated.start, stated.end)
            yield finding.fail(round(exact.value / place) * place, proved=True)
