"""Sets the built-in thresholds on `dev/`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from rafs import Config, Result, Scorer
from rafs.calibration import accept_threshold
from rafs.calibration.examples import Example, Judged, without_thresholds
from rafs.calibration.labels import Label
from rafs.calibration.step import CANDIDATES, count_flagged, step_threshold
from rafs.components.validity import VerifierOutputs
from rafs.scorer import Request
from verifiers.data import Row, load
from verifiers.samples import LEAST_WRONG, read_samples, sample_files, wrong_answers

PROCESSBENCH = ("dev/processbench-gsm8k", "dev/processbench-math")
MR_GSM8K = "dev/mr-gsm8k"
WRONG_ACCEPTED = 0.1
"""The largest share of any one generator's wrong answers that is accepted."""
MOST_WRONG = 600
FALSE_ALARMS = 0.1
"""The largest share of clean traces that get a suspect step. F1 alone would let a quarter get one."""
BATCH = 64


def files(data: Path) -> list[str]:
    """The files that the thresholds are set on."""
    return [*PROCESSBENCH, MR_GSM8K, *sample_files(data)]


def choose(data: Path, config: Config) -> tuple[float, float]:
    """The `accept` and `step` thresholds.

    `accept` is the lowest that passes at most 7% of ProcessBench's flawed traces, with 90% confidence, and at
    most `WRONG_ACCEPTED` of each generator's wrong answers. `step` has the best F1, unless it must be lower
    to keep to `FALSE_ALARMS`.
    """
    scorer = Scorer(without_thresholds(config))
    processbench = [row for name in PROCESSBENCH for row in load(data, name)]
    judged = []
    for row, result, outputs in _scored(scorer, processbench + load(data, MR_GSM8K)):
        label = Label(row["label"] >= 0, row["label"] if row["label"] >= 0 else None)
        example = Example(label, b"", outputs, result.components, result.decision == "accept")
        judged.append(example.judge(config.fusion, config.weights))
    flawed = [one.score * one.acceptable for one in judged[: len(processbench)] if one.label.flawed]

    wrong = wrong_answers(read_samples(data), LEAST_WRONG, MOST_WRONG)
    scores = defaultdict(list)
    for row, result, _ in _scored(scorer, sorted(wrong, key=lambda row: row["problem"])):
        scores[row["generator"]].append(result.score * (result.decision == "accept"))
    bounds = [
        np.ceil(10 * np.quantile(own, 1 - WRONG_ACCEPTED, method="higher")) / 10 for own in scores.values()
    ]
    return float(max([accept_threshold(flawed), *bounds])), cautious_step_threshold(judged)


def cautious_step_threshold(judged: Sequence[Judged]) -> float:
    """The threshold with the best F1, lowered until it gives few enough false alarms."""
    clean = [one for one in judged if not one.label.flawed]
    allowed = CANDIDATES[count_flagged(clean) <= FALSE_ALARMS * len(clean)]
    return min(step_threshold(judged)[0], float(allowed.max(initial=CANDIDATES[0])))


def _scored(scorer: Scorer, rows: Sequence[Row]) -> Iterator[tuple[Row, Result, VerifierOutputs]]:
    for at in range(0, len(rows), BATCH):
        batch = rows[at : at + BATCH]
        examined = scorer.examine([[Request(row["problem"], row["steps"])] for row in batch])
        yield from ((row, *found) for row, found in zip(batch, examined, strict=True))
