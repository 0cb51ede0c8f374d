"""Three ways in which two solutions can be alike, each from 0 to 1."""

import math
from statistics import geometric_mean

from rapidfuzz.distance import Levenshtein

from rafs.integrity.contamination.content import Content


def similarities(first: Content, second: Content) -> tuple[float | None, float, float]:
    """Tree similarity (`None` unless both hold Python), BLEU and edit similarity. Each is symmetric."""
    trees = first.nodes and second.nodes
    return (
        Levenshtein.normalized_similarity(first.nodes, second.nodes) if trees else None,
        (bleu(first, second) + bleu(second, first)) / 2,
        Levenshtein.normalized_similarity(first.tokens, second.tokens),
    )


def bleu(candidate: Content, reference: Content, *, penalise_brevity: bool = True) -> float:
    """BLEU-4 on n-grams within a line, so that the order of hunks and files doesn't matter.

    One is added to the counts of longer n-grams, or a short solution would score 0 for lack of any.
    """
    precisions = [
        ((ours & theirs).total() + bool(index)) / (ours.total() + bool(index))
        for index, (ours, theirs) in enumerate(zip(candidate.ngrams, reference.ngrams, strict=True))
    ]
    brevity = math.exp(min(0, 1 - len(reference.tokens) / len(candidate.tokens))) if penalise_brevity else 1
    return brevity * geometric_mean(precisions) if all(precisions) else 0.0
