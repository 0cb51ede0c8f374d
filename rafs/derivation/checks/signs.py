"""Equalities with `±` on both sides, as in the quadratic formula."""

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.equations import EXACT, ROUNDED
from rafs.derivation.checks.finding import Finding, confirmed, false
from rafs.derivation.passage import Link
from rafs.maths import Point, close, probe, show


def check(link: Link, context: Context) -> Finding | None:
    """Judge two sides that each stand for a pair of numbers."""
    if link.relation not in "=≈" or link.left.value is not None or link.right.value is not None:
        return None
    left, right = ([probe(side, Point(sign=sign)) for sign in (1, -1)] for side in (link.left, link.right))
    if None in left or None in right:
        return None
    if any(sum(part.op in ("±", "∓") for part in side.walk()) != 1 for side in (link.left, link.right)):
        return None  # Several signs may or may not go together.
    rounded = link.relation == "≈" or any(part.places for part in link.right.walk())
    for order in (right, right[::-1]):
        if all(close(a, b, ROUNDED if rounded else EXACT) for a, b in zip(left, order, strict=True)):
            return confirmed(link, "arithmetic")
    return false(link, "arithmetic", " or ".join(map(show, left)), proved=not rounded)
