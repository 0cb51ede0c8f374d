"""Verdicts by length on stories of an amount that rises and falls, each worked in confirmed steps.

The stories have the form of the training drills, with other subjects and mostly other verbs. It needs no data
folder.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.evidence import Line, share, side_by_side
from benchmarks.scoring import PRESETS, is_accepted, with_results
from benchmarks.tables import publish
from rafs.config import Preset
from verifiers.data import Row
from verifiers.drills.ledgers import read_scenes, sound_and_misread

SCENES = read_scenes(Path(__file__).with_suffix(".txt"))
LENGTHS = (2, 5, 10, 20)
STORIES = 120


def attempts(length: int) -> Iterator[Row]:
    """For each story, its sound solution, and one in which a change has the wrong sign."""
    rng = Random(length)
    for _ in range(STORIES):
        yield from sound_and_misread(SCENES, length, rng)


def measures(preset: Preset) -> Iterator[Line]:
    """How often sound solutions are accepted or condemned, and misread ones accepted."""
    for length in LENGTHS:
        rows = with_results(list(attempts(length)), preset)
        sound, misread = rows[::2], rows[1::2]
        yield share(f"{length} steps, sound: accepted", sound, is_accepted)
        yield share(
            f"{length} steps, sound: a failure is named", sound, lambda row: bool(row["result"].failure)
        )
        yield share(f"{length} steps, one wrong sign: accepted", misread, is_accepted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="also put the table in the manual")
    options = parser.parse_args()
    table = side_by_side(map(measures, PRESETS))
    publish("long-chains", ["Measure", *(f"`{one}`" for one in PRESETS)], table, write=options.write)


if __name__ == "__main__":
    main()
