"""What other samples add: to finding the first wrong step, and to choosing an answer by vote."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from datafiles import Row, arguments, load, print_table
from detection import score, suspects
from metrics import auroc, f1, interval, problem_key

from rafs import Config, Result, Scorer
from rafs.config import Preset
from rafs.maths.answers import canonical
from rafs.scorer import Request

SAMPLES = ("gsm8k-qwen25-k8", "gsm8k-gpt3-k4", "math-qwen25-k8", "math-prm-k4")
JOINS = (
    (("processbench-gsm8k",), "gsm8k-qwen25-k8"),
    (("processbench-gsm8k", "mr-gsm8k"), "gsm8k-qwen25-k8"),
    (("processbench-gsm8k",), "gsm8k-gpt3-k4"),
    (("mr-gsm8k",), "gsm8k-gpt3-k4"),
    (("processbench-math",), "math-qwen25-k8"),
    (("processbench-math",), "math-prm-k4"),
)


def joined(data: Path, labelled: tuple[str, ...], samples: str) -> list[Row]:
    """The labelled rows whose problem has samples, with those samples."""
    known = {problem_key(row["problem"]): row["samples"] for row in load(data, f"dev/samples-{samples}")}
    rows = [row for name in labelled for row in load(data, f"dev/{name}")]
    return [row | {"samples": known[key]} for row in rows if (key := problem_key(row["problem"])) in known]


def detection_row(data: Path, labelled: tuple[str, ...], samples: str, preset: Preset) -> list[object]:
    rows = joined(data, labelled, samples)
    label = np.array([row["label"] for row in rows])
    alone, helped = score([row | {"samples": ()} for row in rows], preset), score(rows, preset)
    rankings = [[-result.score for result in results] for results in (alone, helped)]
    rankings.append([-(result.components.consensus or 0) for result in helped])
    return [
        " and ".join(labelled),
        samples,
        len(rows),
        *(interval(f1, label, suspects(results), digits=1) for results in (alone, helped)),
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


def vote_row(data: Path, samples: str, preset: Preset) -> list[object]:
    scorer = Scorer(Config(preset=preset))
    votes = []
    for row in load(data, f"dev/samples-{samples}"):
        (results,) = scorer.score_groups(
            [[Request(row["problem"], text, gold=row["gold"]) for text in row["samples"]]]
        )
        votes.append([vote(results, [1] * len(results)), vote(results, [result.score for result in results])])
    majority, weighted = 100 * np.array(votes).T
    return [
        samples,
        len(votes),
        f"{majority.mean():.1f}",
        f"{weighted.mean():.1f}",
        interval(np.mean, weighted - majority, digits=1),
    ]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--preset", default="default", choices=["default", "fast"])
    options = parser.parse_args()
    header = [
        "Traces",
        "Samples",
        "n",
        "F1 alone",
        "F1 with samples",
        "AUROC alone",
        "With samples",
        "Consensus alone",
    ]
    print_table(header, [detection_row(options.data, *join, options.preset) for join in JOINS])
    header = ["Samples", "Problems", "Majority vote, %", "Score-weighted vote, %", "Gain"]
    print_table(header, [vote_row(options.data, samples, options.preset) for samples in SAMPLES])


if __name__ == "__main__":
    main()
