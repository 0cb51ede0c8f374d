"""How often the corrected rate's interval covers the true rate, and how many labels it saves."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import beta, binom

from benchmarks.scoring import cache_argument, score_once
from benchmarks.tables import benchmark_arguments, publish
from rafs.files import Scored
from rafs.labelling import Population
from rafs.labelling.ppi import prediction_powered
from rafs.scorer import Request
from verifiers.data import load

SETS = {
    "ProcessBench GSM8K": "processbench-gsm8k",
    "ProcessBench MATH": "processbench-math",
    "MR-GSM8K": "mr-gsm8k",
}
LABELS = (20, 50, 200)
RUN_TRACES = 2000
"""The size of each simulated run: about that of one model on GSM8K and MATH-500."""
TRIALS = 4000
"""Gives a coverage of 95% a standard error of a third of a point."""


def labelled(data: Path, name: str, cache: Path, *, gold: bool) -> NDArray[np.float64]:
    """The label and the prediction of each trace that the rate is about."""
    rows = load(data, f"dev/{name}")
    groups = score_once(
        [[Request(row["problem"], row["steps"], gold=row.get("gold"))] for row in rows], cache
    )
    population = Population()
    for number, [result] in enumerate(groups):
        population.add(Scored(number, result if gold else result.model_copy(update={"answer_correct": None})))
    return np.array([(rows[one.position]["label"] >= 0, one.predicted) for one in population.members], float)


def simulate(traces: NDArray[np.float64], labels: int) -> tuple[float, float]:
    """The coverage, and the share of plain sampling's labels that an interval as wide does without."""
    rng, truth, sizes = np.random.default_rng(0), traces[:, 0].mean(), np.ones(RUN_TRACES)
    covered, widths = 0, np.zeros(2)
    for _ in range(TRIALS):
        flawed, predicted = traces[rng.integers(len(traces), size=RUN_TRACES)].T
        powered = prediction_powered(flawed[:labels], predicted[:labels], predicted, sizes)
        # With a constant prediction, it is the plain sample's mean with the Clopper-Pearson interval.
        plain = prediction_powered(flawed[:labels], sizes[:labels], sizes, sizes)
        covered += powered.low <= truth <= powered.high
        widths += (powered.high - powered.low, plain.high - plain.low)
    return covered / TRIALS, 1 - labels / plain_labels(truth, widths[0] / TRIALS, labels, widths[1] / TRIALS)


def plain_labels(truth: float, width: float, labels: int, plain_width: float) -> float:
    """The labels at which plain sampling's interval has shrunk by `width / plain_width`."""

    def mean_width(count: int) -> float:
        hits = np.arange(count + 1)
        low = np.nan_to_num(beta.ppf(0.025, hits, count - hits + 1), nan=0)
        high = np.nan_to_num(beta.ppf(0.975, hits + 1, count - hits), nan=1)
        return float(binom.pmf(hits, count, truth) @ (high - low))

    counts = np.unique(np.geomspace(labels / 2, labels * 8, 60).astype(int))[::-1]
    return float(np.interp(mean_width(labels) * width / plain_width, list(map(mean_width, counts)), counts))


def main() -> None:
    options = cache_argument(benchmark_arguments(__doc__)).parse_args()
    table = []
    for gold, of in ((True, "right answers"), (False, "all traces")):
        for title, name in SETS.items():
            traces = labelled(options.data, name, options.cache, gold=gold)
            coverage, saved = zip(*(simulate(traces, labels) for labels in LABELS), strict=True)
            cells = [f"{share:.1%}" for share in coverage] + [f"{round(100 * share)}%" for share in saved]
            table.append([f"{title}, {of}", len(traces), f"{traces[:, 0].mean():.1%}", *cells])
    header = [f"{measure}, {labels} labels" for measure in ("Coverage", "Saved") for labels in LABELS]
    publish("corrected-rate", ["Set", "Traces", "Flawed", *header], table, write=options.write)


if __name__ == "__main__":
    main()
