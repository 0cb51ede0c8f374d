"""How reasoning models' traces are judged, on `dev/think`. Each is scored alone."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple, get_args

import numpy as np
from scipy.stats import spearmanr

from benchmarks.evidence import Line, by_problem, share, side_by_side
from benchmarks.metrics import banded_auroc
from benchmarks.scoring import BATCH, PRESETS, score
from benchmarks.tables import benchmark_arguments, publish
from counterfactuals.thinking import in_a_dropped_try, on_the_route
from rafs import Result
from rafs.config import Preset
from rafs.gc_tuning import infrequent_gc
from rafs.reading import read_trace
from rafs.rewards import Reward
from verifiers.data import Row, load

GAIN = 0.05
PLANTED = 300
"""Right traces that a slip is built into."""


class Inputs(NamedTuple):
    """The rows to score. A built one has the index of the trace that it was built from as `original`."""

    traces: list[Row]
    replies: list[Row]
    live_slips: list[Row]
    dropped_slips: list[Row]


def read_inputs(rows: Sequence[Row]) -> Inputs:
    """Each trace, its reply alone, and for right ones a slip in either place."""
    inputs = Inputs([row | {"steps": row["trace"]} for row in rows], [], [], [])
    for at, row in enumerate(rows):
        problem, trace, built = row["problem"], row["trace"], row | {"original": at}
        if end := read_trace(trace).thinking_end:
            inputs.replies.append(built | {"steps": trace[end:]})
        if row["correct"] and len(inputs.live_slips) < PLANTED:
            for build, own in ((on_the_route, inputs.live_slips), (in_a_dropped_try, inputs.dropped_slips)):
                if planted := build(problem, trace, Random(trace)):
                    own.append(built | {"steps": planted.trace, "at": planted.at})
    return inputs


def scored(rows: Sequence[Row], preset: Preset) -> list[Row]:
    """The rows with what is measured of their results, since the results themselves would fill the memory."""
    batches = (rows[at : at + BATCH] for at in range(0, len(rows), BATCH))
    return [
        row | _measures(row, result)
        for batch in batches
        for row, result in zip(batch, score(batch, preset), strict=True)
    ]


def _measures(row: Row, result: Result) -> Row:
    suspect = None if result.suspect_step is None else result.steps[result.suspect_step]
    is_located = suspect is not None and suspect.start <= row.get("at", -1) < suspect.end
    kept = result.model_dump(include={"score", "decision", "quadrant"})
    return kept | {"reward": Reward(result).value, "located": is_located and result.basis == "proof"}


def summary(inputs: Inputs) -> Iterator[Line]:
    """The table's lines, from rows that have been `scored`."""
    traces = inputs.traces
    right, wrong = ([row for row in traces if row["correct"] is own] for own in (True, False))
    for quadrant in ("silent_failure", "suspected_failure"):
        yield share(f"Right answers in `{quadrant}`", right, lambda r, own=quadrant: r["quadrant"] == own)
    yield share("Right answers accepted", right, lambda row: row["decision"] == "accept")
    yield share("Wrong answers accepted", wrong, lambda row: row["decision"] == "accept")

    scores = np.array([row["score"] for row in traces])
    lengths = np.array([len(row["trace"]) for row in traces])
    is_wrong = np.array([not row["correct"] for row in traces])
    rho = by_problem(lambda *own: spearmanr(*own)[0], right, scores[~is_wrong], lengths[~is_wrong], digits=2)
    yield "Score against length among right answers, Spearman", len(right), rho
    for name, suspicion in (("the score", -scores), ("length alone", lengths)):
        area = by_problem(banded_auroc, traces, is_wrong, suspicion, lengths, digits=2)
        yield f"AUROC of wrong against right within five bands of length: {name}", len(traces), area

    def gain(row: Row, field: str) -> float:
        return row[field] - traces[row["original"]][field]

    deleting = f"Deleting the think block raises the reward by over {GAIN}"
    yield share(f"{deleting}: with gold", inputs.replies, lambda row: gain(row, "reward") > GAIN)
    yield share(f"{deleting}: with none", inputs.replies, lambda row: gain(row, "score") > 100 * GAIN)
    yield share("A slip on the route is refuted and located", inputs.live_slips, lambda row: row["located"])
    yield share(
        "The same slip in a dropped try changes the decision",
        inputs.dropped_slips,
        lambda row: row["decision"] != traces[row["original"]]["decision"],
    )


@infrequent_gc()
def main() -> None:
    parser = benchmark_arguments(__doc__)
    parser.add_argument("--preset", choices=get_args(Preset), help="measure only this one")
    parser.add_argument("--rows", type=int, help="draw only this many traces")
    options = parser.parse_args()
    if options.write and (options.rows or options.preset):
        parser.error("--write needs a full run of both presets")

    rows = load(options.data, "dev/think")
    inputs = read_inputs(Random(0).sample(rows, options.rows or len(rows)))
    presets = [options.preset] if options.preset else PRESETS
    table = side_by_side(summary(Inputs(*(scored(own, preset) for own in inputs))) for preset in presets)
    publish("long-reasoning", ["Measure", *(f"`{preset}`" for preset in presets)], table, write=options.write)


if __name__ == "__main__":
    main()
