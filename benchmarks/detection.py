"""ProcessBench at the built-in thresholds: finding the first wrong step, ranking traces, and decisions.

DATA may also be Qwen/ProcessBench. Only totals are printed. Choose on `--split dev`; the manual's figures
come from `--split test`.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.metrics import auroc, banded_auroc, f1, interval, percent
from benchmarks.peers import NLI_MODEL, PUBLISHED_F1, nli_step_probabilities
from benchmarks.scoring import PRESETS, score, suspect_steps
from benchmarks.tables import benchmark_arguments, parse_with_split, publish
from rafs import Result
from verifiers.data import Row, Split, load, path_of

PROCESSBENCH = {"GSM8K": "processbench-gsm8k", "MATH": "processbench-math"}
HEADLINE_PEERS = ("Math-Shepherd-PRM-7B", "Qwen2.5-Math-PRM-7B")
"""The README shows the weakest and the strongest of the published peers."""


class Labelled(NamedTuple):
    """The rows of one split, with the columns that the tables need."""

    rows: list[Row]
    subset: NDArray[np.str_]
    label: NDArray[np.int64]
    length: NDArray[np.int64]
    right_answer: NDArray[np.bool_]
    in_processbench: NDArray[np.bool_]


def read_split(data: Path, split: Split) -> Labelled:
    """ProcessBench, and MR-GSM8K where the split has it."""
    files = PROCESSBENCH | ({"MR-GSM8K": "mr-gsm8k"} if path_of(data, f"{split}/mr-gsm8k").is_file() else {})
    rows = [row | {"subset": title} for title, name in files.items() for row in load(data, f"{split}/{name}")]
    subset = np.array([row["subset"] for row in rows])
    return Labelled(
        rows,
        subset,
        label=np.array([row["label"] for row in rows]),
        length=np.array([sum(map(len, row["steps"])) for row in rows]),
        right_answer=np.array([bool(row.get("final_answer_correct")) for row in rows]),
        in_processbench=np.isin(subset, list(PROCESSBENCH)),
    )


def first(flags: Sequence[bool]) -> int:
    """The index of the first true value, or -1."""
    return flags.index(True) if any(flags) else -1


def first_refuted_step(result: Result) -> int:
    return first(
        [any(c.verdict == "refuted" and not c.withdrawn for c in step.checks) for step in result.steps]
    )


def f1_cells(traces: Labelled, predicted: NDArray[np.int64]) -> list[str]:
    subsets = (traces.subset == title for title in dict.fromkeys(traces.subset))
    return [interval(f1, traces.label[rows], predicted[rows], digits=1) for rows in subsets]


def auroc_cells(traces: Labelled, suspicion: NDArray[np.float64]) -> list[str]:
    flawed, pooled = traces.label >= 0, traces.in_processbench
    return [
        *(interval(auroc, flawed[rows], suspicion[rows]) for rows in (pooled, pooled & traces.right_answer)),
        interval(banded_auroc, flawed[pooled], suspicion[pooled], traces.length[pooled]),
    ]


def decision_cells(traces: Labelled, results: Sequence[Result]) -> list[str]:
    decision = np.array([result.decision for result in results])
    pooled = traces.in_processbench
    kinds = (pooled & (traces.label >= 0), pooled & (traces.label < 0))
    outcomes = (decision == "accept", suspect_steps(results) >= 0)
    return [
        *(percent(outcome[rows]) for outcome in outcomes for rows in kinds),
        percent(decision[pooled] == "abstain"),
    ]


def main() -> None:
    parser = benchmark_arguments(__doc__)
    parser.add_argument("--nli", action="store_true", help=f"add {NLI_MODEL} on every step (slow on a CPU)")
    options = parse_with_split(parser)
    if options.write and options.nli:
        parser.error("--write needs --split test, and no --nli")

    traces = read_split(options.data, options.split)
    results = {f"rafs `{preset}`": score(traces.rows, preset) for preset in PRESETS}
    steps = {name: suspect_steps(own) for name, own in results.items()}
    steps["Its exact checks alone"] = np.array(list(map(first_refuted_step, results["rafs `fast`"])))
    suspicion = {name: np.array([-result.score for result in own]) for name, own in results.items()}
    suspicion["Trace length alone"] = traces.length
    if options.nli:
        probabilities = nli_step_probabilities(traces.rows)
        steps[f"`{NLI_MODEL}`"] = np.array([first([p < 0.5 for p in own]) for own in probabilities])
        suspicion[f"`{NLI_MODEL}`"] = np.array([-min(own) for own in probabilities])

    subsets = list(dict.fromkeys(traces.subset))
    unpublished = [""] * (len(subsets) - len(PROCESSBENCH))
    measured = {name: [name, *f1_cells(traces, predicted)] for name, predicted in steps.items()}
    published = {name: [f"{name} (published)", *own, *unpublished] for name, own in PUBLISHED_F1.items()}
    header = [f"F1, {options.split} half", *subsets]
    headline = [measured["rafs `default`"], *(published[name] for name in HEADLINE_PEERS)]
    if options.write:
        publish("headline", header, headline, write=True)
    publish("f1", header, [*measured.values(), *published.values()], write=options.write)
    publish(
        "ranking",
        ["AUROC", "All traces", "Right answers only", "Within bands of length"],
        [[name, *auroc_cells(traces, values)] for name, values in suspicion.items()],
        write=options.write,
    )
    publish(
        "decisions",
        [
            "%",
            "Flawed, accepted",
            "Clean, accepted",
            "Flawed, suspect step",
            "Clean, suspect step",
            "Abstains",
        ],
        [[name, *decision_cells(traces, own)] for name, own in results.items()],
        write=options.write,
    )


if __name__ == "__main__":
    main()
