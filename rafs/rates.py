"""A share with its 95% interval, from trials that come in clusters."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

Z_95 = statistics.NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Rate:
    """`count` of `total`, with the share's 95% interval."""

    count: int
    total: int
    low: float
    high: float

    @classmethod
    def of(cls, problems: Sequence[tuple[int, int]]) -> Self:
        """Wilson's interval, from each problem's hits and traces.

        Traces of one problem tend to be right or wrong together, so 64 samples of 30 problems are far from
        1,920 trials. The interval uses the number of independent trials that would vary as much as these do.
        """
        count, total = map(sum, zip(*problems, strict=True))
        share = count / total
        if 0 < count < total and len(problems) > 1:
            variance = math.fsum((hits - share * size) ** 2 for hits, size in problems) / total**2
            trials = min(total, share * (1 - share) / variance) if variance else total
        else:
            trials = len(problems)
        centre = share * trials + Z_95**2 / 2
        margin = Z_95 * math.sqrt(trials * share * (1 - share) + Z_95**2 / 4)
        low, high = ((centre + side * margin) / (trials + Z_95**2) for side in (-1, 1))
        return cls(count, total, max(0.0, min(low, share)), min(1.0, max(high, share)))

    @property
    def value(self) -> float:
        return self.count / self.total

    @property
    def interval(self) -> str:
        """In words, for a summary."""
        return f"95% interval {self.low:.1%} to {self.high:.1%}"
