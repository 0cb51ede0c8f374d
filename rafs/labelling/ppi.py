"""Prediction-powered inference for a rate, with an interval that holds at small counts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

TAIL = 0.025
"""The probability beyond each end of a 95% interval."""
SURPRISES = 2
"""Prediction errors that are assumed beyond those in the sample: one miss and one false alarm. Without
them, a small sample that happens to agree with the predictions gets too narrow an interval."""


class Estimate(NamedTuple):
    """A rate and its 95% interval."""

    value: float
    low: float
    high: float


def prediction_powered(
    labels: ArrayLike, predicted: ArrayLike, population: ArrayLike, problem_sizes: ArrayLike
) -> Estimate:
    """Estimate a rate from a labelled random sample and a prediction for every trace.

    The estimate is that of PPI++: the labels' mean, moved by how far the sample's predictions are from the
    population's. Their weight is fitted, so predictions that say nothing are ignored. In place of the normal
    interval, which fails on rare events, it has Clopper and Pearson's at the effective sample size.

    Args:
        labels: 1 or 0 for each trace of the sample.
        predicted: The predicted probability of a 1, for the same traces.
        population: The same for all traces, the sample included.
        problem_sizes: How many of all traces each problem has. Those of one problem are taken to go
            together, so the interval also covers the choice of problems.

    Returns:
        The rate and its 95% interval.

    Example:
        >>> estimate = prediction_powered([1, 0, 0, 0], [1, 0, 0, 0], [1] * 25 + [0] * 75, [1] * 100)
        >>> estimate.low < estimate.value == 0.25 < estimate.high
        True
    """
    from scipy.special import betaincinv

    y, f, everyone, sizes = (np.asarray(one, float) for one in (labels, predicted, population, problem_sizes))
    count, total = len(y), len(everyone)
    dy, df = y - y.mean(), f - f.mean()
    weight = float(np.clip(df @ dy / (df @ df), 0, 1)) if count > 2 and df.any() else 0.0
    value = float(np.clip(y.mean() + weight * (everyone.mean() - f.mean()), 0, 1))

    residuals = dy - weight * df
    # The fitted weight costs one degree of freedom.
    unexplained = residuals @ residuals * (count - 1) / max(count - 2, 1)
    variance_ratio = min(1, (unexplained + SURPRISES) / (dy @ dy + SURPRISES))
    trials = 1 / (variance_ratio * (1 / count - 1 / total) + sizes @ sizes / total**2)
    hits, misses = value * trials, (1 - value) * trials
    low = float(betaincinv(hits, misses + 1, TAIL)) if hits else 0.0
    high = float(betaincinv(hits + 1, misses, 1 - TAIL)) if misses else 1.0
    return Estimate(value, low, high)
