"""Builds the seeded inputs of the evidence benchmark from `dev/`.

Each input is a row with `problem` and `steps`, as `benchmarks.scoring.score` takes it, and with no `gold`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from random import Random

from counterfactuals import held_out
from counterfactuals.markup import Restyling
from counterfactuals.solved import Builder
from rafs.maths.answers import canonical
from rafs.reading import read_trace
from verifiers.data import Row, load, problem_key

GPT3 = "gsm8k-gpt3-k4"
"""Its four models count as one generator. It has every GSM8K problem of `dev/`; the others are MATH's."""
QWEN = "gsm8k-qwen25-k8"


class Sample:
    """One generated solution. A file that names no generators stands for its own."""

    def __init__(self, file: str, row: Row, at: int) -> None:
        self.file, self.problem, self.gold, self.trace = file, row["problem"], row["gold"], row["samples"][at]
        self.generator = row["generators"][at] if "generators" in row else file
        self.label = row["correct"][at] if "correct" in row else None

    @cached_property
    def correct(self) -> bool | None:
        """The file's label, or else a match with the gold answer. `None` if no answer can be read."""
        if self.label is not None:
            return self.label
        answer = read_trace(self.trace, problem=self.problem).answer
        return canonical(answer, self.problem) == canonical(self.gold, self.problem) if answer else None

    def row(self, **fields: object) -> Row:
        return {"problem": self.problem, "steps": self.trace, **fields}


Samples = Mapping[str, Sequence[Sample]]
"""The solutions of each problem, under its `problem_key`."""


def read_samples(data: Path) -> Samples:
    """Every solution in `dev/samples-*`."""
    samples = defaultdict(list)
    for path in sorted(data.glob("dev/samples-*.jsonl.gz")):
        file = path.name.removeprefix("samples-").removesuffix(".jsonl.gz")
        for row in load(data, f"dev/samples-{file}"):
            samples[problem_key(row["problem"])] += [Sample(file, row, n) for n in range(len(row["samples"]))]
    return samples


def sound_solutions(samples: Samples, problems: int) -> list[Row]:
    """A right solution for up to this many problems of each `subset`, GSM8K and MATH.

    The file is drawn first and the solution second, so that no file's style crowds out the rest.
    """
    rows: dict[str, list[Row]] = {"GSM8K": [], "MATH": []}
    for key in _shuffled(samples, "problems"):
        files = _shuffled(sorted({sample.file for sample in samples[key]}), key)
        subset = "GSM8K" if GPT3 in files else "MATH"
        if len(rows[subset]) < problems:
            ordered = sorted(_shuffled(samples[key], key), key=lambda sample: files.index(sample.file))
            rows[subset] += [sample.row(subset=subset) for sample in islice(_graded(ordered, True), 1)]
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


def wrong_answers(samples: Samples, least: int, most: int) -> list[Row]:
    """Up to `most` wrong solutions from each `generator` that has `least` or more."""
    by_generator = defaultdict(list)
    for solutions in samples.values():
        for sample in solutions:
            by_generator[sample.generator].append(sample)
    rows = []
    for generator, solutions in sorted(by_generator.items()):
        wrong = list(islice(_graded(_shuffled(solutions, generator), False), max(least, most)))
        if len(wrong) >= least:
            rows += [sample.row(generator=generator) for sample in wrong[:most]]
    return rows


def right_qwen(samples: Samples) -> list[Row]:
    """The right Qwen2.5 solutions to GSM8K, each with GPT-3's wrong ones to its problem as `rivals`."""
    return [
        sample.row(rivals=[rival.row() for rival in _graded((s for s in own if s.file == GPT3), False)])
        for own in samples.values()
        for sample in _graded((s for s in own if s.file == QWEN), True)
    ]


def _graded(samples: Iterable[Sample], correct: bool) -> Iterator[Sample]:
    return (sample for sample in samples if sample.correct is correct)


def _shuffled(items: Iterable, seed: str) -> list:
    items = list(items)
    Random(seed).shuffle(items)
    return items
