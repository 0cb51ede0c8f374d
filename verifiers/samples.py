"""Reads `dev/samples-*`: many models' solutions, each graded by its answer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from random import Random

from rafs.maths.answers import canonical
from rafs.reading import read_trace
from verifiers.data import Row, load, problem_key

LEAST_WRONG = 100
"""A generator with fewer wrong answers is left out of the rates of acceptance."""


def sample_files(data: Path) -> list[str]:
    """The names of the files, as `load` takes them."""
    return [
        f"dev/{path.name.removesuffix('.jsonl.gz')}" for path in sorted(data.glob("dev/samples-*.jsonl.gz"))
    ]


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
    for name in sample_files(data):
        file = name.removeprefix("dev/samples-")
        for row in load(data, name):
            samples[problem_key(row["problem"])] += [Sample(file, row, n) for n in range(len(row["samples"]))]
    return samples


def wrong_answers(samples: Samples, least: int, most: int) -> list[Row]:
    """Up to `most` wrong solutions from each `generator` that has `least` or more."""
    by_generator = defaultdict(list)
    for solutions in samples.values():
        for sample in solutions:
            by_generator[sample.generator].append(sample)
    rows = []
    for generator, solutions in sorted(by_generator.items()):
        wrong = list(islice(graded(shuffled(solutions, generator), False), max(least, most)))
        if len(wrong) >= least:
            rows += [sample.row(generator=generator) for sample in wrong[:most]]
    return rows


def graded(samples: Iterable[Sample], correct: bool) -> Iterator[Sample]:
    """The solutions that are right, or those that are wrong."""
    return (sample for sample in samples if sample.correct is correct)


def shuffled(items: Iterable, seed: str) -> list:
    """The items in an order that the seed decides."""
    items = list(items)
    Random(seed).shuffle(items)
    return items
