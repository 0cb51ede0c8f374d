"""Boosted trees as plain arrays, so that running them needs only NumPy and loading them no pickle."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

CHUNK = 128
"""Rows that go down the trees together: few enough to stay in the processor's cache."""


def squashed(table: NDArray[np.float32]) -> NDArray[np.float64]:
    """Compress large counts and sizes. A root, unlike a logarithm, is the same on every processor."""
    wide = table.astype(np.float64)
    return np.asarray(np.copysign(np.sqrt(np.sqrt(np.abs(wide) + 1)) - 1, wide))


@dataclass(frozen=True)
class BoostedTrees:
    """Complete binary trees, one a row, with the children of node `i` at `2i + 1` and `2i + 2`."""

    features: NDArray[np.int64]
    thresholds: NDArray[np.float32]
    leaves: NDArray[np.float32]
    slopes: NDArray[np.float32]
    """A linear model of the `squashed` features, added to the trees. It is steadier where data is scarce.
    It may be empty."""

    def predict(self, table: NDArray[np.float32]) -> NDArray[np.float64]:
        """The prediction for each row. It does not depend on the other rows."""
        chunks = [self._descend(table[at : at + CHUNK]) for at in range(0, len(table), CHUNK)]
        return np.concatenate(chunks) if chunks else np.zeros(0)

    def predict_each(self, tables: Sequence[NDArray[np.float32]]) -> list[NDArray[np.float64]]:
        """The predictions for many tables, in one pass."""
        if not tables:
            return []
        ends = np.cumsum([len(table) for table in tables[:-1]], dtype=int)
        return np.split(self.predict(np.concatenate(tables)), ends)

    def _descend(self, table: NDArray[np.float32]) -> NDArray[np.float64]:
        trees, splits = self.features.shape
        cells = table.ravel()
        lines = np.arange(0, table.size, table.shape[1])[:, None]
        roots = np.arange(trees) * splits
        at = roots  # Each row's node in each tree, as an index into the flattened trees.
        left = 1 - roots
        for _ in range(splits.bit_length()):
            turns = cells.take(lines + self.features.take(at)) > self.thresholds.take(at)
            at = turns + (2 * at + left)
        reached = self.leaves.take(at + (np.arange(trees) - splits))
        linear = (squashed(table) * self.slopes).sum(axis=1) if self.slopes.size else 0
        return np.asarray(reached.sum(axis=1, dtype=np.float64) + linear)
