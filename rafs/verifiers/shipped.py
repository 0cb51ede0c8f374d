"""The verifier that ships with the package."""

from collections.abc import Sequence

from rafs.derivation import Derivation, Pool

PRIOR_RISK = 0.1


def sentence_risks(traces: Sequence[tuple[Derivation, Pool]]) -> list[list[float]]:
    """For each sentence, minus the logarithm of the probability that it is valid: as yet, a flat prior."""
    counts = [len(derivation.passage.sentences) for derivation, _ in traces]
    return [[PRIOR_RISK / count for _ in range(count)] for count in counts]
