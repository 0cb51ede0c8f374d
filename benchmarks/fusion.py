"""Telling right answers from wrong: stored PRM scores alone, rafs alone, and the two fused.

The fusion is fitted as `rafs calibrate` fits it, and every trace is scored by a fit on other problems.
Intervals come from resampling problems.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.metrics import DRAWS
from benchmarks.tables import benchmark_arguments, publish
from rafs import Config, Scorer
from rafs.calibration import Label
from rafs.calibration.examples import Example, problem_key
from rafs.calibration.fusion import cross_fitted
from rafs.scorer import Request
from verifiers.data import Row, load

PRM, FUSED = "The PRM's worst step", "Fused"


class StoredScores:
    """A verifier that gives the step scores which the file holds."""

    name = "prm"

    def __init__(self, rows: Sequence[Row]) -> None:
        self._scores = {
            (row["problem"], *sample.split("\n\n")): scores
            for row in rows
            for sample, scores in zip(row["samples"], row["prm_step_scores"], strict=True)
        }

    def verify(self, problem: str, steps: Sequence[str]) -> list[float]:
        return self._scores[problem, *steps]


def scores(
    rows: Sequence[Row], config: Config, *, grouped: bool
) -> tuple[list[Example], dict[str, list[float]]]:
    """The traces, labelled by their answers, and each method's score for each."""
    groups = [
        [Request(row["problem"], sample.split("\n\n"), gold=row["gold"]) for sample in row["samples"]]
        for row in rows
    ]
    requests = [request for group in groups for request in group]
    groups = groups if grouped else [[request] for request in requests]
    alone = [result for result, _ in Scorer(config).examine(groups)]
    together = list(Scorer(config, verifiers=[StoredScores(rows)]).examine(groups))
    examples = [
        Example(Label(not result.answer_correct), problem_key(request), outputs, result.components, True)
        for request, (result, outputs) in zip(requests, together, strict=True)
    ]
    stored = [steps for row in rows for steps in row["prm_step_scores"]]
    fused = cross_fitted(examples, config.weights)
    return examples, {
        PRM: [min(steps) for steps in stored],
        "rafs": [result.score for result in alone],
        FUSED: [one.score for one in fused],
    }


def cells(examples: Sequence[Example], methods: dict[str, list[float]]) -> list[str]:
    """Each method's AUROC, then how far the fused score is ahead of the PRM on the same resamples."""
    right = [not one.label.flawed for one in examples]
    problems, owner = np.unique([one.problem.hex() for one in examples], return_inverse=True)
    even = np.ones(len(problems))
    draws = np.random.default_rng(0).multinomial(len(problems), even / len(problems), DRAWS)
    areas = {
        name: np.array([roc_auc_score(right, values, sample_weight=draw[owner]) for draw in (even, *draws)])
        for name, values in methods.items()
    }

    def show(figures: np.ndarray) -> str:
        low, high = np.percentile(figures[1:], [2.5, 97.5])
        return f"{figures[0]:.3f} ({low:.3f} to {high:.3f})"

    return [*map(show, areas.values()), show(areas[FUSED] - areas[PRM])]


def main() -> None:
    options = benchmark_arguments(__doc__).parse_args()
    rows = load(options.data, "dev/samples-math-prm-k4")
    table = [
        [title, *cells(*scores(rows, Config(preset="fast"), grouped=grouped))]
        for title, grouped in (("No samples", False), ("With samples", True))
    ]
    publish("fusion", ["AUROC", PRM, "rafs", FUSED, "Its lead over the PRM"], table, write=options.write)


if __name__ == "__main__":
    main()
