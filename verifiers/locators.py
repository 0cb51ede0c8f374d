"""Fits the locators: a softmax over a flawed trace's sites, of which those in the wrong step are right."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rafs.verifiers.boosted_trees import BoostedTrees
from rafs.verifiers.locator import WEIGHT_BESIDE_SAMPLES, Candidates, logits_alone
from verifiers.boosting import boost
from verifiers.draws import Compared
from verifiers.hazard import Floats
from verifiers.records import Record

SOURCE_WEIGHTS = {
    "processbench-olympiadbench": 3.0,
    "processbench-omnimath": 3.0,
    "processbench-hard-more": 3.0,
    "parc": 2.0,
    "prm800k-sample": 1.0,
    "mr-ben-math": 0.5,
    "gsm8k": 0.5,
    "built": 0.1,
}
"""What one trace counts for. People's labels count most. The numbers were chosen on dev."""
ROUNDS = 90


class Ranking(NamedTuple):
    """The sites of one trace."""

    table: NDArray[np.float32]
    offset: Floats
    is_wrong: NDArray[np.bool_]
    weight: float


def fit_locators(
    records: Sequence[Record], hazards: Sequence[list[float]], draws: Sequence[Compared]
) -> tuple[BoostedTrees, BoostedTrees]:
    """The locator, and the trees that add to its logits where there are samples."""
    candidates, rankings = {}, {}
    for at, record in enumerate(records):
        if record.located and (weight := SOURCE_WEIGHTS.get(record.source)):
            own = candidates[at] = Candidates.of(record.located.sites, record.features, hazards[at])
            rankings[at] = Ranking(own.table, own.prior, record.located.is_wrong, weight)
    alone = fit_softmax(list(rankings.values()))
    with_samples = [
        Ranking(own.beside(logits, compared[at]), WEIGHT_BESIDE_SAMPLES * logits, rankings[at].is_wrong, 1)
        for (at, own), logits in zip(
            candidates.items(), logits_alone(alone, [*candidates.values()]), strict=True
        )
        for compared in draws
        if at in compared
    ]
    return alone, fit_softmax(with_samples)


def fit_softmax(rankings: Sequence[Ranking]) -> BoostedTrees:
    """Trees that add to each offset, to raise the total probability of the sites in the wrong step."""
    tables, offsets, labels, weights = zip(*rankings, strict=True)
    trace = np.repeat(np.arange(len(tables)), list(map(len, tables)))
    offset, is_wrong, weight = np.concatenate(offsets), np.concatenate(labels), np.array(weights)[trace]

    def objective(predicted: Floats) -> tuple[Floats, Floats]:
        odds = np.exp(offset + predicted)
        chance, wanted = (one / np.bincount(trace, one)[trace] for one in (odds, odds * is_wrong))
        return (chance - wanted) * weight, (chance * (1 - chance) + 1e-3) * weight

    return boost(np.concatenate(tables), objective, ROUNDS, learning_rate=0.12, feature_fraction=0.4)
