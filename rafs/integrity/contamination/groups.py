"""Mann-Whitney's U: do one group's problems score higher than another's?"""

from collections.abc import Sequence
from dataclasses import dataclass

from rafs.errors import InputError
from rafs.rates import Z_95

# An AUROC of 0 or 1 is itself a root of the interval's equation, so the search starts this far from it.
_OFFSET = 1e-9


@dataclass(frozen=True)
class Comparison:
    """The first group's scores against the second's."""

    sizes: tuple[int, int]
    u: float
    """The smaller of the two statistics: 0 when the groups don't overlap."""
    p: float
    """Two-sided."""
    auroc: float
    """The chance that a problem of the first group outscores one of the second."""
    low: float
    high: float

    @property
    def r(self) -> float:
        """The rank-biserial correlation, from -1 to 1."""
        return 2 * self.auroc - 1


def compare_scores(first: Sequence[float], second: Sequence[float]) -> Comparison:
    """Compare two groups of scores with the Mann-Whitney U test.

    Args:
        first: The scores of one group.
        second: Those of the other.

    Returns:
        The test's result, and the AUROC of `first` over `second` with its 95% interval.

    Raises:
        InputError: If a group is empty.

    Example:
        >>> comparison = compare_scores([0.9, 0.8, 0.7], [0.1, 0.2, 0.3, 0.4, 0.5, 0.6])
        >>> comparison.u, round(comparison.p, 3)
        (0.0, 0.024)
    """
    from scipy.stats import mannwhitneyu

    if not (len(first) and len(second)):
        raise InputError("each group needs at least one score")
    test, pairs = mannwhitneyu(first, second), len(first) * len(second)
    wins = float(test.statistic)
    p = float(test.pvalue) if len({*first, *second}) > 1 else 1.0
    sizes = len(first), len(second)
    return Comparison(sizes, min(wins, pairs - wins), p, wins / pairs, *_interval(wins / pairs, *sizes))


def _interval(auroc: float, m: int, n: int) -> tuple[float, float]:
    """Newcombe's score interval. Unlike a bootstrap, it keeps a width when the groups don't overlap."""
    from scipy.optimize import brentq

    def excess(true: float) -> float:
        shape = 1 + ((m + n) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
        return (auroc - true) ** 2 - Z_95**2 * true * (1 - true) * shape / (m * n)

    low = brentq(excess, 0, auroc - _OFFSET) if auroc > _OFFSET else 0.0
    high = brentq(excess, auroc + _OFFSET, 1) if auroc < 1 - _OFFSET else 1.0
    return low, high
