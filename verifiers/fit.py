"""Fits the boosted trees of one preset."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rafs.verifiers.boosted_trees import BoostedTrees, squashed
from rafs.verifiers.features import HAZARD_FEATURES, SUPPORT_FEATURES
from rafs.verifiers.features.samples import SAMPLE_FEATURES
from rafs.verifiers.hazards import BASE_LOG_HAZARD, ClaimModel, HazardModels, shrunk
from rafs.verifiers.problem_model import ProblemModel
from verifiers.draws import STRONG_ACCURACIES, Compared, compared_with_samples
from verifiers.hazard import Labels, fit_linear, fit_trees
from verifiers.locators import fit_locators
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
    "built": 1.5,
    "drills": 5.0,
    "ledgers": 3.0,
    "tools": 0.3,
    "school": 0.05,
}
"""What one trace counts for. Labelled steps in today's style count most. The numbers were chosen on dev."""
ONE_SIDED = 0.2
"""What a problem counts for if all its solutions are right."""
SENSELESS_EVERY = 3
"""With all of them, real errors are found less well."""
ROUNDS = 200
LINEAR_SHARE = 0.3
"""Trees alone overfit the few competition traces with labelled steps, so a linear model is averaged in."""
LINEAR_PENALTY = 500
SUPPORT_WEIGHTS = {
    "nonsense-stops_early": 0.3,
    "nonsense-runs_on": 0.3,
    "nonsense-searched": 0.5,
    "school": 5.0,
    "criteria": 2.0,
    "nonsense-school": 5.0,
}
"""A solution that stops early or runs on may answer a fair reading of the question, and the adversary's best
attempts are those most like real ones, so these count less. Short school solutions are few, so count more."""
_WRONG_LIKE_NONSENSE = ("gsm8k", "terse", "built", "school")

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


def fit_models(records: Sequence[Record], problems: ProblemModel, unsupported: BoostedTrees) -> HazardModels:
    """Fit the models of the first error. Those that read the hazards are given hazards from out of fold."""
    labelled = [record for record in records if record.source in SOURCE_WEIGHTS]
    # Wrong school solutions look too much like right ones, and would only make all short working suspect.
    labelled = [record for record in labelled if not (record.source == "school" and record.blamed)]
    fitted = labelled + _senseless(records)
    hazards = _out_of_fold(fitted, problems)[: len(labelled)]
    compared = compared_with_samples(labelled, hazards)
    # Only samples that are mostly right can show where a trace goes wrong.
    strong = [compared_with_samples(labelled, hazards, STRONG_ACCURACIES, seed) for seed in (1, 2)]
    return HazardModels(
        fit_claim_model(fitted, problems, ROUNDS),
        fit_with_samples(labelled, hazards, compared),
        unsupported,
        *fit_locators(labelled, hazards, [compared, *strong]),
    )


def fit_claim_model(records: Sequence[Record], problems: ProblemModel, rounds: int) -> ClaimModel:
    """The general trees are fitted on every trace, and the others on those that they have a say on."""

    def fit(own: Sequence[Record]) -> BoostedTrees:
        table = np.concatenate([record.features.hazard_table() for record in own])
        return fit_blend(table, HAZARD_FEATURES, _claim_labels(own), rounds)

    competition = [record for record in records if problems(record.features.problem_words).competition]
    return ClaimModel(problems, fit(records), fit(competition))


def _out_of_fold(records: Sequence[Record], problems: ProblemModel) -> list[list[float]]:
    """Each record's hazards, by a model that was fitted on the other half of the problems."""
    halves = [sum(record.problem.encode()) % 2 for record in records]
    own = [[one for one, half in zip(records, halves, strict=True) if half == at] for at in (0, 1)]
    hazards = [
        iter(fit_claim_model(others, problems, ROUNDS // 2).hazards([one.features for one in judged]))
        for judged, others in (own, own[::-1])
    ]
    return [next(hazards[half]) for half in halves]


def _senseless(records: Sequence[Record]) -> list[Record]:
    """Some GSM8K givens joined at random, as wrong solutions. Weak models' errors are often of this kind."""
    problems = {record.problem for record in records if record.source == "gsm8k"}
    built = [one for one in records if one.source == "nonsense-random_givens" and one.problem in problems]
    # With its words hidden, such a trace looks like a sound one, and would only make all of those suspect.
    worded = (one for one in built[1::SENSELESS_EVERY] if one.features.of_trace("reads_words"))
    return [record._replace(source="gsm8k") for record in worded]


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
    trees = fit_trees(table, labels, base, rounds, learning_rate=20 / rounds, monotone_constraints=rising)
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


def fit_support(records: Sequence[Record], rounds: int = ROUNDS) -> BoostedTrees:
    """Real attempts against nonsense. Short wrong solutions are left out, as some of them are nonsense."""
    chosen = [
        record
        for record in records
        if record.path.answer and not (record.blamed and record.source in _WRONG_LIKE_NONSENSE)
    ]
    is_nonsense = np.array([record.source.startswith("nonsense") for record in chosen])
    weights = np.array([SUPPORT_WEIGHTS.get(record.source, 1.0) for record in chosen])
    table = np.stack([record.features.support_row() for record in chosen])
    return fit_blend(
        table,
        SUPPORT_FEATURES,
        Labels(np.arange(len(chosen)), is_nonsense, weights),
        rounds,
        0.2,
    )


def fit_with_samples(
    records: Sequence[Record], hazards: Sequence[list[float]], compared: Compared
) -> BoostedTrees:
    """Trees that move each claim's hazard by what other samples of its problem say."""
    return fit_trees(
        np.concatenate(list(compared.values())),
        _claim_labels([records[at] for at in compared]),
        np.concatenate([shrunk(hazards[at]) for at in compared]),
        ROUNDS * 3 // 4,
        learning_rate=0.12,
        feature_fraction=0.6,
        monotone_constraints=[_SAMPLE_DIRECTIONS.get(name, 0) for name in SAMPLE_FEATURES],
    )


def _claim_labels(records: Sequence[Record]) -> Labels:
    lengths = [len(record.path.stops) for record in records]
    return Labels.of(lengths, [record.blamed for record in records], balanced_weights(records))
