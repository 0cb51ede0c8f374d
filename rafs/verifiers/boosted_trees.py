"""Boosted trees as plain arrays, so that running them needs only NumPy and loading them no pickle."""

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
    """A linear model of the `squashed` features, added to the trees. It is steadier where data is scarce."""

    def predict(self, table: NDArray[np.float32]) -> NDArray[np.float64]:
        """The prediction for each row. It does not depend on the other rows."""
        chunks = [self._descend(table[at : at + CHUNK]) for at in range(0, len(table), CHUNK)]
        return np.concatenate(chunks) if chunks else np.zeros(0)

    def _descend(self, table: NDArray[np.float32]) -> NDArray[np.float64]:
        trees, splits = self.features.shape
        cells = table.ravel()
        lines = np.arange(0, table.size, table.shape[1])[:, None]
        roots = np.arange(trees) * splits
        nodes = np.zeros((len(table), trees), dtype=np.int64)
        for _ in range(splits.bit_length()):
            at = nodes + roots
            nodes = 2 * nodes + 1 + (cells.take(lines + self.features.take(at)) > self.thresholds.take(at))
        reached = self.leaves.take(nodes - splits + np.arange(trees) * (splits + 1))
        return np.asarray(reached.sum(axis=1, dtype=np.float64) + (squashed(table) * self.slopes).sum(axis=1))
