"""Fits the weights with which plugged-in verifiers join the built-in one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from rafs.calibration.examples import Example, Judged
from rafs.components.fusion import parts
from rafs.config import Fusion, Weights

FOLDS = 10
SHRINKAGE = 1.0
"""The pull towards the default weights and no bias, which keeps a fit on few labels finite."""
DECIMALS = 4

Vector = NDArray[np.float64]


def fit_fusion(examples: Sequence[Example]) -> Fusion:
    """A logistic regression of the labels on the verifiers' log-odds.

    No weight is negative, so a verifier's approval never counts against a trace. Refuted traces are left
    out, since no weight changes their fate.
    """
    names = sorted({name for example in examples for name in example.outputs.by_name})
    if len(names) < 2:
        return Fusion()
    default = Fusion().weights_for(names)
    open_cases = [one for one in examples if len(one.outputs.by_name) > 1 and not one.outputs.refuted]
    rows = [[1, *(odds.get(name, 0) for name in default)] for odds in map(_shared_odds, open_cases)]
    start = np.array([0, *default.values()])
    inputs = np.array(rows).reshape(-1, len(start))
    valid = np.array([not one.label.flawed for one in open_cases])

    def loss(weights: Vector) -> tuple[float, Vector]:
        odds, shift = inputs @ weights, weights - start
        value = np.sum(np.logaddexp(0, odds) - valid * odds) + SHRINKAGE * shift @ shift / 2
        return float(value), inputs.T @ (expit(odds) - valid) + SHRINKAGE * shift

    bounds = [(None, None), *[(0, None)] * len(default)]
    bias, *weights = minimize(loss, start, jac=True, bounds=bounds).x.round(DECIMALS).tolist()
    return Fusion(weights=dict(zip(default, weights, strict=True)), bias=bias)


def _shared_odds(example: Example) -> dict[str, float]:
    """The log-odds of the part of the trace that the most verifiers judged."""
    return max((part.odds for part in parts(example.outputs.by_name)), key=len, default={})


def cross_fitted(examples: Sequence[Example], weights: Weights) -> list[Judged]:
    """Each example, judged with a fusion that was fitted on other problems, as a new trace would be."""
    folds = {problem: at % FOLDS for at, problem in enumerate(sorted({one.problem for one in examples}))}
    fusions = [fit_fusion([one for one in examples if folds[one.problem] != fold]) for fold in range(FOLDS)]
    return [one.judge(fusions[folds[one.problem]], weights) for one in examples]
