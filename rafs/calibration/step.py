"""The validity under which a trace is given a suspect step."""

from collections.abc import Sequence

import numpy as np

from rafs.calibration.examples import Judged

CANDIDATES = np.arange(1, 1000) / 1000


def step_threshold(judged: Sequence[Judged]) -> tuple[float, float]:
    """The threshold with the best F1, and that F1.

    As in ProcessBench, F1 is the harmonic mean of two shares: flawed traces flagged, at the labelled step
    if there is one, and valid traces left alone. Of thresholds that tie, the middle one has most margin.
    """
    flawed = [one for one in judged if one.label.flawed]
    valid = [one for one in judged if not one.label.flawed]
    found = _flagged([one for one in flawed if one.label.step in (None, one.first_error)]) / len(flawed)
    spared = 1 - _flagged(valid) / len(valid)
    f1 = 2 * found * spared / np.maximum(found + spared, np.finfo(float).tiny)
    best = CANDIDATES[f1 == f1.max()]
    return float(best[len(best) // 2]), float(f1.max())


def _flagged(judged: Sequence[Judged]) -> np.ndarray:
    """How many of the traces each candidate flags. A refuted one is always flagged."""
    return np.searchsorted(sorted(0 if one.refuted else one.validity for one in judged), CANDIDATES)
