"""Two views of where a trace goes wrong, and the way from each to the other.

One gives each step its probability of being valid if those before it are. The other gives the probability
that no step is wrong, and each step's share of the rest.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from operator import mul


def first_error_chances(steps: Sequence[float]) -> list[float]:
    """For each step, the probability that it is the first wrong one.

    Example:
        >>> first_error_chances([0.5, 0.5, 1.0])
        [0.5, 0.25, 0.0]
    """
    surviving = accumulate(steps, mul, initial=1.0)
    return [before * (1 - step) for before, step in zip(surviving, steps, strict=False)]


def step_probabilities(overall: float, weights: Sequence[float]) -> list[float]:
    """Step probabilities whose product is `overall`, with chances of the first error in these proportions.

    Example:
        >>> step_probabilities(0.25, [2, 1, 0])
        [0.5, 0.5, 1.0]
    """
    # Summed from the end, so that the little which is left after a near-certain error isn't rounded away.
    later = list(accumulate(reversed(weights), initial=0.0))[::-1]
    surviving = [overall + (1 - overall) * share / (later[0] or 1) for share in later]
    return [after / before if before else 1.0 for before, after in pairwise(surviving)]
