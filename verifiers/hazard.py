"""Fits models of the first error to labels that name a step, not a claim.

A model gives each claim a log-hazard. The claims before the first error are known to be valid; of the
claims of the wrong step, at least one is not; those after it say nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from rafs.verifiers.boosted_trees import BoostedTrees

DEPTH = 6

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

    def only(self, rows: NDArray[np.bool_]) -> "Labels":
        """The same claims, of which only these have any weight."""
        return Labels(self.trace, self.blamed, self.weight * rows)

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
) -> lightgbm.Booster:
    """Boosted trees that add to `offset`."""
    rows = labels.weight > 0
    labels, offset = labels[rows], offset[rows]
    settings = {
        "objective": lambda predicted, _: labels.loss(offset + predicted)[1:],
        "learning_rate": 0.08,
        "max_depth": DEPTH,
        "num_leaves": 40,
        "min_data_in_leaf": 40,
        "min_sum_hessian_in_leaf": 8,
        "lambda_l2": 30,
        "max_delta_step": 1.5,
        "feature_fraction": 0.3,
        "max_bin": 31,
        "use_missing": False,
        "deterministic": True,
        "force_row_wise": True,
        "num_threads": 1,
        "seed": 0,
        "verbose": -1,
    } | settings
    return lightgbm.train(settings, lightgbm.Dataset(table[rows]), rounds)


def as_arrays(booster: lightgbm.Booster) -> BoostedTrees:
    """The trees, each filled out to a complete one. A leaf above the last level sends everything left."""
    trees = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    splits = 2**DEPTH - 1
    features = np.zeros((len(trees), splits), dtype=np.int64)
    thresholds = np.full((len(trees), splits), np.inf, dtype=np.float32)
    leaves = np.zeros((len(trees), splits + 1), dtype=np.float32)

    def place(tree: int, node: dict[str, Any], at: int) -> None:
        if at >= splits:
            leaves[tree, at - splits] = node["leaf_value"]
        elif "leaf_value" in node:
            place(tree, node, 2 * at + 1)
        else:
            features[tree, at], thresholds[tree, at] = node["split_feature"], node["threshold"]
            place(tree, node["left_child"], 2 * at + 1)
            place(tree, node["right_child"], 2 * at + 2)

    for tree, root in enumerate(trees):
        place(tree, root, 0)
    return BoostedTrees(features, thresholds, leaves, np.zeros(booster.num_feature(), dtype=np.float32))
