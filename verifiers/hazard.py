"""Fits models of the first error to labels that name a step, not a claim.

A model gives each claim a log-hazard. The claims before the first error are known to be valid; of the
claims of the wrong step, at least one is not; those after it say nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from rafs.verifiers.boosted_trees import BoostedTrees
from verifiers.boosting import boost

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@dataclass
class Labels:
    """One entry a claim."""

    trace: Integers
    blamed: NDArray[np.bool_]
    """It is in the first wrong step."""
    weight: Floats
    """Zero for the claims after that step."""

    @classmethod
    def of(
        cls, lengths: Sequence[int], errors: Sequence[Sequence[int]], weights: Sequence[float]
    ) -> "Labels":
        blamed, weight = [], []
        for length, error, trace_weight in zip(lengths, errors, weights, strict=True):
            blamed += [index in error for index in range(length)]
            weight += [trace_weight * (not error or index <= error[-1]) for index in range(length)]
        return cls(np.repeat(np.arange(len(lengths)), lengths), np.array(blamed), np.array(weight))

    def __getitem__(self, rows: NDArray[np.bool_]) -> "Labels":
        return Labels(self.trace[rows], self.blamed[rows], self.weight[rows])

    def loss(self, log_hazard: Floats) -> tuple[float, Floats, Floats]:
        """Minus the log-likelihood, with its gradient and an estimate of its curvature."""
        hazard = np.exp(np.clip(log_hazard, -20, 3))
        in_step = np.bincount(self.trace, hazard * self.blamed)[self.trace] + 1e-12
        part = hazard / in_step
        loss = np.where(self.blamed, -part * np.log(-np.expm1(-in_step)), hazard)
        gradient = np.where(self.blamed, -hazard / np.expm1(np.minimum(in_step, 50)), hazard)
        curvature = np.where(self.blamed, np.minimum(hazard, 1) / 2, hazard) + 1e-3
        return float(loss @ self.weight), gradient * self.weight, curvature * self.weight


def fit_linear(
    design: Floats,
    labels: Labels,
    offset: Floats,
    penalty: float,
    *,
    rising: Sequence[int] = (),
) -> Floats:
    """The weights of a ridge-penalised linear model that adds to `offset`. Those `rising` are positive."""
    rows = labels.weight > 0
    design, labels, offset = design[rows], labels[rows], offset[rows]
    scale = 1 / np.sqrt(penalty + 0.1 * (design * design).sum(axis=0))  # Evens out the curvature.

    def objective(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled * scale
        loss, gradient, _ = labels.loss(offset + design @ weights)
        return loss + penalty * weights @ weights / 2, (design.T @ gradient + penalty * weights) * scale

    found = optimize.minimize(
        objective,
        np.zeros(design.shape[1]),
        jac=True,
        method="L-BFGS-B",
        bounds=[(0 if rises else None, None) for rises in rising] or None,
        options={"maxiter": 60},
    )
    return np.asarray(found.x * scale)


def fit_trees(
    table: NDArray[np.float32], labels: Labels, offset: Floats, rounds: int, **settings: Any
) -> BoostedTrees:
    """Boosted trees that add to the log-hazards in `offset`."""
    rows = labels.weight > 0
    labels, offset = labels[rows], offset[rows]
    return boost(table[rows], lambda predicted: labels.loss(offset + predicted)[1:], rounds, **settings)
