"""Measures of how much two sets overlap."""

from collections.abc import Hashable, Set


def dice(first: Set[Hashable], second: Set[Hashable], *, empty: float = 0.0) -> float:
    """Dice's coefficient, from 0 for disjoint sets to 1 for equal ones. Two empty sets give `empty`."""
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else empty


def coverage(part: Set[Hashable], whole: Set[Hashable]) -> float:
    """The share of `part` that is also in `whole`; 0 if `part` is empty."""
    return len(part & whole) / len(part) if part else 0.0
