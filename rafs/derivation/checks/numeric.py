"""Equalities and inequalities between numbers, with rounding judged at the precision written."""

import re
from fractions import Fraction

from msgspec.structs import replace

from rafs.derivation.checks.alternative_readings import ORDERS, alternative_reading
from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding, confirmed, false, unchecked
from rafs.derivation.checks.precision import is_next_to, rounds_to
from rafs.derivation.passage import Link
from rafs.maths import Node, Number, close, size
from rafs.maths.arithmetic import apply
from rafs.maths.chains import is_share
from rafs.maths.words import word_set

MAX_DENOMINATOR = 1000
"""Against a stated decimal, a right value with a larger denominator than this is shown as a decimal too."""
_MONOMIAL = re.compile(r"(?<!\d)\d++([a-z]{2,4})\b")
_ROUNDS = word_set("about approximately roughly nearest rounded rounding")


def check(link: Link, context: Context) -> Finding | None:
    """Judge a link whose two sides both have a value."""
    left, right = link.left.value, link.right.value
    if left is None or right is None or link.relation == "≡" or link.chain.modulus:
        return None
    if link.left.name in ("i", "e") and link.relation != "≈":  # A letter, after all.
        return unchecked(link)
    if link.left.name == "pi" and link.relation in "=≈" and size(right) <= 1:  # A proportion, or a parallax.
        return unchecked(link)
    if link.relation in ORDERS or link.relation == "≠":
        return _compare(link, left, right, context)
    if link.left.literal and link.right.literal and link.right.op != "base":
        return unchecked(link, "conversion")  # Or a label. Such as `2 hours = 120 minutes`.
    finding = judge(link, "arithmetic", context)
    return unchecked(link, "conversion") if finding.doubted and _opens_with_label(link) else finding


def _opens_with_label(link: Link) -> bool:
    """Whether the left side only says what is worked out: `Cost of 4 pens = 4 * 3`, `4 feet = 4 * 12`."""
    left = link.left
    if link.position or link.relation != "=":
        return False
    if not left.literal:
        return is_share(left)  # `1/4 of the tank = 80 / 4`
    is_converted = bool(left.unit) and any(part.value == left.value for part in link.right.walk())
    return is_converted or not link.chain.whole_start


def judge(link: Link, kind: str, context: Context) -> Finding:
    """The verdict on an equality between two values. A doubt is named for its reason."""
    # In `12 = 3 * 4` it is the left side that states the result.
    worked, stated = (link.right, link.left) if link.left.literal else (link.left, link.right)
    assert worked.value is not None and stated.value is not None
    value = worked.value
    if close(value, stated.value):
        return (
            unchecked(link)
            if stated.unit and _multiplies_letters(worked, stated, context)
            else confirmed(link, kind)
        )
    approximate = link.relation == "≈" or not _ROUNDS.isdisjoint(link.sentence.words)
    if rounds_to(value, stated, approximate=approximate):
        return confirmed(link, kind)
    if (share := _as_share(worked, stated)) is not None and (
        close(share, stated.value) or rounds_to(share, stated, approximate=approximate)
    ):
        return confirmed(link, kind)
    if not link.whole:
        if link.relation == "is" and not (link.position or link.chain.whole_start):
            return unchecked(link)  # `The first digit of 6 * 7 is 4` is not about the product.
        if is_next_to(value, stated):  # `17 / 5 = 3 remainder 2`
            return unchecked(link, "rounding")
        return false(link, "in words" if link.relation == "is" else "partly read", value, proved=False)
    reason = alternative_reading(link, worked, stated, context)
    finding = false(link, reason or kind, value, proved=not reason)
    if stated.places and isinstance(value, Fraction) and value.denominator > MAX_DENOMINATOR:
        return replace(finding, expected=f"{float(value):.12g}")
    return finding


def _as_share(worked: Node, stated: Node) -> Number | None:
    """The share that is meant, where it is multiplied by 100 to state a percentage: `1/4 * 100 = 25%`."""
    if stated.op != "%" or worked.value is None:
        return None
    factors = (arg for part in worked.walk() if part.op == "*" for arg in part.args)
    return apply("/", (worked.value, 100)) if any(arg.value == 100 for arg in factors) else None


def _multiplies_letters(worked: Node, stated: Node, context: Context) -> bool:
    """Whether what we took for units are unknowns, as in `(5ac) × (6ab) = 30abc`."""
    if worked.op not in ("*", "/") or not (result := _MONOMIAL.match(context.trace.text, stated.start)):
        return False
    factors = _MONOMIAL.findall(context.trace.source(worked))
    return len(factors) > 1 and result[1] not in factors and set(result[1]) <= set("".join(factors))


def judge_values(link: Link, left: Number, right: Number, kind: str, context: Context) -> Finding:
    """The verdict on an equality whose sides' values had to be worked out."""
    valued = replace(link, left=replace(link.left, value=left), right=replace(link.right, value=right))
    return replace(judge(valued, kind, context), link=link)


def _compare(link: Link, left: Number, right: Number, context: Context) -> Finding:
    if isinstance(left, complex) or isinstance(right, complex):
        return unchecked(link)
    if link.relation == "≠":
        holds = not close(left, right)
    else:
        holds = link.relation in "≤≥" if close(left, right) else ORDERS[link.relation](left, right)
    if holds:
        return confirmed(link, "inequality")
    plain = link.left.literal and link.right.literal  # Such as the contradiction that ends a proof.
    proved = link.whole and not plain and not alternative_reading(link, link.left, link.right, context)
    return false(link, "inequality", right if link.left.literal else left, proved=proved)
