"""Builds the seeded inputs of the evidence benchmark from `dev/`.

Each input is a row with `problem` and `steps`, as `benchmarks.scoring.score` takes it, and with no `gold`.
"""

from collections.abc import Mapping, Sequence
from itertools import islice
from random import Random

from counterfactuals import held_out
from counterfactuals.markup import Restyling
from counterfactuals.solved import Builder
from verifiers.data import Row
from verifiers.samples import Samples, graded, shuffled

GPT3 = "gsm8k-gpt3-k4"
"""Its four models count as one generator. It has every GSM8K problem of `dev/`; the others are MATH's."""
QWEN = "gsm8k-qwen25-k8"


def sound_solutions(samples: Samples, problems: int) -> list[Row]:
    """A right solution for up to this many problems of each `subset`, GSM8K and MATH.

    The file is drawn first and the solution second, so that no file's style crowds out the rest.
    """
    rows: dict[str, list[Row]] = {"GSM8K": [], "MATH": []}
    for key in shuffled(samples, "problems"):
        files = shuffled(sorted({sample.file for sample in samples[key]}), key)
        subset = "GSM8K" if GPT3 in files else "MATH"
        if len(rows[subset]) < problems:
            ordered = sorted(shuffled(samples[key], key), key=lambda sample: files.index(sample.file))
            rows[subset] += [sample.row(subset=subset) for sample in islice(graded(ordered, True), 1)]
    return rows["GSM8K"] + rows["MATH"]


def nonsense(sound: Sequence[Row], builders: Mapping[str, Builder] = held_out.NONSENSE) -> list[Row]:
    """Each `family` of nonsense for each problem, with the row of the right solution as `sound`."""
    rows = []
    for at, row in enumerate(sound):
        for family, build in builders.items():
            rng = Random(family + row["problem"])
            if trace := build(row["problem"], row["steps"], sound[at - 1]["steps"], rng):
                rows.append(row | {"steps": trace, "family": family, "sound": row})
    return rows


def restyled(
    originals: Sequence[Row], restylings: Mapping[str, Restyling] = held_out.RESTYLINGS
) -> list[Row]:
    """Each `restyling` that applies to each trace, with the trace's row as `original`."""
    return [
        row | {"steps": trace, "restyling": name, "original": row}
        for row in originals
        for name, restyle in restylings.items()
        if (trace := restyle(row["problem"], row["steps"], Random(name + row["steps"])))
    ]


def right_qwen(samples: Samples) -> list[Row]:
    """The right Qwen2.5 solutions to GSM8K, each with GPT-3's wrong ones to its problem as `rivals`."""
    return [
        sample.row(rivals=[rival.row() for rival in graded((s for s in own if s.file == GPT3), False)])
        for own in samples.values()
        for sample in graded((s for s in own if s.file == QWEN), True)
    ]
