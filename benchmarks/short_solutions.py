"""Verdicts on short solutions to school problems, such as a person types to try the library.

A language model wrote and labelled them, apart from those that were trained on. It needs no data folder.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.evidence import Line, share, side_by_side
from benchmarks.scoring import PRESETS, is_accepted, with_results
from benchmarks.tables import publish
from rafs.config import Preset
from verifiers.data import Row
from verifiers.school import Exercise, read_exercises

EXERCISES = Path(__file__).with_suffix(".jsonl")


def measures(exercises: Sequence[Exercise], preset: Preset) -> Iterator[Line]:
    """How often each kind of solution is accepted, or called unsupported."""

    def scored(traces: Sequence[str]) -> list[Row]:
        rows = [{"problem": one.problem, "steps": own} for one, own in zip(exercises, traces, strict=True)]
        return with_results(rows, preset)

    kinds = {
        "Right": scored([one.right[0] for one in exercises]),
        "Wrong": scored([one.wrong for one in exercises]),
        "Senseless": scored([one.senseless for one in exercises]),
    }
    for kind, rows in kinds.items():
        yield share(f"{kind}: accepted", rows, is_accepted)
        yield share(f"{kind}: unsupported", rows, lambda row: row["result"].failure == "unsupported_answer")
    right = {row["problem"]: row["result"].score for row in kinds["Right"]}
    yield share(
        "Senseless above the right solution",
        kinds["Senseless"],
        lambda row: row["result"].score > right[row["problem"]],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="also put the table in the manual")
    options = parser.parse_args()
    table = side_by_side(measures(read_exercises(EXERCISES), preset) for preset in PRESETS)
    publish("short-solutions", ["Measure", *(f"`{one}`" for one in PRESETS)], table, write=options.write)


if __name__ == "__main__":
    main()
