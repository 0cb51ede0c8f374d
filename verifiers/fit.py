"""Fits the three sets of boosted trees of one preset."""

import itertools
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rafs.verifiers.boosted_trees import BoostedTrees, squashed
from rafs.verifiers.features import HAZARD_FEATURES, SUPPORT_FEATURES
from rafs.verifiers.features.samples import SAMPLE_FEATURES, SampleStats
from rafs.verifiers.hazards import BASE_LOG_HAZARD, HazardModels, hazards_of, shrunk
from verifiers.hazard import Labels, as_arrays, fit_linear, fit_trees
from verifiers.records import Record

SOURCE_WEIGHTS = {
    "processbench-olympiadbench": 5.0,
    "processbench-omnimath": 5.0,
    "processbench-hard-more": 5.0,
    "prm800k-sample": 1.0,
    "mr-ben-math": 0.3,
    "parc": 2.0,
    "instruct-maths": 1.0,
    "instruct-stories": 0.3,
    "gsm8k": 0.8,
    "terse": 0.5,
    "built": 0.7,
    "drills": 0.5,
    "tools": 0.3,
}
"""What one trace counts for. Labelled steps in today's style count most. The numbers were chosen on dev."""
ONE_SIDED = 0.2
"""What a problem counts for if all its solutions are right."""
ROUNDS = 200
LINEAR_SHARE = 0.3
"""Trees alone overfit the few competition traces with labelled steps, so a linear model is averaged in."""
LINEAR_PENALTY = 500
SAMPLE_COUNTS = (1, 2, 3, 4, 4, 7, 8, 12)
SAMPLE_ACCURACIES = (0.02, 0.08, 0.2, 0.4, 0.7, 0.9, 0.97)
"""Samples are drawn as from models this accurate, from very weak to strong."""
NEAR_MISS_WEIGHT = 0.3
"""A solution that stops early or runs on may answer a fair reading of the question, so it counts less."""

_NEVER_REASSURING = (
    "later_",
    "idle",
    "dead_ends",
    "answer_not_last",
    "doubted",
    "refuted",
    "withdrawn",
    "invented",
    "misfit",
    "surprise",
    "wrongness",
    "is_needed",
    "is_unneeded",
    "wrong_owner",
    "relabelled",
    "adds_money",
    "off_scale",
    "unused_share",
)
"""More of a feature with one of these in its name can only raise a hazard."""
_SAMPLE_DIRECTIONS = dict.fromkeys(("agreeing", "agreeing_share", "backing", "backing_share", "lead"), -1) | {
    "rival_share": 1,
    "rival_backing": 1,
}


def fit_models(records: Sequence[Record]) -> HazardModels:
    """Fit every model. Those that read the first one's hazards are given hazards from out of fold."""
    labelled = [record for record in records if record.source in SOURCE_WEIGHTS]
    table, labels = claim_table(labelled)
    folds = np.array([sum(record.problem.encode()) % 2 for record in labelled])[labels.trace]
    held_out = np.full(len(table), BASE_LOG_HAZARD)
    for fold in (folds == 0, folds == 1):
        held_out[fold] += fit_blend(table, HAZARD_FEATURES, labels.only(~fold), ROUNDS // 2).predict(
            table[fold]
        )
    hazards = [hazards_of(part) for part in np.split(held_out, np.flatnonzero(np.diff(labels.trace)) + 1)]
    return HazardModels(
        alone=fit_blend(table, HAZARD_FEATURES, labels, ROUNDS),
        with_samples=fit_with_samples(labelled, hazards),
        unsupported=fit_support(records),
    )


def claim_table(records: Sequence[Record]) -> tuple[NDArray[np.float32], Labels]:
    """A row and a label for each claim."""
    return np.concatenate([record.features.hazard_table() for record in records]), _claim_labels(records)


def balanced_weights(records: Sequence[Record]) -> list[float]:
    """Valid and flawed traces weigh the same within each source, so that no source predicts the label.

    In GSM8K they do so within each problem. Otherwise an easy problem would be taken for a right solution,
    and weak models get easy problems wrong.
    """
    groups = [(record.source, record.problem if record.source == "gsm8k" else "") for record in records]
    kinds = Counter((group, bool(record.blamed)) for group, record in zip(groups, records, strict=True))
    shares = [
        (ONE_SIDED if not kinds[group, not record.blamed] else 1) / kinds[group, bool(record.blamed)]
        for group, record in zip(groups, records, strict=True)
    ]
    sizes, totals = Counter(record.source for record in records), defaultdict(float)
    for record, share in zip(records, shares, strict=True):
        totals[record.source, bool(record.blamed)] += share
    return [
        SOURCE_WEIGHTS[record.source]
        * sizes[record.source]
        / 2
        * share
        / totals[record.source, bool(record.blamed)]
        for record, share in zip(records, shares, strict=True)
    ]


def fit_blend(
    table: NDArray[np.float32],
    names: Sequence[str],
    labels: Labels,
    rounds: int,
    linear_share: float = LINEAR_SHARE,
) -> BoostedTrees:
    """The weighted mean of boosted trees and a linear model, each fitted on its own."""
    table, labels = table[labels.weight > 0], labels[labels.weight > 0]
    rising = [int(any(part in name for part in _NEVER_REASSURING)) for name in names]
    base = np.full(len(table), BASE_LOG_HAZARD)
    trees = as_arrays(
        fit_trees(table, labels, base, rounds, learning_rate=20 / rounds, monotone_constraints=rising)
    )
    features = squashed(table)
    centre, spread = features.mean(axis=0), features.std(axis=0) + 0.04  # Rare flags are not blown up.
    intercept = 3.0  # A large column is penalised less.
    standard = np.column_stack([(features - centre) / spread, np.full(len(features), intercept)])
    weights = linear_share * fit_linear(standard, labels, base, LINEAR_PENALTY, rising=[*rising, 0])
    slopes = weights[:-1] / spread
    leaves = (1 - linear_share) * trees.leaves + (intercept * weights[-1] - slopes @ centre) / len(
        trees.leaves
    )
    return replace(trees, leaves=leaves.astype(np.float32), slopes=slopes.astype(np.float32))


def fit_support(records: Sequence[Record]) -> BoostedTrees:
    """Real attempts against nonsense. Wrong GSM8K solutions are left out, as some of them are nonsense."""
    chosen = [
        record
        for record in records
        if record.path.answer and not (record.blamed and record.source in ("gsm8k", "terse", "built"))
    ]
    is_nonsense = np.array([record.source.startswith("nonsense") for record in chosen])
    weights = np.array(
        [NEAR_MISS_WEIGHT if record.source.endswith(("stops_early", "runs_on")) else 1 for record in chosen]
    )
    table = np.stack([record.features.support_row() for record in chosen])
    return fit_blend(
        table, SUPPORT_FEATURES, Labels(np.arange(len(chosen)), is_nonsense, weights), ROUNDS, 0.2
    )


def fit_with_samples(records: Sequence[Record], hazards: Sequence[list[float]]) -> BoostedTrees:
    """Trees that move each claim's hazard by what other samples of its problem say."""
    chosen, tables = [], []
    for own, samples in _draws(records, random.Random(0)):
        members = [own, *samples]
        stats = SampleStats([records[at].path for at in members], [math.fsum(hazards[at]) for at in members])
        chosen.append(own)
        tables.append(stats.compare(records[own].path, hazards[own])[0])
    booster = fit_trees(
        np.concatenate(tables),
        _claim_labels([records[at] for at in chosen]),
        np.concatenate([shrunk(hazards[at]) for at in chosen]),
        ROUNDS * 3 // 4,
        learning_rate=0.12,
        feature_fraction=0.6,
        monotone_constraints=[_SAMPLE_DIRECTIONS.get(name, 0) for name in SAMPLE_FEATURES],
    )
    return as_arrays(booster)


def _claim_labels(records: Sequence[Record]) -> Labels:
    lengths = [len(record.path.stops) for record in records]
    return Labels.of(lengths, [record.blamed for record in records], balanced_weights(records))


def _draws(records: Sequence[Record], rng: random.Random) -> Iterator[tuple[int, list[int]]]:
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
            accuracy = rng.choice(SAMPLE_ACCURACIES)
            chance = accuracy * ease / (accuracy * ease + (1 - accuracy) * (1 - ease))
            right, wrong = (
                [at for at in others if bool(records[at].blamed) == flawed] for flawed in (False, True)
            )
            count = rng.choice(SAMPLE_COUNTS)
            rights = sum(rng.random() < chance for _ in range(count))
            yield own, right[:rights] + wrong[: count - rights] or others[:1]
