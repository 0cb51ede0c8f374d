"""The accept threshold, from a false-accept rate with an exact finite-sample bound.

Take `n` flawed traces, and put the threshold just above all but `k` of their scores. New flawed traces
then pass at more than `rate` with probability at most `P(Binomial(n, rate) <= k)`, whatever the
distribution of the scores. So `k` is the largest count that keeps this under `1 - confidence`.
"""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from decimal import ROUND_FLOOR, Decimal

from scipy.special import bdtr

from rafs.errors import ConfigError, InputError

RATE = 0.07
CONFIDENCE = 0.9
TOP_SCORE = 100
RESOLUTION = Decimal("0.01")
"""Thresholds are multiples of this. They are rounded up, which keeps the bound."""


def flawed_needed(*, rate: float = RATE, confidence: float = CONFIDENCE) -> int:
    """The fewest flawed traces that can bound the rate, which they do by all being rejected.

    >>> flawed_needed(rate=0.07, confidence=0.9)
    32
    """
    for name, value in (("false-accept rate", rate), ("confidence", confidence)):
        if not 0 < value < 1:
            raise ConfigError(f"The {name} must lie between 0 and 1, such as 0.07 or 0.9, not {value:g}.")
    return math.ceil(math.log1p(-confidence) / math.log1p(-rate))


def check_enough_flawed(problems: Sequence[Hashable], *, rate: float, confidence: float) -> None:
    """Refuse a bound that so few flawed traces can't give. `problems` holds each one's problem."""
    count, needed = _independent(problems), flawed_needed(rate=rate, confidence=confidence)
    if count < needed:
        shared = f", which count as {count:,} because they share problems" if count < len(problems) else ""
        raise InputError(
            f"Too few labels: a false-accept rate of {100 * rate:g}% at {100 * confidence:g}% confidence"
            f" needs {needed:,} flawed traces of different problems, and there are {len(problems):,}{shared}."
            " Label more, or allow a higher rate."
        )


def accept_threshold(
    flawed_scores: Sequence[float],
    *,
    rate: float = RATE,
    confidence: float = CONFIDENCE,
    problems: Sequence[Hashable] | None = None,
) -> float:
    """The lowest threshold that, with this confidence, accepts at most `rate` of new flawed traces.

    A trace that can't be accepted at any threshold, such as a refuted one, counts as a score of 0.
    `problems` holds each trace's problem, where some share one and so are not independent.

    >>> accept_threshold(range(100))
    96.01
    """
    problems = range(len(flawed_scores)) if problems is None else problems
    check_enough_flawed(problems, rate=rate, confidence=confidence)
    if not all(0 <= score <= TOP_SCORE for score in flawed_scores):
        raise InputError(f"Scores must lie between 0 and {TOP_SCORE}.")
    count = _independent(problems)
    passing = int((bdtr(range(1, count), count, rate) <= 1 - confidence).sum())
    rejected = float(sorted(flawed_scores, reverse=True)[passing * len(flawed_scores) // count])
    if rejected == TOP_SCORE:
        raise InputError(
            f"No threshold holds false accepts to {100 * rate:g}%: too many flawed traces score {TOP_SCORE}."
        )
    return float(Decimal(str(rejected)).quantize(RESOLUTION, ROUND_FLOOR) + RESOLUTION)


def _independent(problems: Sequence[Hashable]) -> int:
    """Kish's effective sample size, in the worst case that a problem's traces all pass or fail together."""
    return len(problems) ** 2 // sum(size**2 for size in Counter(problems).values()) if len(problems) else 0
