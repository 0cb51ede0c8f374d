"""What a problem's words say of it before any trace is read: its kind, and how hard it is."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SURE = 0.9
"""From this probability a problem is wholly of one kind, so that most traces need only one set of trees."""


class ProblemPrior(NamedTuple):
    competition: float
    """From 0 for a word problem to 1 for a competition problem."""
    difficulty: float
    """The expected log length of a reference solution, less its mean on the problems with labelled steps."""


class ProblemModel:
    """Two linear models of the set of a problem's words, scaled to unit length.

    Attributes:
        words: The words that it knows.
        weights: A row for each word and a last one of intercepts, with a column for each field of the prior.
    """

    def __init__(self, words: Sequence[str], weights: NDArray[np.float32]) -> None:
        self.words, self.weights = words, weights
        *rows, self._intercepts = weights.tolist()
        self._rows = dict(zip(words, rows, strict=True))

    def __call__(self, words: Collection[str]) -> ProblemPrior:
        """With no known word, a problem is left to the general trees."""
        if not (rows := [self._rows[word] for word in words if word in self._rows]):
            return ProblemPrior(0, 0)
        logit, difficulty = (
            intercept + math.fsum(column) / math.sqrt(len(rows))
            for intercept, column in zip(self._intercepts, zip(*rows, strict=True), strict=True)
        )
        stretched = 0.5 + math.tanh(logit / 2) / 2 / (2 * SURE - 1)
        return ProblemPrior(min(max(stretched, 0), 1), difficulty)
