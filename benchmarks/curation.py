"""How precise the default filter is beside majority voting, and how often pairs and step labels are right."""

import random
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.corrected_rate import SETS
from benchmarks.metrics import interval
from benchmarks.scoring import cache_argument, score_once
from benchmarks.tables import benchmark_arguments, publish
from rafs.curation import candidate_of, curate, select
from rafs.curation.selection import Candidate, preference_pairs
from rafs.files import Scored
from rafs.rows import Breakdown
from rafs.scorer import Request
from verifiers.data import load

MAX_TRACES = 12_000
"""A larger file gives a random sample of its problems, so that a run takes minutes."""


def scored_samples(data: Path, name: str, cache: Path) -> list[list[Candidate]]:
    """Each problem's traces, scored as each other's samples."""
    rows = load(data, f"dev/{name}")
    if (count := len(rows) * MAX_TRACES // sum(len(row["samples"]) for row in rows)) < len(rows):
        rows = random.Random(0).sample(rows, count)
    groups = [[Request(row["problem"], text, gold=row["gold"]) for text in row["samples"]] for row in rows]
    breakdown = Breakdown(models=False)
    return [[candidate_of(Scored(0, one), breakdown) for one in group] for group in score_once(groups, cache)]


def majority_ranks(group: list[Candidate]) -> list[float]:
    """Traces with the commonest answer come first, and then those whose answer has more of the votes."""
    votes = Counter(one.answer for one in group if one.answer is not None)
    most = max(votes.values(), default=1)
    return [(votes[one.answer] == most) + votes[one.answer] / len(group) for one in group]


def precision_of_top(ranks: NDArray[np.float64], right: NDArray[np.bool_], count: int) -> float:
    """The expected share of right answers among the `count` highest ranks, with ties broken at random."""
    last = np.sort(ranks)[-count]
    above = ranks > last
    return float(right[above].sum() + right[ranks == last].mean() * (count - above.sum())) / count


def filter_cells(groups: list[list[Candidate]]) -> list[object]:
    blind = [one._replace(correct=None) for group in groups for one in group]
    right = np.array([bool(one.correct) for group in groups for one in group])
    ranks = np.array([rank for group in groups for rank in majority_ranks(group)])
    kept = np.isin(np.arange(len(blind)), select(blind, "filter"))
    positions = np.split(np.arange(len(blind)), np.cumsum(list(map(len, groups)))[:-1])

    def gain(problems: NDArray[np.int64]) -> float:
        rows = np.concatenate([positions[at] for at in problems])
        own = right[rows][kept[rows]]
        return 100 * (own.mean() - precision_of_top(ranks[rows], right[rows], len(own)))

    shares = (right.mean(), kept.mean(), right[kept].mean(), precision_of_top(ranks, right, kept.sum()))
    pairs = list(preference_pairs(blind))
    backwards = sum(right[rejected] and not right[chosen] for chosen, rejected in pairs)
    return [
        len(blind),
        *(f"{share:.1%}" for share in shares),
        interval(gain, np.arange(len(groups)), digits=1),
        f"{backwards} of {len(pairs)}",
    ]


def step_label_cells(data: Path, name: str, cache: Path) -> list[object]:
    rows = load(data, f"dev/{name}")
    groups = score_once(
        [[Request(row["problem"], row["steps"], gold=row.get("gold"))] for row in rows], cache
    )
    made = curate((Scored(at, result) for at, [result] in enumerate(groups)), "prm").rows
    cells: list[object] = []
    for is_sound in (True, False):
        own = [one for one in made if all(one["labels"]) == is_sound]
        agree = [rows[int(one["id"])]["label"] == (-1 if is_sound else len(one["labels"]) - 1) for one in own]
        cells += [len(own), f"{np.mean(agree):.1%}"]
    return cells


def main() -> None:
    options = cache_argument(benchmark_arguments(__doc__)).parse_args()
    names = sorted(path.name.partition(".")[0] for path in options.data.glob("dev/samples-*"))
    table = [
        [name.removeprefix("samples-"), *filter_cells(scored_samples(options.data, name, options.cache))]
        for name in names
    ]
    header = [
        "Samples",
        "Traces",
        "Right",
        "Kept",
        "Filter's precision",
        "Majority's",
        "Gain",
        "Pairs backwards",
    ]
    publish("filter", header, table, write=options.write)
    table = [[title, *step_label_cells(options.data, name, options.cache)] for title, name in SETS.items()]
    header = ["Set", "All steps true", "Annotators agree", "Last step false", "Annotators agree"]
    publish("step-labels", header, table, write=options.write)


if __name__ == "__main__":
    main()
