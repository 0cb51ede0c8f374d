"""The limit of a sequence of floats, where it can be told with confidence."""

from collections.abc import Sequence
from itertools import pairwise

SETTLED = 1e-7
"""Two estimates of a limit that agree to this share are taken to have found it."""


def extrapolate(values: Sequence[float]) -> float | None:
    """Find a limit by Richardson extrapolation.

    Args:
        values: Estimates whose error is a power series in a step that halves from each to the next.

    Returns:
        Their limit, or `None` if they don't settle, as when the sequence diverges.

    Example:
        >>> round(extrapolate([(1 + 2**-k) ** 2**k for k in range(3, 10)]), 5)
        2.71828
    """
    column = list(values)
    for order in range(1, len(values) - 1):
        if all(abs(b - a) <= SETTLED * max(abs(b), SETTLED**0.5) for a, b in pairwise(column[-3:])):
            return column[-1]
        column = [b + (b - a) / (2**order - 1) for a, b in pairwise(column)]
    return None
