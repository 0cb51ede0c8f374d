"""Equalities and inequalities between numbers, with rounding judged at the precision written."""

import operator
from dataclasses import replace
from fractions import Fraction

from rafs.derivation.checks.alternative_readings import alternative_reading
from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding, confirmed, false, unchecked
from rafs.derivation.passage import Link
from rafs.maths import Node, Number, close, size

APPROXIMATE = 0.01
"""The relative error that `≈` always allows."""
FLOAT_DIGITS = 14
FLOAT_ERROR = 1e-11
"""A decimal of more digits than that is a calculator's float, which may be off by this share."""
_ORDERS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge}


def check(link: Link, context: Context) -> Finding | None:
    """Judge a link whose two sides both have a value."""
    left, right = link.left.value, link.right.value
    if left is None or right is None or link.relation == "≡" or link.chain.modulus:
        return None
    if link.left.name in ("i", "e") and link.relation != "≈":  # A letter, after all.
        return unchecked(link)
    if link.relation in _ORDERS or link.relation == "≠":
        return _compare(link, left, right, context)
    if link.left.literal and link.right.literal:  # A conversion or a label, such as `2 hours = 120 minutes`.
        return unchecked(link, "conversion")
    return judge(link, "arithmetic", context)


def judge(link: Link, kind: str, context: Context) -> Finding:
    """The verdict on an equality between two values. A doubt is named for its reason."""
    # In `12 = 3 * 4` it is the left side that states the result.
    worked, stated = (link.right, link.left) if link.left.literal else (link.left, link.right)
    assert worked.value is not None and stated.value is not None
    if close(worked.value, stated.value) or rounds_to(worked.value, stated, approximate=link.relation == "≈"):
        return confirmed(link, kind)
    reason = alternative_reading(link, worked, stated, context)
    if not reason and not link.whole:
        reason = "in words" if link.relation == "is" else "partly read"
    return false(link, reason or kind, worked.value, proved=not reason)


def judge_values(link: Link, left: Number, right: Number, kind: str, context: Context) -> Finding:
    """The verdict on an equality whose sides' values had to be worked out."""
    valued = replace(link, left=replace(link.left, value=left), right=replace(link.right, value=right))
    return replace(judge(valued, kind, context), link=link)


def rounds_to(value: Number, stated: Node, *, approximate: bool = False) -> bool:
    """Whether `stated` is `value` rounded, or cut short, to the places that it is written with."""
    assert stated.value is not None
    gap = size(value - stated.value)
    if approximate and gap <= APPROXIMATE * size(value):
        return True
    if not stated.literal or stated.op == "+":
        return False
    unit = Fraction(1, 10**stated.places)
    if stated.places and size(stated.value) >= unit * 10**FLOAT_DIGITS and gap <= FLOAT_ERROR * size(value):
        return True
    return gap <= unit / 2 or (stated.places > 0 and gap < unit and size(stated.value) < size(value))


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
    proved = not plain and not alternative_reading(link, link.left, link.right, context)
    return false(link, "inequality", right if link.left.literal else left, proved=proved)
