"""The validity under which a trace is given a suspect step."""

from collections.abc import Sequence

import numpy as np

from rafs.calibration.examples import Judged
from rafs.calibration.f1 import processbench_f1

CANDIDATES = np.arange(1, 1000) / 1000
"""Every threshold with three decimals."""


def step_threshold(judged: Sequence[Judged]) -> tuple[float, float]:
    """The threshold with the best ProcessBench F1, and that F1.

    Of thresholds that tie, the middle one is taken, since it has the widest margin.
    """
    f1 = f1_of_candidates(judged)
    best = CANDIDATES[f1 == f1.max()]
    return float(best[len(best) // 2]), float(f1.max())


def f1_of_candidates(judged: Sequence[Judged]) -> np.ndarray:
    """The F1 at each of `CANDIDATES`. A flawed trace must be flagged, at its labelled step if it has one."""
    flawed = [one for one in judged if one.label.flawed]
    valid = [one for one in judged if not one.label.flawed]
    found = count_flagged([one for one in flawed if one.label.step in (None, one.first_error)]) / len(flawed)
    spared = 1 - count_flagged(valid) / len(valid)
    return np.asarray(processbench_f1(found, spared))


def count_flagged(judged: Sequence[Judged]) -> np.ndarray:
    """How many of the traces each candidate flags. A refuted one is always flagged."""
    return np.searchsorted(sorted(0 if one.refuted else one.validity for one in judged), CANDIDATES)
