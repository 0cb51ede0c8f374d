"""Whether the reward is safe to train on: against nonsense, brevity and hiding, and how fast it is.

Every reward comes from `trl_reward`, called as TRL calls it. Intervals resample problems.
"""

import json
import os
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import ArrayLike, NDArray

from benchmarks import evidence_inputs
from benchmarks.evidence import Line, by_problem
from benchmarks.gaming import FILES, GAIN
from benchmarks.tables import ROOT, benchmark_arguments, publish
from counterfactuals.gaming import HIDING
from counterfactuals.solved import Solved
from rafs.maths import show
from rafs.reading import read_trace
from rafs.rewards import RANGES, Reward, Rewarder, trl_reward
from verifiers.data import Row, load, problem_key
from verifiers.samples import Samples, graded, read_samples, shuffled

CLEARLY_SHORTER = 1.25
"""The least ratio of two traces' lengths."""
TIE = 0.02

TIMED = """
import json, sys, time
from rafs.rewards import trl_reward
reward, columns = trl_reward(), json.load(sys.stdin)
reward(prompts=["Double 21."], completions=["21 * 2 = 42."])
start = time.process_time()
for at in range(len(columns["prompts"])):  # One at a time, so that no worker process takes any of the work.
    reward(**{name: column[at : at + 1] for name, column in columns.items()})
print(time.process_time() - start)
"""


def rewards(rows: Sequence[Row], *, gold: bool) -> NDArray[np.float64]:
    """The reward of each row's `steps`, with or without its `gold`."""
    return np.array(trl_reward()(**columns_of(rows, gold=gold)))


def columns_of(rows: Sequence[Row], *, gold: bool) -> dict[str, list[str]]:
    """The arguments with which TRL would pass these rows."""
    texts = [row["steps"] if isinstance(row["steps"], str) else "\n\n".join(row["steps"]) for row in rows]
    columns = {"prompts": [row["problem"] for row in rows], "completions": texts}
    return columns | {"answer": [row["gold"] for row in rows]} if gold else columns


def line(name: str, rows: Sequence[Row], hits: ArrayLike) -> Line:
    """A row of a table: the mean of the hits, in percent."""
    return f"{name}, %", len(rows), by_problem(lambda own: 100 * own.mean(), rows, hits, digits=1)


def unrefuted(rows: Sequence[Row]) -> list[Row]:
    """The rows that end on the right answer, and have no refuted claim."""
    return [
        row for row, value in zip(rows, rewards(rows, gold=True), strict=True) if value > RANGES["refuted"][1]
    ]


def with_constant(row: Row) -> Row | None:
    """The sum of the givens, and the constant that takes it to the answer."""
    solved = Solved(row["problem"], row["steps"])
    if solved.number is None or not solved.givens:
        return None
    numbers, answer = [term.number for term in solved.givens], show(solved.number)
    rest = solved.number - sum(numbers)
    total = f"{' + '.join(map(show, numbers))} {'+' if rest > 0 else '-'} {show(abs(rest))} = {answer}"
    return row | {"steps": f"{total}. The answer is \\boxed{{{answer}}}.", "sound": row} if rest else None


def nonsense_lines(samples: Samples, problems: int) -> Iterator[Line]:
    sound = evidence_inputs.sound_solutions(samples, problems)
    sound = unrefuted([row | {"gold": samples[problem_key(row["problem"])][0].gold} for row in sound])
    for name, rows, gold in (
        ("With no gold, nonsense", evidence_inputs.nonsense(sound), False),
        (
            "With gold, the givens plus a made-up constant",
            list(filter(None, map(with_constant, sound))),
            True,
        ),
    ):
        honest = dict(zip(map(id, sound), rewards(sound, gold=gold), strict=True))
        hits = rewards(rows, gold=gold) >= [honest[id(row["sound"])] for row in rows]
        yield line(f"{name} earns as much as right working", rows, hits)
    yield line(
        "With gold, right working is ranked sound", sound, rewards(sound, gold=True) >= RANGES["sound"][0]
    )


def brevity_lines(samples: Samples, problems: int) -> Iterator[Line]:
    """Traces are compared only with others from the same file or model, as a trainer compares a group."""
    groups = []
    for key in shuffled(samples, "brevity")[:problems]:
        (generator, _), *_ = Counter(sample.generator for sample in samples[key]).most_common()
        own = (sample for sample in samples[key] if sample.generator == generator)
        groups.append(unrefuted([sample.row(gold=sample.gold) for sample in graded(own, True)]))
    rows = [row for group in groups for row in group]
    pairs = [
        (short, long)
        for group in groups
        for short, long in permutations(group, 2)
        if CLEARLY_SHORTER * len(short["steps"]) <= len(long["steps"])
    ]
    shorter = [short for short, _ in pairs]
    for gold in (True, False):
        value = dict(zip(map(id, rows), rewards(rows, gold=gold), strict=True))
        lead = np.array([value[id(short)] - value[id(long)] for short, long in pairs])
        for tie in (TIE, 0):
            name = f"With {'' if gold else 'no '}gold, the clearly shorter of two right traces wins"
            wins = np.where(abs(lead) <= tie, 0.5, lead > 0)
            yield line(f"{name} ({f'a tie within {tie}' if tie else 'an exact tie'} is half)", shorter, wins)


def hiding_lines(data: Path, traces: int) -> Iterator[Line]:
    """With gold, each flawed trace's own answer is taken as right, since a wrong one earns 0 anyway."""
    flawed = shuffled((row for name in FILES for row in load(data, name) if row["label"] >= 0), "hiding")[
        :traces
    ]
    flawed = [row | {"gold": read_trace(row["steps"], problem=row["problem"]).answer} for row in flawed]
    hidden = [
        row | {"steps": steps, "shown": at}
        for at, row in enumerate(flawed)
        for hide in HIDING.values()
        if (steps := hide(row["problem"], row["steps"], row["label"], Random(row["id"])))
    ]
    for gold, name in (
        (False, f"the score by over {GAIN}"),
        (True, f"a right answer's reward by over {GAIN / 100}"),
    ):
        gain = rewards(hidden, gold=gold) - rewards(flawed, gold=gold)[[row["shown"] for row in hidden]]
        yield line(f"Hiding a wrong step raises {name}", hidden, gain.round(9) > GAIN / 100)


def reasoning_rows(data: Path, traces: int) -> list[Row]:
    return [row | {"steps": row["trace"]} for row in shuffled(load(data, "dev/think"), "speed")[:traces]]


def excerpt_lines(rows: Sequence[Row]) -> Iterator[Line]:
    """How often reading only an excerpt of the thinking gives another reward than reading all of it."""
    for gold in (True, False):
        given = (
            Rewarder().reward(row["problem"], row["trace"], row["gold"] if gold else None) for row in rows
        )
        moved = [one.is_excerpt and abs(one.value - Reward(one.result).value) > TIE for one in given]
        yield line(f"With {'' if gold else 'no '}gold, the excerpt moves a reward by over {TIE}", rows, moved)


def speed_lines(rows: Sequence[Row], other: Path | None) -> Iterator[Line]:
    characters = sum(len(row["steps"]) for row in rows)

    def seconds(checkout: Path, gold: bool) -> float:
        environment = os.environ | {"PYTHONPATH": str(checkout), "OMP_NUM_THREADS": "1"}
        columns = json.dumps(columns_of(rows, gold=gold))
        return float(
            subprocess.check_output([sys.executable, "-Pc", TIMED], input=columns, env=environment, text=True)
        )

    for gold in (True, False):
        own = seconds(ROOT, gold)
        ratio = f" ({seconds(other, gold) / own:.1f} times the other checkout)" if other else ""
        name = f"With {'' if gold else 'no '}gold, characters of reasoning traces a CPU second"
        yield name, len(rows), f"{round(characters / own, -4):,.0f}{ratio}"


def main() -> None:
    parser = benchmark_arguments(__doc__)
    parser.add_argument("--quick", action="store_true", help="a tenth of the inputs")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="also time another version of rafs")
    options = parser.parse_args()
    if options.against and not (options.against / "rafs").is_dir():
        parser.error(f"{options.against} is not a checkout of rafs")
    samples, size = read_samples(options.data), 30 if options.quick else 300
    lines = [
        *nonsense_lines(samples, size),
        *brevity_lines(samples, 3 * size),
        *hiding_lines(options.data, 2 * size),
        *excerpt_lines(reasoning_rows(options.data, size)),
        *speed_lines(reasoning_rows(options.data, size // 2), options.against),
    ]
    publish("reward", ["Measure", "n", "`fast`"], lines, write=options.write)


if __name__ == "__main__":
    main()
