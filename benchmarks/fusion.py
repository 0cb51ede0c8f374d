"""What rafs adds to real process reward models, from their stored step scores and with no calibration.

Intervals come from resampling traces.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.detection import first, first_refuted_step
from benchmarks.metrics import auroc, f1, interval
from benchmarks.scoring import score, score_with, suspect_steps
from benchmarks.tables import benchmark_arguments, publish
from rafs import Config, Result, Scorer
from verifiers.data import Row, load


class StoredScores:
    """A verifier that gives each row's `scores`, and counts the traces that it is asked about."""

    name = "prm"

    def __init__(self, rows: Sequence[Row]) -> None:
        self._scores = {_key(row["problem"], row["steps"]): row["scores"] for row in rows}
        self.calls = 0

    def verify(self, problem: str, steps: Sequence[str]) -> list[float]:
        self.calls += 1
        return self._scores[_key(problem, steps)]


def _key(problem: str, steps: Sequence[str]) -> tuple[str, ...]:
    return tuple(text.strip() for text in (problem, *steps))


def fused(rows: Sequence[Row], *, cascade: bool = False) -> tuple[list[Result], float]:
    """The results with the stored scores plugged in, and the share of the calls that was saved."""
    stored = StoredScores(rows)
    results = score_with(Scorer(Config(preset="fast", cascade=cascade), verifiers=[stored]), rows)
    return results, 1 - stored.calls / len(rows)


def first_error_table(data: Path) -> list[list[str]]:
    """For each model, its F1 on MR-GSM8K alone and joined with rafs in three ways."""
    labelled = load(data, "dev/mr-gsm8k-prm-scores")
    label = np.array([row["label"] for row in labelled])
    refuted = list(map(first_refuted_step, score(labelled, "fast")))
    table = []
    for model in labelled[0]["prm_step_scores"]:
        rows = [row | {"scores": row["prm_step_scores"][model]} for row in labelled]
        own = [first([step < 0.5 for step in row["scores"]]) for row in rows]
        earlier = [min({*pair} - {-1}, default=-1) for pair in zip(own, refuted, strict=True)]
        cascaded, saved = fused(rows, cascade=True)
        steps = (own, earlier, suspect_steps(fused(rows)[0]), suspect_steps(cascaded))
        table.append(
            [model, *(interval(f1, label, np.array(one), digits=1) for one in steps), f"{saved:.0%}"]
        )
    return table


def ranking_table(data: Path) -> list[list[str]]:
    """For each model, the AUROC of wrong answers against right ones on competition problems."""
    files = {
        "Qwen2.5-Math-PRM-7B": [
            row | {"scores": row["prm_step_scores"]} for row in load(data, "dev/qwen-prm-scores")
        ],
        "An unnamed model": [
            {"problem": row["problem"], "gold": row["gold"], "steps": text.split("\n\n"), "scores": scores}
            for row in load(data, "dev/samples-math-prm-k4")
            for text, scores in zip(row["samples"], row["prm_step_scores"], strict=True)
        ],
    }
    table = []
    for model, rows in files.items():
        alone, (together, _), (cascaded, saved) = score(rows, "fast"), fused(rows), fused(rows, cascade=True)
        right = np.array(
            [row.get("correct", one.answer_correct) for row, one in zip(rows, alone, strict=True)]
        )
        rankings = [[min(row["scores"]) for row in rows]]
        rankings += [[one.components.validity or 0 for one in own] for own in (alone, together, cascaded)]
        table.append(
            [model, *(interval(auroc, right, np.array(one), digits=3) for one in rankings), f"{saved:.0%}"]
        )
    return table


def main() -> None:
    options = benchmark_arguments(__doc__).parse_args()
    joined = ["Fused", "With `cascade`", "Calls saved"]
    header = ["F1, MR-GSM8K", "The PRM", "The earlier of it and a refutation", *joined]
    publish("fusion", header, first_error_table(options.data), write=options.write)
    header = ["AUROC, answers", "Its worst step", "rafs's validity", *joined]
    publish("fusion-ranking", header, ranking_table(options.data), write=options.write)


if __name__ == "__main__":
    main()
