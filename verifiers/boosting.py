"""Fits boosted trees to any loss with LightGBM, and turns them into the arrays that the package runs."""

from collections.abc import Callable
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

from rafs.verifiers.boosted_trees import BoostedTrees

DEPTH = 6

Objective = Callable[[NDArray[np.float64]], tuple[NDArray[np.float64], NDArray[np.float64]]]
"""From the predictions so far to the gradient and the curvature of the loss."""


def boost(table: NDArray[np.float32], objective: Objective, rounds: int, **settings: Any) -> BoostedTrees:
    """One tree a round. `settings` are LightGBM's."""
    settings = {
        "objective": lambda predicted, _: objective(predicted),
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
    return _as_arrays(lightgbm.train(settings, lightgbm.Dataset(table), rounds))


def _as_arrays(booster: lightgbm.Booster) -> BoostedTrees:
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
    return BoostedTrees(features, thresholds, leaves, np.zeros(0, dtype=np.float32))
