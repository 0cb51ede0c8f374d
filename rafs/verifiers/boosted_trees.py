"""Boosted trees as plain arrays, so that running them needs only NumPy and loading them no pickle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

CHUNK = 128
"""Rows that go down the trees together: few enough to stay in the processor's cache."""

Features = Mapping[str, float]


def squashed(table: NDArray[np.float32]) -> NDArray[np.float64]:
    """Large counts and sizes, drawn in. A root, unlike a logarithm, is the same on every processor."""
    wide = table.astype(np.float64)
    return np.asarray(np.copysign(np.sqrt(np.sqrt(np.abs(wide) + 1)) - 1, wide))


class Columns:
    """Lays named facts out as a table. A fact that has no column is left out."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self._index = {name: at for at, name in enumerate(self.names)}

    def table(self, rows: Sequence[Features], shared: Features) -> NDArray[np.float32]:
        """One line a row, each with the `shared` facts as well."""
        width, index = len(self.names) + 1, self._index.get  # Unknown facts go to a spare last column.
        table = np.zeros((len(rows), width), dtype=np.float32)
        table[:, [index(name, -1) for name in shared]] = list(shared.values())
        cells = [at * width + index(name, width - 1) for at, row in enumerate(rows) for name in row]
        table.put(cells, [value for row in rows for value in row.values()])
        return table[:, :-1]


@dataclass(frozen=True)
class BoostedTrees:
    """Complete binary trees, one a row, with the children of node `i` at `2i + 1` and `2i + 2`."""

    columns: Columns
    features: NDArray[np.int64]
    thresholds: NDArray[np.float32]
    leaves: NDArray[np.float32]
    slopes: NDArray[np.float32]
    """A linear model of the `squashed` facts, added to the trees. It is steadier where data is scarce."""

    @classmethod
    def load(cls, path: Path) -> "BoostedTrees":
        with np.load(path) as arrays:
            columns = Columns(arrays["names"].tolist())
            return cls(
                columns,
                arrays["features"].astype(np.int64),
                arrays["thresholds"],
                arrays["leaves"],
                arrays["slopes"],
            )

    def save(self, path: Path) -> None:
        features, names = self.features.astype(np.int16), np.array(self.columns.names)
        np.savez_compressed(
            path,
            names=names,
            features=features,
            thresholds=self.thresholds,
            leaves=self.leaves,
            slopes=self.slopes,
        )

    def predict(self, table: NDArray[np.float32]) -> NDArray[np.float64]:
        """The prediction for each line. It does not depend on the other lines."""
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
