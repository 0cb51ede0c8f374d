"""From text to a decision."""

from rafs.scorer.request import MAX_SAMPLES, Request
from rafs.scorer.scorer import Scorer, score_trace, scorer_for, shared_scorer

__all__ = ["MAX_SAMPLES", "Request", "Scorer", "score_trace", "scorer_for", "shared_scorer"]
