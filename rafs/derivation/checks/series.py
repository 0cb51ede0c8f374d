"""Sums and products, written with `\\sum` or with dots."""

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding
from rafs.derivation.checks.numeric import judge_values
from rafs.derivation.passage import Link
from rafs.maths.series import series_value


def check(link: Link, context: Context) -> Finding | None:
    """Judge an equality whose sides have values once their series are worked out."""
    if link.relation not in "=≈" or link.chain.modulus:
        return None
    left = series_value(link.left, context.try_spend)
    right = None if left is None else series_value(link.right, context.try_spend)
    return None if left is None or right is None else judge_values(link, left, right, "series", context)
