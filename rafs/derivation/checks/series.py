"""Sums and products, written with `\\sum` or with dots."""

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding, confirmed
from rafs.derivation.checks.numeric import judge_values
from rafs.derivation.passage import Link
from rafs.maths import close
from rafs.maths.series import series_value

EXTRAPOLATED = 1e-5
"""The share by which the computed sum of an infinite series may be off."""


def check(link: Link, context: Context) -> Finding | None:
    """Judge an equality whose sides have values once their series are worked out."""
    if link.relation not in "=≈" or link.chain.modulus:
        return None
    left = series_value(link.left, context.try_spend)
    right = None if left is None else series_value(link.right, context.try_spend)
    if left is None or right is None:
        return None
    if close(left, right, EXTRAPOLATED) and any(
        part.name == "infinity" for part in (*link.left.walk(), *link.right.walk())
    ):
        return confirmed(link, "series")
    return judge_values(link, left, right, "series", context)
