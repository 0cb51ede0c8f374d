"""Says where a trace's first error lies, if it has one. The hazards say whether it has.

Each site starts from its claim's chance of being the first error, shared evenly among the claim's sites.
Trees move that by what the sentence says, and more trees by how the claim stands to the samples.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rafs.verifiers.boosted_trees import BoostedTrees
from rafs.verifiers.features import HAZARD_FEATURES, Features
from rafs.verifiers.features.samples import SAMPLE_FEATURES
from rafs.verifiers.features.sites import SITE_FEATURES, Sites

PRIOR_WEIGHT = 0.7
"""The exponent of the hazards' own chances. Under 1, since they put the error late. It was chosen on dev."""
WEIGHT_BESIDE_SAMPLES = 0.6
"""What the logits alone are multiplied by before samples move them. It was chosen on dev too."""
_LEAST_CHANCE = 1e-5
_PLACE = ("chance", "own_hazard", "hazard_so_far", "hazard_to_come", "last_hazard", "next_hazard", "place")
_OWN = (*_PLACE, *SITE_FEATURES)
LOCATOR_FEATURES = (*_OWN, *HAZARD_FEATURES)
SAMPLE_LOCATOR_FEATURES = ("logit_alone", *_OWN, *SAMPLE_FEATURES)


class Candidates(NamedTuple):
    """The sites of one trace, as the locator reads them."""

    sites: Sites
    table: NDArray[np.float32]
    """The columns are `LOCATOR_FEATURES`."""
    prior: NDArray[np.float64]
    """The logits that the trees add to."""

    @classmethod
    def of(cls, sites: Sites, features: Features, hazards: Sequence[float]) -> "Candidates":
        padded = np.array([0, *hazards, 0])
        own, running = padded[1:-1], padded.cumsum()
        chances = np.exp(-running[:-2]) * -np.expm1(-own)
        chances /= chances.sum()
        place = [chances, own, running[:-2], running[-1] - running[1:-1], padded[:-2], padded[2:]]
        columns = [
            np.array(place).T[sites.claims],
            np.linspace(0, 1, len(sites.claims))[:, None],
            sites.table,
            features.hazard_table()[sites.claims],
        ]
        even = (chances / np.bincount(sites.claims))[sites.claims]
        return cls(sites, np.hstack(columns, dtype=np.float32), PRIOR_WEIGHT * np.log(even + _LEAST_CHANCE))

    def beside(self, logits: NDArray[np.float64], compared: NDArray[np.float32]) -> NDArray[np.float32]:
        """The rows of `SAMPLE_LOCATOR_FEATURES`, from the logits alone and each claim's `SAMPLE_FEATURES`."""
        own = self.table[:, : len(_OWN)]
        return np.hstack(
            [(logits - logits.max())[:, None], own, compared[self.sites.claims]], dtype=np.float32
        )

    def step_weights(self, logits: NDArray[np.float64], steps: int) -> list[float]:
        """For each step, a weight in proportion to its chance of holding the first error."""
        return list(np.bincount(self.sites.steps, np.exp(logits - logits.max()), steps).tolist())


def logits_alone(trees: BoostedTrees, traces: Sequence[Candidates]) -> list[NDArray[np.float64]]:
    """For each trace, the logit of each site."""
    moved = trees.predict_each([trace.table for trace in traces])
    return [trace.prior + own for trace, own in zip(traces, moved, strict=True)]
