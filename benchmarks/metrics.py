"""Measures of detection, and their bootstrap intervals."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import accuracy_score, roc_auc_score

from rafs.calibration import processbench_f1

DRAWS = 1000
"""Bootstrap resamples: 25 of them lie beyond each end of a 95% interval."""


def auroc(flawed: ArrayLike, suspicion: ArrayLike) -> float:
    """The chance that a flawed trace is more suspect than a clean one. NaN unless both kinds are there."""
    return float(roc_auc_score(flawed, suspicion)) if np.any(flawed) and not np.all(flawed) else np.nan


def banded_auroc(
    flawed: NDArray[np.bool_], suspicion: NDArray[np.float64], length: NDArray[np.int64]
) -> float:
    """AUROC over only the pairs of traces that lie in the same fifth by length. NaN if there are none."""
    bands = np.digitize(length, np.quantile(length, [0.2, 0.4, 0.6, 0.8]))
    members = [bands == band for band in np.unique(bands)]
    pairs = np.array([flawed[rows].sum() * (~flawed[rows]).sum() for rows in members])
    areas = np.array([auroc(flawed[rows], suspicion[rows]) for rows in members])
    return float(np.nansum(areas * pairs) / pairs.sum()) if pairs.any() else np.nan


def f1(label: NDArray[np.int64], predicted: NDArray[np.int64]) -> float:
    """ProcessBench's F1 in percent, from first wrong steps (-1 for none). NaN unless both kinds are there."""
    flawed = label >= 0
    if flawed.all() or not flawed.any():
        return np.nan
    accuracies = (accuracy_score(label[rows], predicted[rows]) for rows in (flawed, ~flawed))
    return 100 * float(processbench_f1(*accuracies))


def interval(measure: Callable[..., float], *columns: ArrayLike, digits: int = 2) -> str:
    """The measure of the columns, with its 95% bootstrap interval. Resamples that give NaN are left out."""
    arrays = [np.asarray(column) for column in columns]
    draws = np.random.default_rng(0).integers(len(arrays[0]), size=(DRAWS, len(arrays[0])))
    low, high = np.nanquantile(
        [measure(*(array[rows] for array in arrays)) for rows in draws], [0.025, 0.975]
    )
    return f"{measure(*arrays):.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def percent(hits: ArrayLike) -> str:
    """The share of true values, in percent, with its interval."""
    return interval(lambda rows: 100 * rows.mean(), hits, digits=1)
