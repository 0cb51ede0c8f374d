"""Telling right answers from wrong: stored PRM scores alone, rafs alone, and the two fused.

The fusion is fitted as `rafs calibrate` fits it, and every trace is scored by a fit on other problems.
The last row leaves out refutations and the other components, which also mark down right answers that come
from flawed work. Intervals come from resampling problems.
"""

from collections.abc import Sequence

import numpy as np
from datafiles import Row, arguments, load, print_table
from sklearn.metrics import roc_auc_score

from rafs import Config, Scorer
from rafs.calibration import Label
from rafs.calibration.examples import Example, problem_key
from rafs.calibration.fusion import cross_fitted, fit_fusion
from rafs.components.validity import REFUTED, summarise
from rafs.scorer import Request

RESAMPLES = 1000
PRM = "PRM, its worst step"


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
        Example(Label(not result.answer_correct), problem_key(request), testimony, result.components, True)
        for request, (result, testimony) in zip(requests, together, strict=True)
    ]
    stored = [steps for row in rows for steps in row["prm_step_scores"]]
    fused = cross_fitted(examples, config.weights)
    return examples, {
        PRM: [min(steps) for steps in stored],
        "PRM, worst step and geometric mean": [summarise(steps) for steps in stored],
        "rafs": [result.score for result in alone],
        "Fused, equal weights": [result.score for result, _ in together],
        "Fused, cross-validated": [one.score for one in fused],
        "Its verifiers' mix alone": [one.validity / (REFUTED if one.refuted else 1) for one in fused],
    }


def table(examples: Sequence[Example], methods: dict[str, list[float]]) -> list[list[str]]:
    """Each method's AUROC, and how far it is ahead of the PRM on the same resamples."""
    right = [not one.label.flawed for one in examples]
    problems, owner = np.unique([one.problem.hex() for one in examples], return_inverse=True)
    even = np.ones(len(problems))
    draws = np.random.default_rng(0).multinomial(len(problems), even / len(problems), RESAMPLES)
    areas = {
        name: np.array([roc_auc_score(right, values, sample_weight=draw[owner]) for draw in (even, *draws)])
        for name, values in methods.items()
    }

    def show(figures: np.ndarray) -> str:
        low, high = np.percentile(figures[1:], [2.5, 97.5])
        return f"{figures[0]:.3f} ({low:.3f} to {high:.3f})"

    return [
        [name, show(area), "" if name == PRM else show(area - areas[PRM])] for name, area in areas.items()
    ]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--preset", choices=["default", "fast"], default="fast")
    options = parser.parse_args()
    rows = load(options.data, "dev/samples-math-prm-k4")
    for grouped in (False, True):
        examples, methods = scores(rows, Config(preset=options.preset), grouped=grouped)
        wrong = sum(one.label.flawed for one in examples)
        silent = sum(bool(one.testimony.refuted) and not one.label.flawed for one in examples)
        print(f"{'With' if grouped else 'Without'} samples: {len(examples)} traces, {wrong} wrong.")
        print(f"{silent} right answers come with a refuted claim.")
        print(f"Fitted on all: {fit_fusion(examples)}\n")
        print_table(["Method", "AUROC (95% interval)", "Lead over the PRM"], table(examples, methods))


if __name__ == "__main__":
    main()
