"""What other samples add: to finding the first wrong step, and to choosing an answer by vote."""

from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.metrics import auroc, f1, interval
from benchmarks.scoring import score, suspect_steps
from benchmarks.tables import benchmark_arguments, publish
from rafs import Result
from rafs.maths.answers import canonical
from rafs.scorer import Request, shared_scorer
from verifiers.data import Row, load, problem_key
from verifiers.samples import shuffled

GSM8K, MATH = ("processbench-gsm8k", "mr-gsm8k"), ("processbench-math",)
JOINS = {
    "ProcessBench GSM8K, 8 from many models": (GSM8K[:1], "many-models"),
    "MR-GSM8K, 8 from many models": (GSM8K[1:], "many-models"),
    "GSM8K, 4 from GPT-3": (GSM8K, "gsm8k-gpt3-k4"),
    "GSM8K, 8 from Qwen2.5": (GSM8K, "gsm8k-qwen25-k8"),
    "MATH, 4 from an unnamed model": (MATH, "math-prm-k4"),
    "MATH, 8 from Qwen2.5": (MATH, "math-qwen25-k8"),
}
"""The labelled files that each file of samples is joined to."""
SAMPLES = 8
"""Where a file has more for a problem, this many are drawn."""


def drawn(row: Row) -> list[str]:
    return shuffled(row["samples"], row["problem"])[:SAMPLES]


def joined(data: Path, labelled: tuple[str, ...], samples: str) -> list[Row]:
    """The labelled rows whose problem has samples, with those samples."""
    known = {problem_key(row["problem"]): drawn(row) for row in load(data, f"dev/samples-{samples}")}
    rows = [row for name in labelled for row in load(data, f"dev/{name}")]
    return [row | {"samples": known[key]} for row in rows if (key := problem_key(row["problem"])) in known]


def detection_cells(rows: list[Row]) -> list[object]:
    label = np.array([row["label"] for row in rows])
    alone, helped = score([row | {"samples": ()} for row in rows], "fast"), score(rows, "fast")
    rankings = [[-result.score for result in results] for results in (alone, helped)]
    rankings.append([-(result.components.consensus or 0) for result in helped])
    return [
        len(rows),
        *(interval(f1, label, suspect_steps(results), digits=1) for results in (alone, helped)),
        *(f"{auroc(label >= 0, ranking):.2f}" for ranking in rankings),
    ]


def vote(results: list[Result], weights: list[float]) -> float:
    """The chance that the answer with most weight is right. A tie is broken at random."""
    totals: dict[object, float] = defaultdict(float)
    right = {}
    for result, weight in zip(results, weights, strict=True):
        if result.answer is not None:
            answer = canonical(result.answer, result.problem)
            totals[answer] += weight
            right[answer] = bool(result.answer_correct)
    winners = [right[answer] for answer, total in totals.items() if total == max(totals.values())]
    return sum(winners) / max(len(winners), 1)


@cache
def vote_gain(data: Path, samples: str) -> str:
    """The points of accuracy that a score-weighted vote gains over a majority vote, on all problems."""
    scorer = shared_scorer("fast")
    votes = []
    for row in load(data, f"dev/samples-{samples}"):
        (results,) = scorer.score_groups(
            [[Request(row["problem"], text, gold=row["gold"]) for text in drawn(row)]]
        )
        votes.append([vote(results, [1] * len(results)), vote(results, [result.score for result in results])])
    majority, weighted = 100 * np.array(votes).T
    return interval(np.mean, weighted - majority, digits=1)


def main() -> None:
    options = benchmark_arguments(__doc__).parse_args()
    table = [
        [title, *detection_cells(joined(options.data, labelled, samples)), vote_gain(options.data, samples)]
        for title, (labelled, samples) in JOINS.items()
    ]
    detection = ["Traces", "F1 alone", "With samples", "AUROC alone", "With samples", "Consensus alone"]
    publish("samples", ["Samples", *detection, "Vote gain"], table, write=options.write)


if __name__ == "__main__":
    main()
