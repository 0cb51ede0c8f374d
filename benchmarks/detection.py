"""How well flawed traces are told from clean ones, and the first wrong step found, beside the peers."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from datafiles import Row, arguments, load, print_table
from metrics import FOLDS, auroc, banded_auroc, best_threshold, f1, folds_of, interval, percent
from peers import NLI_MODEL, nli_step_probabilities

from rafs import Config, Result, Scorer
from rafs.calibration import accept_threshold
from rafs.config import Preset
from rafs.scorer import Request

SUBSETS = ("processbench-gsm8k", "processbench-math", "mr-gsm8k")
PUBLISHED = [
    ("Math-Shepherd-PRM-7B", 47.9, 29.5),
    ("Skywork-PRM-1.5B", 59.0, 48.0),
    ("Skywork-PRM-7B", 70.8, 53.6),
    ("Qwen2.5-Math-PRM-7B", 82.4, 77.6),
]


class Opinions(NamedTuple):
    """One method's view of every row."""

    suspicion: np.ndarray
    """Ranks whole traces."""
    invalidity: np.ndarray
    """Is held against the threshold for naming a step."""
    step: np.ndarray


def score(rows: Sequence[Row], preset: Preset, **thresholds: float) -> list[Result]:
    """Each row alone, with the `samples` that it lists."""
    scorer = Scorer(Config(preset=preset, thresholds=thresholds))
    groups = [
        [Request(row["problem"], row["steps"], row.get("samples", ()), row.get("gold"))] for row in rows
    ]
    return [
        result for at in range(0, len(rows), 64) for (result,) in scorer.score_groups(groups[at : at + 64])
    ]


def suspects(results: Sequence[Result]) -> np.ndarray:
    return np.array([-1 if result.suspect_step is None else result.suspect_step for result in results])


def rafs_opinions(rows: Sequence[Row], preset: Preset) -> Opinions:
    results = score(rows, preset, step=1)  # Every trace names a step, so that any threshold can be tried.
    invalidity = np.array([1 - (result.components.validity or 0) for result in results])
    return Opinions(np.array([-result.score for result in results]), invalidity, suspects(results))


def peer_opinions(rows: Sequence[Row], results: Sequence[Result], *, nli: bool) -> dict[str, Opinions]:
    length = np.array([sum(map(len, row["steps"])) for row in rows], dtype=float)
    refuted = [
        [
            any(check.verdict == "refuted" and not check.withdrawn for check in step.checks)
            for step in result.steps
        ]
        for result in results
    ]
    proved = np.array([any(steps) for steps in refuted], dtype=float)
    peers = {
        "Our exact checks alone": Opinions(proved, proved, np.array([np.argmax(steps) for steps in refuted])),
        "Trace length alone (blames step 1)": Opinions(length, length, np.ones(len(rows), dtype=int)),
    }
    if nli:
        steps = nli_step_probabilities(rows)
        worst = np.array([1 - min(probabilities) for probabilities in steps])
        peers[f"`{NLI_MODEL}` on every step"] = Opinions(worst, worst, np.array(list(map(np.argmin, steps))))
    return peers


class Dev:
    """The labelled rows of the dev half."""

    def __init__(self, data: Path) -> None:
        self.rows = [row | {"subset": name} for name in SUBSETS for row in load(data, f"dev/{name}")]
        self.subset, self.label = (np.array([row[key] for row in self.rows]) for key in ("subset", "label"))
        self.flawed = self.label >= 0
        self.processbench = self.subset != "mr-gsm8k"
        self.folds = folds_of([row["problem"] for row in self.rows])
        self.length = np.array([sum(map(len, row["steps"])) for row in self.rows])
        self.right = np.array([bool(row.get("final_answer_correct")) for row in self.rows])

    def threshold(self, opinions: Opinions, rows: np.ndarray) -> float:
        return best_threshold(
            self.label[rows], opinions.invalidity[rows], opinions.step[rows], self.subset[rows]
        )

    def predictions(self, opinions: Opinions) -> np.ndarray:
        """With one threshold for both ProcessBench subsets, chosen on the other folds."""
        chosen = np.array(
            [self.threshold(opinions, self.processbench & (self.folds != fold)) for fold in range(FOLDS)]
        )
        return np.where(opinions.invalidity > chosen[self.folds], opinions.step, -1)

    def f1_row(self, name: str, predicted: np.ndarray) -> list[str]:
        subsets = (self.subset == subset for subset in SUBSETS)
        return [name, *(interval(f1, self.label[rows], predicted[rows], digits=1) for rows in subsets)]

    def ranking_row(self, name: str, suspicion: np.ndarray) -> list[str]:
        pooled = self.processbench
        cells = [
            interval(auroc, self.flawed[rows], suspicion[rows]) for rows in (pooled, self.right, ~pooled)
        ]
        return [
            name,
            *cells,
            interval(banded_auroc, self.flawed[pooled], suspicion[pooled], self.length[pooled]),
        ]


def print_decisions(dev: Dev, presets: Sequence[Preset]) -> None:
    rows, table = dev.processbench, []
    for preset in presets:
        results = score(dev.rows, preset, accept=0)
        acceptable = np.array([result.score * (result.decision == "accept") for result in results])
        abstains = np.array([result.decision == "abstain" for result in results])
        chosen = np.array(
            [accept_threshold(acceptable[dev.flawed & (dev.folds != fold)]) for fold in range(FOLDS)]
        )
        accepted = acceptable >= chosen[dev.folds]
        cells = [
            percent(accepted[part & kind]) for part in (rows, ~rows) for kind in (dev.flawed, ~dev.flawed)
        ]
        table.append(
            [f"`{preset}`", *cells, *(percent(abstains[dev.subset == name]) for name in SUBSETS[:2])]
        )
        threshold = accept_threshold(acceptable[dev.flawed])
        print(f"`{preset}`: on all the labelled dev rows, the accept threshold is {threshold:.2f}.\n")
    header = [
        "Flawed accepted",
        "Clean accepted",
        "MR-GSM8K flawed",
        "MR-GSM8K clean",
        "Abstains, GSM8K",
        "Abstains, MATH",
    ]
    print_table(["%", *header], table)


def print_carry_over(dev: Dev, preset: Preset, suspicion: np.ndarray) -> None:
    """Silent failures in each family of generators, and in text whose steps are not given."""
    right = [row for row, is_right in zip(dev.rows, dev.right, strict=True) if is_right]
    flawed, qwen = dev.flawed[dev.right], np.array(["Qwen" in row["generator"] for row in right])
    unsplit = score([row | {"steps": " ".join(row["steps"])} for row in right], preset)
    parts = {
        "Qwen's traces": (flawed[qwen], suspicion[dev.right][qwen]),
        "Llama's traces": (flawed[~qwen], suspicion[dev.right][~qwen]),
        "Steps joined by spaces": (flawed, [-result.score for result in unsplit]),
    }
    rows = [
        [name, f"{part[0].sum()} of {len(part[0])}", interval(auroc, *part)] for name, part in parts.items()
    ]
    print_table([f"Right answers, `{preset}`", "Flawed", "AUROC"], rows)


def print_calibration(dev: Dev, results: Sequence[Result]) -> None:
    """Steps up to the first wrong one, by the probability that they were given."""
    chosen = [
        (result, label)
        for result, label, keep in zip(results, dev.label, dev.processbench, strict=True)
        if keep
    ]
    steps = [
        (step.probability, at != label)
        for result, label in chosen
        for at, step in enumerate(result.steps)
        if label < 0 or at <= label
    ]
    stated, valid = np.array(steps).T
    bins = np.digitize(stated, [0.1, 0.6, 0.8, 0.9, 0.95])
    rows = [
        [(bins == b).sum(), f"{stated[bins == b].mean():.3f}", f"{valid[bins == b].mean():.3f}"]
        for b in sorted(set(bins))
    ]
    print_table(["Steps", "Mean probability", "Share valid"], rows)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out everything that needs a neural model")
    options = parser.parse_args()
    presets: list[Preset] = ["fast"] if options.quick else ["default", "fast"]
    dev = Dev(options.data)
    shipped = score(dev.rows, "fast")
    ours = {f"rafs `{preset}`": rafs_opinions(dev.rows, preset) for preset in presets}
    methods = ours | peer_opinions(dev.rows, shipped, nli=not options.quick)

    table = [dev.f1_row(name, dev.predictions(opinions)) for name, opinions in methods.items()]
    table.insert(len(ours), dev.f1_row("rafs `fast`, at the shipped threshold", suspects(shipped)))
    table += [[f"{name} (published, both halves)", *figures, ""] for name, *figures in PUBLISHED]
    print_table(["F1", "GSM8K", "MATH", "MR-GSM8K"], table)
    threshold = 1 - dev.threshold(ours["rafs `fast`"], dev.processbench)
    print(f"On all of dev ProcessBench, the step threshold is {threshold:.3f}.\n")
    header = ["AUROC", "ProcessBench", "Its right answers", "MR-GSM8K", "ProcessBench, within length bands"]
    print_table(header, [dev.ranking_row(name, opinions.suspicion) for name, opinions in methods.items()])
    print_carry_over(dev, presets[0], ours[f"rafs `{presets[0]}`"].suspicion)
    print_decisions(dev, presets)
    print_calibration(dev, shipped)
    faulted = suspects(shipped) >= 0
    kinds = {
        "Clean": ~dev.flawed,
        "Flawed": dev.flawed,
        "Flawed, with a right answer": dev.flawed & dev.right,
    }
    table = [[name, percent(faulted[dev.processbench & rows])] for name, rows in kinds.items()]
    print_table(["ProcessBench traces", "With a suspect step at the shipped threshold, %"], table)


if __name__ == "__main__":
    main()
