"""Rebuilds the shipped verifier's weights from the data folder: `python verifiers/train.py DATA`.

It reads only `train/`, and is seeded.
"""

import gc
import itertools
import math
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

sys.path.insert(0, str(Path(__file__).parents[1]))

import corpus
from hazard import Floats, Labels, as_forest, fit_linear, fit_trees

from rafs.verifiers.boosted_trees import BoostedTrees, Columns, squashed
from rafs.verifiers.builtin import (
    BASE_LOG_RISK,
    OMISSION_SHARE,
    WEIGHTS,
    BuiltinVerifier,
    risks_of,
    starting_point,
)
from rafs.verifiers.features import Evidence, gather
from rafs.verifiers.features.samples import SampleStats, ValuePath
from verifiers.data import arguments

SOURCE_WEIGHTS = {
    "processbench-olympiadbench": 8.0,
    "processbench-omnimath": 8.0,
    "prm800k-sample": 1.0,
    "mr-ben-math": 0.3,
    "gsm8k": 0.2,
    "terse": 0.5,
    "built": 0.25,
}
"""What one trace counts for. The few traces that are written as today's models write count most."""
SOLUTIONS = 8
FOLDS = 3
ROUNDS = 200
LINEAR_SHARE = 0.55
LINEAR_PENALTY = 800
RAREST_PAIRING = 15
PAIRING_PENALTY = 100
SAMPLE_COUNTS = (1, 2, 3, 4, 4, 7, 8, 12)
SAMPLE_ACCURACIES = (0.02, 0.08, 0.2, 0.4, 0.7, 0.9, 0.97)

_NEVER_REASSURING = ("later_", "idle_", "all_dead_ends", "answer_not_last", "doubted", "refuted", "withdrawn")
"""More of these can only raise a risk, so that no text which is added to a trace lowers one."""
_SAMPLE_DIRECTIONS = dict.fromkeys(("agreeing", "agreeing_share", "backing", "backing_share", "lead"), -1) | {
    "rival_share": 1,
    "rival_backing": 1,
}


@dataclass
class Record:
    """An example, cut down to what the fit needs."""

    source: str
    problem: int
    fold: int
    error: list[int]
    evidence: Evidence
    route: ValuePath


def read_records(data: Path, rng: random.Random) -> list[Record]:
    """Every training trace, with flaws built into those of every other problem."""
    records = []
    groups = itertools.chain(corpus.step_labelled(data), corpus.answer_labelled(data, SOLUTIONS, rng))
    for problem, examples in enumerate(groups):
        made = corpus.built(examples, rng) if problem % 2 else []
        if examples and examples[0].source == "gsm8k":
            made += corpus.terse(rng.choice(examples), rng)
        for example in examples + made:
            derivation = example.derivation
            if derivation.passage.sentences:
                fold = corpus.fold(derivation.problem.text, FOLDS)
                records.append(
                    Record(
                        example.source,
                        problem,
                        fold,
                        example.error,
                        gather(derivation),
                        ValuePath.of(derivation),
                    )
                )
    return records


def labels_for(records: Sequence[Record]) -> Labels:
    """Within each source, valid and flawed traces weigh the same in all, so no source's mix is learned."""
    sources = Counter(record.source for record in records)
    kinds = Counter((record.source, bool(record.error)) for record in records)
    weights = [
        SOURCE_WEIGHTS[record.source] * sources[record.source] / 2 / kinds[record.source, bool(record.error)]
        for record in records
    ]
    return Labels.of(
        [len(record.route.stops) for record in records], [record.error for record in records], weights
    )


def fit_alone(records: Sequence[Record]) -> tuple[BoostedTrees, dict[str, float], Floats]:
    """The forest, the pairings that correct it, and each sentence's log-risk, with the forest out of fold."""
    evidence = [record.evidence for record in records]
    columns = Columns(
        sorted({name for one in evidence for facts in (*one.rows, one.shared) for name in facts})
    )
    table = np.concatenate([columns.table(one.rows, one.shared) for one in evidence])
    labels = labels_for(records)
    rising = [int(name.startswith(_NEVER_REASSURING)) for name in columns.names]
    folds = np.array([record.fold for record in records])[labels.trace]
    held_out = np.full(len(table), BASE_LOG_RISK)
    for fold in range(FOLDS):
        inside = folds == fold
        forest = _fit_blend(table, columns, labels.only(~inside), rising, ROUNDS // 2)
        held_out[inside] += forest.predict(table[inside])
    forest = _fit_blend(table, columns, labels, rising, ROUNDS)

    names, design = _design([names for one in evidence for names in one.pairings])
    omitted, omissions = _design([one.omissions for one in evidence])
    design = sparse.csr_array(sparse.hstack([design, OMISSION_SHARE * omissions[labels.trace]]))
    weights = fit_linear(design, labels, held_out, PAIRING_PENALTY).round(3)
    pairings = {
        name: weight for name, weight in zip(names + omitted, weights.tolist(), strict=True) if weight
    }
    return forest, pairings, held_out + design @ weights


def _fit_blend(
    table: NDArray[np.float32], columns: Columns, labels: Labels, rising: list[int], rounds: int
) -> BoostedTrees:
    """The weighted mean of boosted trees and a linear model, each fitted on its own."""
    base = np.full(len(table), BASE_LOG_RISK)
    booster = fit_trees(table, labels, base, rounds, learning_rate=16 / rounds, monotone_constraints=rising)
    facts = squashed(table)
    centre, spread = facts.mean(axis=0), facts.std(axis=0) + 0.04
    standard = np.column_stack([(facts - centre) / spread, np.full(len(facts), 3.0)])
    weights = LINEAR_SHARE * fit_linear(standard, labels, base, LINEAR_PENALTY, rising=[*rising, 0])
    slopes = weights[:-1] / spread
    trees = as_forest(booster, columns)
    constant = (3.0 * weights[-1] - slopes @ centre) / len(trees.leaves)
    leaves = (1 - LINEAR_SHARE) * trees.leaves + constant
    return replace(trees, leaves=leaves.astype(np.float32), slopes=slopes.astype(np.float32))


def _design(rows: Sequence[Sequence[str]]) -> tuple[list[str], sparse.csr_array]:
    """The names that are common enough, and how often each row has each."""
    counts = Counter(itertools.chain.from_iterable(rows))
    names = sorted(name for name, count in counts.items() if count >= RAREST_PAIRING)
    index = {name: at for at, name in enumerate(names)}
    cells = [[index[name] for name in row if name in index] for row in rows]
    columns, starts = list(itertools.chain.from_iterable(cells)), np.cumsum([0, *map(len, cells)])
    return names, sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), len(names)))


def fit_with_samples(records: Sequence[Record], log_risks: Floats, rng: random.Random) -> BoostedTrees:
    """Trees that move each sentence's risk by what other samples of its problem say."""
    ends = np.cumsum([len(record.route.stops) for record in records])[:-1]
    risks = [risks_of(part) for part in np.split(log_risks, ends)]
    chosen, compared = [], []
    for own, samples in _draws(records, rng):
        members = [own, *samples]
        crowd = SampleStats([records[at].route for at in members], [math.fsum(risks[at]) for at in members])
        chosen.append(own)
        compared.append(crowd.compare(records[own].route, risks[own]))
    columns = Columns(
        sorted({name for rows, shared in compared for facts in (*rows, shared) for name in facts})
    )
    table = np.concatenate([columns.table(*facts) for facts in compared])
    offset = np.concatenate([starting_point(risks[at]) for at in chosen])
    directions = [_SAMPLE_DIRECTIONS.get(name, 0) for name in columns.names]
    labels = labels_for([records[at] for at in chosen])
    booster = fit_trees(
        table,
        labels,
        offset,
        ROUNDS * 3 // 4,
        learning_rate=0.12,
        feature_fraction=0.6,
        monotone_constraints=directions,
    )
    return as_forest(booster, columns)


def _draws(records: Sequence[Record], rng: random.Random) -> Iterator[tuple[int, list[int]]]:
    """Each finished trace with samples of its problem. For GSM8K, as from models of several accuracies."""
    finished = [
        at
        for at, record in enumerate(records)
        if record.route.answer and record.source not in ("built", "terse")
    ]
    for _, group in itertools.groupby(finished, key=lambda at: records[at].problem):
        members = list(group)
        ease = sum(not records[at].error for at in members) / len(members)
        for own in members if len(members) > 1 else []:
            others = rng.sample([at for at in members if at != own], len(members) - 1)
            if records[own].source != "gsm8k":
                yield own, others
                continue
            accuracy = rng.choice(SAMPLE_ACCURACIES)
            chance = accuracy * ease / (accuracy * ease + (1 - accuracy) * (1 - ease))
            right, wrong = (
                [at for at in others if bool(records[at].error) == flawed] for flawed in (False, True)
            )
            count = rng.choice(SAMPLE_COUNTS)
            rights = sum(rng.random() < chance for _ in range(count))
            yield own, right[:rights] + wrong[: count - rights] or others[:1]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--output", type=Path, default=WEIGHTS, help="the folder for the weights")
    options = parser.parse_args()
    gc.disable()  # Millions of small objects stay alive to the end; collecting would only walk them.
    records = read_records(options.data, random.Random(0))
    print(dict(Counter(record.source for record in records)))
    alone, pairings, log_risks = fit_alone(records)
    options.output.mkdir(parents=True, exist_ok=True)
    BuiltinVerifier(alone, pairings, fit_with_samples(records, log_risks, random.Random(0))).save(
        options.output
    )


if __name__ == "__main__":
    main()
