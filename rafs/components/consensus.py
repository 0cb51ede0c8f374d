"""Consensus: how far the samples agree on an answer, and on this one."""

import math

from rafs.derivation import Derivation, Pool

SMOOTHING = 0.05
"""Disagreement alone never gives less than this."""


def consensus(derivation: Derivation, pool: Pool) -> float | None:
    """One minus the answers' normalised entropy, scaled by this answer's share of the modal count.

    A sample with no answer counts in K and agrees with nothing, so it adds entropy as a lone answer does.
    """
    if len(pool) == 1:
        return None
    share = pool.answers[derivation.answer] / pool.modal_count if derivation.answer else 0.0
    # With entropy H = log K - sum(n log n) / K over the clusters, this is 1 - H / log K.
    agreement = math.fsum(n * math.log(n) for n in pool.answers.values()) / (len(pool) * math.log(len(pool)))
    return min(1.0, SMOOTHING + (1 - SMOOTHING) * agreement * share)
