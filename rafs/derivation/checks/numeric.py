"""Equalities and inequalities between numbers, with rounding judged at the precision written."""

import operator
from fractions import Fraction

from rafs.derivation.checks.excuses import is_excused
from rafs.derivation.checks.finding import Context, Finding, confirmed, false, unchecked
from rafs.derivation.passage import Link
from rafs.maths import Node, Number, close

APPROXIMATE = 0.01
"""The relative error that `≈` always allows."""
_ORDERS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge}


def check(link: Link, context: Context) -> Finding | None:
    """Judge a link whose two sides both have a value."""
    left, right = link.left.value, link.right.value
    if left is None or right is None or link.relation == "≡" or link.chain.modulus:
        return None
    if link.relation in _ORDERS or link.relation == "≠":
        return _compare(link, left, right, context)
    if link.left.literal and link.right.literal:  # A conversion or a label, such as `2 hours = 120 minutes`.
        return unchecked(link, "conversion")
    # In `12 = 3 * 4` it is the left side that states the result.
    worked, stated, value = (
        (link.right, link.left, right) if link.left.literal else (link.left, link.right, left)
    )
    if close(left, right) or rounds_to(value, stated, approximate=link.relation == "≈"):
        return confirmed(link, "arithmetic")
    return false(link, "arithmetic", value, proved=not is_excused(link, worked, stated, context))


def rounds_to(value: Number, stated: Node, *, approximate: bool = False) -> bool:
    """Whether `stated` is `value` rounded, or cut short, to the places that it is written with."""
    assert stated.value is not None
    gap = abs(value - stated.value)
    if approximate and gap <= APPROXIMATE * abs(value):
        return True
    if not stated.literal or stated.op == "+":
        return False
    unit = Fraction(1, 10**stated.places)
    return gap <= unit / 2 or (stated.places > 0 and gap < unit and abs(stated.value) < abs(value))


def _compare(link: Link, left: Number, right: Number, context: Context) -> Finding:
    if isinstance(left, complex) or isinstance(right, complex):
        return unchecked(link)
    if link.relation == "≠":
        holds = not close(left, right)
    else:
        holds = link.relation in "≤≥" if close(left, right) else _ORDERS[link.relation](left, right)
    if holds:
        return confirmed(link, "inequality")
    plain = link.left.literal and link.right.literal  # Such as the contradiction that ends a proof.
    proved = not plain and not is_excused(link, link.left, link.right, context)
    return false(link, "inequality", right if link.left.literal else left, proved=proved)
