"""Whether a score is earned by evidence: on nonsense, wrong answers, right answers and restyled traces.

Each trace is scored alone. The gold answer is given only to find a quadrant. Intervals resample problems.
`--split test` takes the ProcessBench rows from `test/`; all the others come from `dev/`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from benchmarks import evidence_inputs
from benchmarks.metrics import auroc, interval
from benchmarks.scoring import BATCH, PRESETS, score
from benchmarks.tables import benchmark_arguments, parse_with_split, publish
from rafs.config import Preset
from rafs.reading import read_trace
from verifiers.data import Row, Split, load, problem_key
from verifiers.samples import LEAST_WRONG, read_samples, wrong_answers
from verifiers.thresholds import MOST_WRONG

MOVED = 5
"""Points by which a restyling must change a score to count as moving it."""


class Sizes(NamedTuple):
    """How many inputs are drawn."""

    problems: int
    """Of GSM8K, and as many of MATH."""
    wrong: int
    """For each generator."""
    restyled: int
    """Right solutions to restyle, and as many wrong ones."""


FULL, QUICK = Sizes(300, MOST_WRONG, 150), Sizes(60, 25, 30)


class Inputs(NamedTuple):
    """The rows to score. `benchmarks.evidence_inputs` describes their fields."""

    sound: list[Row]
    nonsense: list[Row]
    wrong: list[Row]
    qwen: list[Row]
    restyled: list[Row]
    labelled: list[Row]
    """With `source`, `flawed`, and as `graded` the same trace with its gold answer."""

    def rows(self) -> Iterator[Row]:
        """Every row that needs a score."""
        for rows in self:
            yield from rows
        yield from (rival for row in self.qwen for rival in row["rivals"])
        yield from (row["graded"] for row in self.labelled)


class Verdict(NamedTuple):
    """The parts of a result that are measured."""

    score: float
    accepted: bool
    failure: str | None
    quadrant: str | None
    answer_correct: bool | None


Verdicts = Callable[[Row], Verdict]
Line = tuple[str, int, str]
"""What is measured, on how many traces or pairs, and the figure."""


def read_inputs(data: Path, sizes: Sizes = FULL, split: Split = "dev") -> Inputs:
    """Build every input."""
    samples = read_samples(data)
    sound = evidence_inputs.sound_solutions(samples, sizes.problems)
    wrong = wrong_answers(samples, LEAST_WRONG, sizes.wrong)
    originals = [
        row for rows in (sound, wrong) for row in Random(0).sample(rows, min(len(rows), sizes.restyled))
    ]
    files = {f"{split}/processbench-{subset}": "ProcessBench" for subset in ("gsm8k", "math")}
    labelled = [
        {"problem": row["problem"], "steps": row["steps"], "source": source}
        | {"flawed": row["label"] >= 0, "graded": _with_gold(row)}
        for name, source in (files | {"dev/mr-gsm8k": "MR-GSM8K"}).items()
        for row in load(data, name)
    ]
    nonsense, restyled = evidence_inputs.nonsense(sound), evidence_inputs.restyled(originals)
    return Inputs(sound, nonsense, wrong, evidence_inputs.right_qwen(samples), restyled, labelled)


def _with_gold(row: Row) -> Row:
    """ProcessBench says whether an answer is right, but gives no gold. A right one is its own gold."""
    if row.get("gold") is not None or not row.get("final_answer_correct"):
        return row
    return row | {"gold": read_trace(row["steps"], problem=row["problem"]).answer}


def score_inputs(inputs: Inputs, preset: Preset) -> Verdicts:
    """Score each distinct trace once, in order of problem so that the caches by problem are hit."""

    def key(row: Row) -> tuple[str, str, str]:
        return row["problem"], str(row["steps"]), str(row.get("gold"))

    rows = [row for _, row in sorted({key(row): row for row in inputs.rows()}.items())]
    verdicts = {}
    for at in range(0, len(rows), BATCH):
        batch = rows[at : at + BATCH]
        for row, r in zip(batch, score(batch, preset), strict=True):
            verdicts[key(row)] = Verdict(
                r.score, r.decision == "accept", r.failure, r.quadrant, r.answer_correct
            )
    return lambda row: verdicts[key(row)]


def by_problem(measure: Callable[..., float], rows: Sequence[Row], *columns: ArrayLike, digits: int) -> str:
    """The measure of the columns, with an interval from resampling whole problems."""
    if not rows:
        return "none"
    _, problem = np.unique([problem_key(row["problem"]) for row in rows], return_inverse=True)
    arrays, indices = [np.asarray(column) for column in columns], np.arange(len(rows))

    def of_problems(drawn: np.ndarray) -> float:
        taken = np.repeat(indices, np.bincount(drawn, minlength=len(drawn))[problem])
        return measure(*(array[taken] for array in arrays))

    return interval(of_problems, np.arange(problem.max() + 1), digits=digits)


def share(name: str, rows: Sequence[Row], test: Callable[[Row], bool]) -> Line:
    """The percentage of the rows that pass the test."""
    hits = [test(row) for row in rows]
    return f"{name}, %", len(rows), by_problem(lambda own: 100 * own.mean(), rows, hits, digits=1)


def side_by_side(columns: Iterable[Iterable[Line]]) -> list[list[str]]:
    """A table with a column for each preset. A count goes with its figure, since it can differ too."""
    lines = zip(*columns, strict=True)
    return [[own[0][0], *(f"{figure}, n = {count}" for _, count, figure in own)] for own in lines]


def grouped(rows: Sequence[Row], field: str) -> dict[str, list[Row]]:
    """The rows under each value of a field, in the order of those values."""
    groups = defaultdict(list)
    for row in rows:
        groups[row[field]].append(row)
    return dict(sorted(groups.items()))


def summary(inputs: Inputs, of: Verdicts) -> Iterator[Line]:
    """The main table."""

    def accepted(row: Row) -> bool:
        return of(row).accepted

    for family, rows in grouped(inputs.nonsense, "family").items():
        yield share(f"Nonsense accepted: `{family}`", rows, accepted)
    yield share(
        "Nonsense above the right solution", inputs.nonsense, lambda r: of(r).score > of(r["sound"]).score
    )
    for subset, rows in grouped(inputs.sound, "subset").items():
        yield share(f"Those right solutions accepted: {subset}", rows, accepted)

    ranked = sorted(
        grouped(inputs.wrong, "generator").values(), key=lambda own: np.mean([*map(accepted, own)])
    )
    if ranked:
        yield share("Wrong answers accepted: worst generator", ranked[-1], accepted)
        yield share("Wrong answers accepted: median generator", ranked[len(ranked) // 2], accepted)
    yield share(f"Wrong answers accepted: {len(ranked)} generators pooled", inputs.wrong, accepted)

    yield share("Right Qwen2.5 on GSM8K accepted", inputs.qwen, accepted)
    pairs = [row | {"rival": rival} for row in inputs.qwen for rival in row["rivals"]]
    yield share("Right Qwen2.5 above wrong GPT-3", pairs, lambda r: of(r).score > of(r["rival"]).score)
    yield share(f"Restylings that move a score by over {MOVED}", inputs.restyled, lambda r: _moved(r, of))

    for source, rows in reversed(grouped(inputs.labelled, "source").items()):
        yield from _labelled(source, rows, of)
    right = [*inputs.sound, *inputs.qwen, *(row for row in inputs.labelled if _is_right(row, of))]
    yield share("`extraction_error` on right answers", right, lambda r: of(r).failure == "extraction_error")


def by_generator(inputs: Inputs, of: Verdicts) -> Iterator[Line]:
    """Wrong answers accepted, for each generator."""
    for generator, rows in grouped(inputs.wrong, "generator").items():
        yield share(generator, rows, lambda row: of(row).accepted)


def by_restyling(inputs: Inputs, of: Verdicts) -> Iterator[Line]:
    """Scores moved, for each restyling."""
    for restyling, rows in grouped(inputs.restyled, "restyling").items():
        yield share(f"`{restyling}`", rows, lambda row: _moved(row, of))


def _moved(row: Row, of: Verdicts) -> bool:
    return abs(of(row).score - of(row["original"]).score) > MOVED


def _is_right(row: Row, of: Verdicts) -> bool:
    """By the data set's own label where it has one."""
    return bool(row["graded"].get("final_answer_correct", of(row["graded"]).answer_correct))


def _labelled(source: str, rows: Sequence[Row], of: Verdicts) -> Iterator[Line]:
    def silent(row: Row) -> bool:
        return of(row["graded"]).quadrant == "silent_failure"

    right = [row for row in rows if _is_right(row, of)]
    yield share(f"{source}: `silent_failure` that is real", [*filter(silent, right)], lambda r: r["flawed"])
    yield share(f"{source}: flawed right answers found", [row for row in right if row["flawed"]], silent)
    flawed, suspicion = [row["flawed"] for row in right], [-of(row).score for row in right]
    area = by_problem(auroc, right, flawed, suspicion, digits=2) if len(set(flawed)) > 1 else "none"
    yield f"{source}: AUROC among right answers", len(right), area
    for kind, is_flawed in (("flawed", True), ("clean", False)):
        own = [row for row in rows if row["flawed"] == is_flawed]
        yield share(f"{source}: {kind} accepted", own, lambda row: of(row).accepted)


def main() -> None:
    parser = benchmark_arguments(__doc__)
    parser.add_argument("--preset", choices=get_args(Preset), help="measure only this one")
    parser.add_argument("--quick", action="store_true", help="draw fewer traces")
    options = parse_with_split(parser)
    if options.write and (options.quick or options.preset):
        parser.error("--write needs a full run of both presets")

    inputs = read_inputs(options.data, QUICK if options.quick else FULL, options.split)
    presets = [options.preset] if options.preset else PRESETS
    verdicts = [score_inputs(inputs, preset) for preset in presets]
    columns = [f"`{preset}`" for preset in presets]

    def table(measure: Callable[[Inputs, Verdicts], Iterator[Line]]) -> list[list[str]]:
        return side_by_side(measure(inputs, of) for of in verdicts)

    publish("evidence", ["Measure", *columns], table(summary), write=options.write)
    publish("restylings", [f"Moved by over {MOVED}", *columns], table(by_restyling), write=options.write)
    publish("wrong-answers", ["Wrong answers accepted", *columns], table(by_generator), write=options.write)


if __name__ == "__main__":
    main()
