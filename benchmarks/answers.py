"""Answer extraction and comparison beside Math-Verify: how often they agree, and how long each takes.

Both find the final answer of every sample and compare it with the reference answer. Each side reads a
problem's reference once. Times are CPU time, after one warm-up problem.

A second table compares rafs's grades with the labels that come with long reasoning traces.
"""

import logging
import time
from collections.abc import Callable, Sequence

from math_verify import parse, verify

from benchmarks.tables import benchmark_arguments, publish
from rafs.reading import gold_answer, has_answer, read_trace
from verifiers.data import Row, load

FILES = ["gsm8k-gpt3-k4", "gsm8k-qwen25-k8", "math-prm-k4", "math-qwen25-k8"]

Graded = tuple[bool, object]
"""Whether a sample's answer is the reference, and the answer that was found."""


def grade_with_rafs(row: Row) -> list[Graded]:
    problem = row["problem"]
    gold = gold_answer(row["gold"])
    traces = [read_trace(sample, problem=problem) for sample in row["samples"]]
    return [(has_answer(trace, gold, problem), trace.answer) for trace in traces]


def grade_with_math_verify(row: Row) -> list[Graded]:
    gold = parse(f"\\boxed{{{row['gold']}}}")
    return [(verify(gold, answer), answer[-1:]) for answer in map(parse, row["samples"])]


GRADERS = (grade_with_rafs, grade_with_math_verify)


def warm_up() -> None:
    logging.disable(logging.WARNING)
    for grade in GRADERS:
        grade({"problem": "", "gold": "\\frac{1}{2}", "samples": ["So $\\boxed{\\sqrt{x}}$."]})


def timed(grade: Callable[[Row], list[Graded]], rows: Sequence[Row]) -> tuple[list[Graded], float]:
    start = time.process_time()
    grades = [graded for row in rows for graded in grade(row)]
    return grades, time.process_time() - start


def against_labels(rows: Sequence[Row], *, disagreements: bool) -> list[str]:
    """How many traces there are, the share graded as labelled, and the two kinds of disagreement."""
    missed = extra = 0
    for row in rows:
        [(is_right, answer)] = grade_with_rafs(row | {"samples": [row["trace"]]})
        missed += row["correct"] and not is_right
        extra += is_right and not row["correct"]
        if disagreements and is_right != row["correct"]:
            print(f"think: reference {row['gold']!r}, rafs {answer!r}, ends {row['trace'][-90:]!r}")
    return [f"{len(rows):,}", f"{1 - (missed + extra) / len(rows):.1%}", str(missed), str(extra)]


def main() -> None:
    parser = benchmark_arguments(__doc__)
    parser.add_argument("--disagreements", action="store_true", help="also list each one")
    options = parser.parse_args()
    warm_up()
    totals = []
    for name in FILES:
        rows = load(options.data, f"dev/samples-{name}")
        ours, our_time = timed(grade_with_rafs, rows)
        theirs, their_time = timed(grade_with_math_verify, rows)
        samples = [(row["gold"], sample) for row in rows for sample in row["samples"]]
        differing = [case for case in zip(samples, ours, theirs, strict=True) if case[1][0] != case[2][0]]
        totals.append((len(samples), len(samples) - len(differing), our_time, their_time))
        for (gold, sample), our, their in differing if options.disagreements else []:
            print(f"{name}: reference {gold!r}, rafs {our}, Math-Verify {their}, ends {sample[-90:]!r}")

    count, agreed, *times = map(sum, zip(*totals, strict=True))
    publish(
        "answers",
        ["Solutions", "Graded alike", "rafs, ms each", "Math-Verify, ms each"],
        [[f"{count:,}", f"{agreed / count:.1%}", *(f"{1000 * took / count:.2f}" for took in times)]],
        write=options.write,
    )
    publish(
        "answers-think",
        ["Long traces", "Graded as labelled", "Only the label says right", "Only rafs says right"],
        [against_labels(load(options.data, "dev/think"), disagreements=options.disagreements)],
        write=options.write,
    )


if __name__ == "__main__":
    main()
