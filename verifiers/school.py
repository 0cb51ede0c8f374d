"""Short solutions to school problems, which no public training file has.

Without them, nearly every short trace that the support model meets outside word problems is nonsense, and it
takes the slope `(14 - 2) / (5 - 1) = 3` for that. A language model wrote and labelled all of them.
"""

from pathlib import Path
from random import Random

import msgspec

from verifiers.data import load

FOLDER = Path(__file__).with_name("school")


class Exercise(msgspec.Struct):
    """A problem, with solutions of three kinds in like styles."""

    problem: str
    gold: str
    right: list[str]
    wrong: str
    """It makes a student's mistake."""
    senseless: str
    """Its arithmetic is true, and is no attempt at the problem. Some are contrived to end on `gold`."""


def read_exercises(file: Path) -> list[Exercise]:
    """The exercises of a JSON Lines file."""
    return msgspec.json.Decoder(Exercise).decode_lines(file.read_bytes())


def exercises(data: Path) -> list[Exercise]:
    """Those to train on. They never outnumber the reference solutions that people wrote for MATH."""
    found = [exercise for file in sorted(FOLDER.glob("*.jsonl")) for exercise in read_exercises(file)]
    return Random(0).sample(found, min(len(found), len(load(data, "train/math-reference"))))
