"""Measures of detection, with bootstrap intervals and thresholds that are chosen out of fold."""

import hashlib
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

DRAWS = 1000
FOLDS = 5


def problem_key(problem: str) -> str:
    """Equal for one problem in two data sets, whatever its spacing and punctuation."""
    return "".join(filter(str.isalnum, problem.lower()))


def folds_of(problems: Sequence[str]) -> NDArray[np.int64]:
    """A fold for each row, the same for all the rows of one problem."""
    return np.array([hashlib.sha256(problem_key(text).encode()).digest()[2] % FOLDS for text in problems])


def auroc(flawed: ArrayLike, suspicion: ArrayLike) -> float:
    """The chance that a flawed trace is more suspect than a clean one. Not a number without both kinds."""
    flawed, suspicion = np.asarray(flawed, dtype=bool), np.asarray(suspicion, dtype=float)
    clean = np.sort(suspicion[~flawed])
    if not len(clean) or not flawed.any():
        return float("nan")
    below = sum(np.searchsorted(clean, suspicion[flawed], side).mean() for side in ("left", "right"))
    return float(below / 2 / len(clean))


def banded_auroc(
    flawed: NDArray[np.bool_], suspicion: NDArray[np.float64], length: NDArray[np.int64]
) -> float:
    """AUROC over only the pairs of traces that lie in the same fifth by length."""
    bands = np.digitize(length, np.quantile(length, [0.2, 0.4, 0.6, 0.8]))
    members = [bands == band for band in range(5)]
    pairs = [flawed[rows].sum() * (~flawed[rows]).sum() for rows in members]
    return float(np.average([auroc(flawed[rows], suspicion[rows]) for rows in members], weights=pairs))


def f1(label: NDArray[np.int64], predicted: NDArray[np.int64]) -> float:
    """ProcessBench's F1: the harmonic mean of the accuracies on flawed and on clean traces (label -1)."""
    flawed, clean = (np.mean(predicted[rows] == label[rows]) for rows in (label >= 0, label < 0))
    return float(200 * flawed * clean / max(flawed + clean, 1e-9))


def best_threshold(label: NDArray, suspicion: NDArray, step: NDArray, subset: NDArray) -> float:
    """The one threshold that gives the best mean F1 over the subsets."""

    def mean_f1(threshold: float) -> float:
        predicted = np.where(suspicion > threshold, step, -1)
        return float(np.mean([f1(label[subset == name], predicted[subset == name]) for name in set(subset)]))

    return float(max(np.quantile(suspicion, np.linspace(0.02, 0.98, 97)), key=mean_f1))


def interval(measure: Callable[..., float], *columns: ArrayLike, digits: int = 2) -> str:
    """The measure of the columns, with its 95% bootstrap interval."""
    arrays = [np.asarray(column) for column in columns]
    draws = np.random.default_rng(0).integers(len(arrays[0]), size=(DRAWS, len(arrays[0])))
    low, high = np.nanquantile(
        [measure(*(array[rows] for array in arrays)) for rows in draws], [0.025, 0.975]
    )
    return f"{measure(*arrays):.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def percent(hits: ArrayLike) -> str:
    """The share of true values, in percent, with its interval."""
    return interval(lambda rows: 100 * rows.mean(), hits, digits=1)
