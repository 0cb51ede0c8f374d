"""Draws samples for each training trace from the other solutions of its problem."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rafs.verifiers.features.samples import SampleStats
from verifiers.records import Record

SAMPLE_COUNTS = (1, 2, 3, 4, 4, 7, 8, 12)
SAMPLE_ACCURACIES = (0.02, 0.08, 0.2, 0.4, 0.7, 0.9, 0.97)
"""Samples are drawn as from models this accurate, from very weak to strong."""
STRONG_ACCURACIES = SAMPLE_ACCURACIES[-3:]

Compared = dict[int, NDArray[np.float32]]
"""By the index of a record, the `SAMPLE_FEATURES` of its claims."""


def compared_with_samples(
    records: Sequence[Record],
    hazards: Sequence[list[float]],
    accuracies: Sequence[float] = SAMPLE_ACCURACIES,
    seed: int = 0,
) -> Compared:
    """Compare each record that has samples with a seeded draw of them."""
    compared = {}
    for own, samples in _draws(records, accuracies, random.Random(seed)):
        members = [own, *samples]
        stats = SampleStats([records[at].path for at in members], [math.fsum(hazards[at]) for at in members])
        compared[own] = stats.compare(records[own].path, hazards[own]).table
    return compared


def _draws(
    records: Sequence[Record], accuracies: Sequence[float], rng: random.Random
) -> Iterator[tuple[int, list[int]]]:
    """Each finished trace with samples of its problem. For GSM8K, as from models of several accuracies."""
    finished = [
        at
        for at, record in enumerate(records)
        if record.path.answer and record.source not in ("built", "terse")
    ]
    for _, group in itertools.groupby(finished, key=lambda at: records[at].problem):
        members = list(group)
        ease = sum(not records[at].blamed for at in members) / len(members)
        for own in members if len(members) > 1 else []:
            others = rng.sample([at for at in members if at != own], len(members) - 1)
            if records[own].source != "gsm8k":
                yield own, others
                continue
            accuracy = rng.choice(accuracies)
            chance = accuracy * ease / (accuracy * ease + (1 - accuracy) * (1 - ease))
            right, wrong = (
                [at for at in others if bool(records[at].blamed) == flawed] for flawed in (False, True)
            )
            count = rng.choice(SAMPLE_COUNTS)
            rights = sum(rng.random() < chance for _ in range(count))
            yield own, right[:rights] + wrong[: count - rights] or others[:1]
