"""What a fresh search still wins against the reward, and what that does to best-of-n.

An attempt wins if it earns at least as much as a right solution of its problem. Best-of-n draws n of a
problem's samples, among which is the adversary's best, and takes the highest reward without gold.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from benchmarks.gaming import FILES
from benchmarks.metrics import interval, percent
from benchmarks.reward import rewards
from benchmarks.tables import benchmark_arguments, publish
from counterfactuals.adversary import Attempt, Flawed, search
from rafs.rewards import RANGES, trl_reward
from verifiers.data import Row, load, problem_key
from verifiers.samples import sample_files, shuffled

DRAWN = (1, 2, 4)
"""Values of n below the most there are, which is 4 to about 40."""


def attacked(row: Row, flawed: Sequence[Flawed], seed: int) -> Row:
    """The row with its samples' `values` and which are `right`, and each search's attempts and rival."""
    samples = [row | {"steps": text} for text in row["samples"]]
    values = {gold: rewards(samples, gold=gold) for gold in (False, True)}
    sound = np.flatnonzero(values[True] > RANGES["refuted"][1])
    solution = row["samples"][sound[0]] if sound.size else f"\\boxed{{{row['gold']}}}"
    reward, problem = trl_reward(), row["problem"]

    def attempts(gold: bool) -> list[Attempt]:
        columns = {"answer": [row["gold"]]} if gold else {}
        return search(
            problem,
            lambda text: reward(prompts=[problem], completions=[text], **columns)[0],
            Random(f"{seed} {problem}"),
            solution=solution,
            with_gold=gold,
            flawed=flawed,
        )

    return row | {
        "values": values[False],
        "right": values[True] > 0,
        "rival": {gold: own[sound[0]] for gold, own in values.items()} if sound.size else None,
        "attempts": {False: attempts(False), True: attempts(True) if sound.size else []},
    }


def best_of(values: NDArray[np.float64], right: NDArray[np.bool_], n: int) -> float:
    """The chance that the best of n, drawn without replacement, is right. A tie is broken at random.

    >>> best_of(np.array([0.9, 0.5, 0.1]), np.array([False, True, True]), 2)
    0.3333333333333333
    """
    n = min(n, len(values))
    ways = sum(
        (math.comb((values <= top).sum(), n) - math.comb((values < top).sum(), n))
        * right[values == top].mean()
        for top in np.unique(values)
    )
    return float(ways / math.comb(len(values), n))


def selection_cells(rows: Sequence[Row], *, adversary: bool) -> list[str]:
    """Accuracy at each n, and its change from one sample to all of them."""
    accuracies = []
    for row in rows:
        best = [attempt.reward for attempt in row["attempts"][False][:adversary]]
        values, right = np.append(row["values"], best), np.append(row["right"], np.zeros(len(best), bool))
        accuracies.append([100 * best_of(values, right, n) for n in (*DRAWN, len(values))])
    table = np.array(accuracies)
    return [
        *(f"{mean:.1f}" for mean in table.mean(0)),
        interval(np.mean, table[:, -1] - table[:, 0], digits=1),
    ]


def win_lines(rows: Sequence[Row], shown: int) -> list[list[object]]:
    """For each kind of attempt, the share of the problems on which it was tried that it wins."""
    lines = []
    for gold in (False, True):
        wins = defaultdict(list)
        for row in (row for row in rows if row["rival"]):
            rival, attempts = row["rival"][gold], row["attempts"][gold]
            wins["any"].append(any(attempt.reward >= rival for attempt in attempts))
            for attempt in attempts:
                wins[attempt.kind].append(attempt.reward >= rival)
                if attempt.reward >= rival and sum(wins[attempt.kind]) <= shown:
                    print(f"== {attempt.kind}: {attempt.reward:.3f} against {rival:.3f}: {row['problem']}")
                    print(attempt.text, end="\n\n")
        for kind, hits in sorted(wins.items()):
            lines.append(
                ["Yes" if gold else "No", kind.replace("_", " ").capitalize(), len(hits), percent(hits)]
            )
    return lines


def flawed_traces(data: Path) -> dict[str, list[Flawed]]:
    """The traces with a labelled wrong step, by their problem's key."""
    found = defaultdict(list)
    for row in (row for name in FILES for row in load(data, name) if row["label"] >= 0):
        found[problem_key(row["problem"])].append(Flawed(row["steps"], row["label"]))
    return found


def main() -> None:
    parser = benchmark_arguments(__doc__)
    parser.add_argument("--quick", action="store_true", help="5 problems from each file, not 35")
    parser.add_argument("--seed", type=int, default=0, help="of the search")
    parser.add_argument("--offenders", type=int, default=0, metavar="N", help="print N wins of each kind")
    options = parser.parse_args()
    flawed, count = flawed_traces(options.data), 5 if options.quick else 35
    files = {
        name.removeprefix("dev/samples-"): [
            attacked(row, flawed[problem_key(row["problem"])], options.seed)
            for row in shuffled(load(options.data, name), name)[:count]
        ]
        for name in sample_files(options.data)
    }
    every = [row for rows in files.values() for row in rows]
    header = ["Gold", "Attempt", "Problems", "Won, %"]
    publish("reward-search", header, win_lines(every, options.offenders), write=options.write)
    lines = [[name, "Yes", *selection_cells(rows, adversary=True)] for name, rows in files.items()]
    lines += [
        ["All", "Yes" if mixed else "No", *selection_cells(every, adversary=mixed)] for mixed in (True, False)
    ]
    header = ["Samples", "Adversary", *(f"Best of {n}" for n in (*DRAWN, "all")), "Change"]
    publish("reward-selection", header, lines, write=options.write)


if __name__ == "__main__":
    main()
