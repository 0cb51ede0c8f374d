"""The traces that a rate is about, and the random order in which they are drawn."""

import heapq
from collections import Counter
from typing import NamedTuple

from rafs.errors import ConfigError
from rafs.files import Scored
from rafs.files.rows import digest
from rafs.result import Result
from rafs.rows import MODEL, Breakdown, By, fields_of, text_of
from rafs.scorer.grading import flaw_probability

SAMPLE_SIZE = 100
"""Gives a rate of one in ten an interval of about six points each way."""
KEY_DIGITS = 16
"""Hexadecimal digits, so that two of a million traces share a key once in thirty million files."""
RIGHT_ANSWER_BASE_RATE = 0.1
"""The share of right answers that are expected to be flawed. It affects the interval's width alone."""


class Member(NamedTuple):
    """What an estimate needs of one trace."""

    position: int
    """Among all the results that were added, from 0."""
    key: str
    """Names the trace by its id, model and text, so a label still fits after it is scored again."""
    id: str
    problem: int
    """A hash of the problem."""
    correct: bool | None
    predicted: float
    """The predicted probability that the trace is flawed."""
    groups: dict[str, str]


class Population:
    """Takes results one at a time, and keeps a `Member` for each."""

    def __init__(self, by: By = None) -> None:
        self.breakdown = Breakdown(by)
        self.everyone: list[Member] = []
        self.has_gold = False
        self._copies: Counter[bytes] = Counter()

    def add(self, row: Scored) -> Member:
        result = row.result
        text = "".join((result.problem + text_of(row)).split())
        content = digest(str(row.id), str(row.columns.get(MODEL, "")), text)
        self._copies[content] += 1
        member = Member(
            position=len(self.everyone),
            # The letter keeps a spreadsheet from reading the key as a number.
            key="k" + digest(content, self._copies[content]).hex()[:KEY_DIGITS],
            id=str(row.id),
            problem=hash(result.problem),
            correct=result.answer_correct,
            predicted=_predicted(result),
            groups=self.breakdown.groups(fields_of(row)),
        )
        self.everyone.append(member)
        self.has_gold |= result.answer_correct is not None
        return member

    @property
    def members(self) -> list[Member]:
        """The traces with a right answer, or all of them if there are no gold answers."""
        return [member for member in self.everyone if member.correct] if self.has_gold else self.everyone

    def draw(self, size: int, seed: int = 0) -> list[Member]:
        """A simple random sample of the members. A larger one with the same seed starts with this one."""
        if size < 1:
            raise ConfigError(f"a sample has at least 1 trace, not {size}")
        return heapq.nsmallest(size, self.members, key=lambda member: digest(seed, member.key))


def _predicted(result: Result) -> float:
    validity = result.components.validity or 0
    return flaw_probability(validity, RIGHT_ANSWER_BASE_RATE) if result.answer_correct else 1 - validity
