"""Stability: whether the traces that share an answer also share their reasons."""

import math
from collections.abc import Mapping, Sequence

from rafs.derivation import Derivation, Pool
from rafs.maths.words import FUNCTION_WORDS
from rafs.models import Embedder, Entailment
from rafs.similarity import dice

SAME_GIVENS = 0.7
"""The similarity of two routes from the same givens that share no value on the way: two valid methods."""
FLOOR = 0.05
STORY_CHARACTERS = 400

Pair = tuple[Derivation, Derivation]


def stability(derivation: Derivation, pool: Pool, prose: Mapping[Pair, float]) -> float | None:
    """The mean similarity to the samples that share this trace's answer, or `None` if there are none."""
    peers = pool.peers(derivation) if len(pool) > 1 else []
    if not peers:
        return None
    return max(FLOOR, math.fsum(_similarity(derivation, peer, prose) for peer in peers) / len(peers))


def prose_pairs(derivation: Derivation, pool: Pool) -> list[Pair]:
    """The comparisons that have too little maths to go on."""
    peers = pool.peers(derivation) if len(pool) > 1 else []
    return [(derivation, peer) for peer in peers if _is_prose(derivation) or _is_prose(peer)]


def compare_prose(pairs: Sequence[Pair], embedder: Embedder, nli: Entailment) -> dict[Pair, float]:
    """The cosine of the two stories' embeddings, less the chance that one contradicts the other."""
    stories = [(_story(first), _story(second)) for first, second in pairs]
    vectors = embedder.embed([story for pair in stories for story in pair])
    relations = nli.relations([(min(pair), max(pair)) for pair in stories])
    return {
        pair: min(max(float(vectors[2 * at] @ vectors[2 * at + 1]), 0), 1) * (1 - relation.contradiction / 2)
        for at, (pair, relation) in enumerate(zip(pairs, relations, strict=True))
    }


def _similarity(first: Derivation, second: Derivation, prose: Mapping[Pair, float]) -> float:
    if _is_prose(first) or _is_prose(second):
        words = (member.passage.words - FUNCTION_WORDS for member in (first, second))
        return prose[first, second] if (first, second) in prose else dice(*words, empty=1.0)
    answer = {first.conclusion and first.conclusion.claim}
    route = dice(first.claims - answer, second.claims - answer, empty=1.0)
    givens = SAME_GIVENS * dice(first.givens_used, second.givens_used, empty=1.0)
    return givens + (1 - givens) * route


def _is_prose(derivation: Derivation) -> bool:
    return len(derivation.claims) < 2 and not derivation.givens_used


def _story(derivation: Derivation) -> str:
    return derivation.trace.text[-STORY_CHARACTERS:]
