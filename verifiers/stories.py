"""Word problems of several steps, about as many as the public training files have.

A language model wrote and labelled all of them. In a file, a story is an opening line and its endings:

    A ferry has 14 rows of 6 seats.
    > 20 seats are empty. How many are taken? | 14*6-20 | 14*6+20

An ending completes the problem, and gives a right formula and a wrong one.
"""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from rafs.maths import parse, show
from verifiers.data import load

FOLDER = Path(__file__).with_name("stories")


class Story(NamedTuple):
    """A problem, with a right and a wrong solution of one formula each."""

    problem: str
    right: str
    wrong: str


def read_stories(file: Path) -> Iterator[Story]:
    """One story for each ending in a file."""
    for paragraph in file.read_text(encoding="utf-8").strip().split("\n\n"):
        opening, *endings = paragraph.split("\n> ")
        for ending in endings:
            question, right, wrong = ending.split(" | ")
            yield Story(f"{opening} {question}", _solution(right), _solution(wrong))


def stories(data: Path) -> list[Story]:
    """Those to train on: at most two for each of GSM8K's problems, which people wrote."""
    found = [story for file in sorted(FOLDER.glob("*.txt")) for story in read_stories(file)]
    return Random(0).sample(found, min(len(found), 2 * len(load(data, "train/gsm8k-reference"))))


def _solution(formula: str) -> str:
    answer = show(parse(formula).value)
    return f"{formula} = {answer}. The answer is {answer}."
