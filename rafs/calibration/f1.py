"""ProcessBench's F1."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def processbench_f1(flawed_accuracy: ArrayLike, valid_accuracy: ArrayLike) -> NDArray[np.float64]:
    """The harmonic mean of the accuracies on flawed and on valid traces. Arrays are taken element-wise.

    Args:
        flawed_accuracy: The share of flawed traces whose first wrong step is named exactly.
        valid_accuracy: The share of valid traces in which no step is named.

    Returns:
        F1, from 0 to 1. It is 0 when either accuracy is.

    Example:
        >>> float(processbench_f1(0.25, 1.0))
        0.4
    """
    flawed, valid = np.asarray(flawed_accuracy, dtype=float), np.asarray(valid_accuracy, dtype=float)
    return np.asarray(2 * flawed * valid / np.maximum(flawed + valid, np.finfo(float).tiny))
