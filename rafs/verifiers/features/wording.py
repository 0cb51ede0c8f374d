"""The kinds of reasoning that a claim's prose signals, such as doubting or assuming."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rafs.derivation import Sentence
from rafs.maths.words import word_set


class CueFeatures(NamedTuple):
    doubts: bool
    assumes: bool
    rounds: bool
    generalises: bool
    denies: bool
    observes: bool
    counts: bool
    draws: bool


_CUES = {
    "doubts": "however seems seem mistake incorrect wrong error oops wait contradiction confusion"
    " misunderstanding reconsider reevaluate correction corrected impossible oversight",
    "assumes": "assume assuming assumption suppose likely typically usually probably might guess suggests"
    " presumably simplicity trial inspection",
    "rounds": "round rounded rounding nearest roughly",
    "generalises": "always never none must unique possible maximum minimum",
    "denies": "not cannot neither nor doesn",
    "observes": "notice observe clearly symmetry pattern",
    "counts": "ways choices cases arrangements outcomes combinations choose",
    "draws": "triangle angle circle parallel perpendicular similar midpoint diagonal radius",
}
_CUE_OF = {word: name for name, words in _CUES.items() for word in word_set(words)}
DOUBTS = word_set(_CUES["doubts"]) | word_set(_CUES["assumes"])
_CUE_WORDS = frozenset(_CUE_OF)


def cue_features(sentences: Iterable[Sentence]) -> CueFeatures:
    """Flags and not counts, so that saying a thing twice, or at length, changes nothing."""
    found: frozenset[str] = frozenset()
    for one in sentences:
        found |= one.words & _CUE_WORDS
    return _flags(found)


@lru_cache(maxsize=1 << 10)
def _flags(words: frozenset[str]) -> CueFeatures:
    cues = {_CUE_OF[word] for word in words}
    return CueFeatures(*[name in cues for name in CueFeatures._fields])
