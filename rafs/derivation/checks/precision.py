"""How far a stated number may be from the true one, going by the precision that it is written with."""

import math
from collections.abc import Set
from fractions import Fraction
from itertools import product

from rafs.maths import Node, Number, is_exact, rerun, size
from rafs.maths.arithmetic import NOISE, Exact, Real

CLOSE = 0.01
"""Within this share, a whole number rounds a fraction well, and `≈` holds between two formulas."""
ROUGH = 0.1
"""Within this share, an estimate is rough and not wrong."""
ROUGH_CONSTANT = 0.005
"""The share by which a result may be off when π is taken for 3.14, or √2 for 1.41."""
TABLE_ERROR = 0.0001
"""The share by which a root or a logarithm may be off, as if from a four-figure table."""
LATE_DIGITS = 0.003
"""An approximation that is off by less than this share has its first two or three digits right."""
FLOAT_DIGITS = 14
FLOAT_ERROR = 1e-11
"""A decimal of more digits than that is a calculator's float, which may be off by this share."""
MAX_DECIMALS = 12
"""With more decimals than this in one claim, any gap is put down to their rounding."""
PRECISE = 5
"""A decimal with this many significant digits is offered as a calculator's result, and is no estimate."""
LAST_PLACES = 5
"""Units of its last place by which such a result may still be off."""
_PI = frozenset(Fraction(str(round(math.pi, places))) for places in range(4, 8))
_BY_HAND = frozenset(["number", "neg", "%", "+", "-", "*", "/"])


def last_place(stated: Node, *, figures: int | None = None) -> Exact | None:
    """The value of the last digit of a number such as `2.50`, `7%` or `5.6 * 10^4`; `None` for a formula.

    With `figures`, zeros at the end of a whole number only fill places, once it has that many digits.
    """
    mantissa, scale = _scientific(stated)
    if not mantissa.literal or mantissa.op == "+" or mantissa.value is None:
        return None
    place = Fraction(1, 10**mantissa.places)
    if figures and mantissa.places == 2 * (mantissa.op == "%"):
        digits = str(size(mantissa.value) // place)
        place *= 10 ** (len(digits) - max(len(digits.rstrip("0")), min(figures, len(digits))))
    return place * scale


def _scientific(node: Node) -> tuple[Node, Exact]:
    """The `5.6` and the 10,000 of `5.6 * 10^4`. Any other node is its own mantissa."""
    power = node.args[1] if node.op == "*" else node
    if (
        power is not node
        and power.op == "^"
        and power.args[0].name == "10"
        and isinstance(power.value, Exact)
    ):
        return node.args[0], power.value
    return node, 1


def rounds_to(value: Number, stated: Node, *, approximate: bool = False) -> bool:
    """Whether `stated` is `value` rounded, or a decimal cut short, at the precision written."""
    assert stated.value is not None
    gap, place = size(value - stated.value), last_place(stated)
    if place is None:
        return approximate and gap <= CLOSE * size(value)
    if approximate and gap <= ROUGH * size(value) and 2 * gap <= (last_place(stated, figures=1) or 0):
        return True
    if not _scientific(stated)[0].places:  # `100 / 8 = 12` claims more than `100 / 8 ≈ 12` does.
        return 2 * gap < place and (approximate or gap <= CLOSE * size(value))
    if size(stated.value) >= place * 10**FLOAT_DIGITS and gap <= FLOAT_ERROR * size(value):
        return True
    return 2 * gap <= place or (gap < place and size(stated.value) < size(value))


def is_next_to(value: Number, stated: Node) -> bool:
    """Whether the value lies strictly between the stated number and a neighbour in its last place."""
    place = last_place(stated)
    return place is not None and size(value - (stated.value or 0)) < place * (1 - NOISE)


def may_be_rounded(worked: Node, stated: Node, *, is_estimate: bool, givens: Set[Number]) -> bool:
    """Whether rounding can explain the gap between two sides.

    Args:
        worked: The side that computes.
        stated: The side that states the result.
        is_estimate: Whether the text says that it rounds or estimates.
        givens: Numbers that are exact, however many decimals they have.

    Returns:
        `True` if the result, the operands or a constant such as π may have been rounded.

    Example:
        >>> from rafs.maths import parse
        >>> may_be_rounded(parse("0.33 * 900"), parse("301"), is_estimate=False, givens=set())
        True
    """
    assert worked.value is not None and stated.value is not None
    value, gap = worked.value, size(worked.value - stated.value)
    if is_next_to(value, stated):
        return True
    parts = list(worked.walk())
    is_measured = not is_exact(value) or any(part.places and part.op == "number" for part in parts)
    place = last_place(stated, figures=1 if is_estimate else 2)
    if place and (is_estimate or is_measured) and 2 * gap <= place:
        return True
    if is_estimate and _is_by_hand(worked) and stated.value in (_estimate(worked, 1), _estimate(worked, 2)):
        return True
    if _is_too_precise(worked, stated):
        return False
    if not is_exact(value):
        is_short = stated.places <= 2 if stated.literal else worked.op == "constant"
        is_coarse = is_short or any(part.name == "pi" for part in parts)
        if place and stated.places > 2 and 2 * gap < 3 * place:  # Off by one in the last place, once rounded.
            return True
        if gap <= size(value) * (ROUGH_CONSTANT if is_coarse else TABLE_ERROR if place else 0):
            return True
    is_put_in = not place and any(part.places > 2 and part.value not in givens for part in stated.walk())
    if is_put_in and gap <= TABLE_ERROR * size(value):  # An earlier result brings the roundings behind it.
        return True
    # A number with one decimal, such as 1.5, is seldom a rounded one.
    places = 1 if is_estimate else 2
    slack = _slack(worked, places, givens)
    if not place:  # Unless it was worked out from long ones, as in `37 * 0.8126 + 4 = 30.0 + 4`.
        slack += _slack(stated, 1 if any(part.places > 2 for part in parts) else places, givens)
    return gap <= slack


def is_rough(worked: Node, stated: Node) -> bool:
    """Whether a false `worked ≈ stated` is a fair estimate, as against a slip in plain arithmetic."""
    assert worked.value is not None and stated.value is not None
    place = last_place(stated)
    if place is None:
        return True  # It moves to numbers that are easier to work with.
    if _is_too_precise(worked, stated):
        return False
    gap, magnitude = size(worked.value - stated.value), size(worked.value)
    is_round = size(stated.value) / place % 5 == 0 and not stated.places
    if is_round or not _is_by_hand(worked):
        return gap <= ROUGH * magnitude
    return not isinstance(worked.value, int) and (gap <= 2 * place or gap <= LATE_DIGITS * magnitude)


def _is_too_precise(worked: Node, stated: Node) -> bool:
    """Whether a long decimal claims digits that are wrong, even if the values on the way were rounded."""
    assert worked.value is not None and stated.value is not None
    if (
        stated.op != "number"
        or not stated.places
        or size(stated.value) * 10**stated.places < 10 ** (PRECISE - 1)
    ):
        return False
    if any(part.op == "number" and part.places > 1 and part.value not in _PI for part in worked.walk()):
        return False  # It may have been worked out from the longer numbers that these are short for.
    allowed = max(LAST_PLACES * 10.0**-stated.places, TABLE_ERROR * float(size(worked.value)))
    parts = [
        part for part in worked.walk()[1:] if isinstance(part.value, float | Fraction) and not part.literal
    ]
    if size(worked.value - stated.value) <= allowed or len(parts) > MAX_DECIMALS:
        return False
    groups = [*([part] for part in parts), [part for part in parts if part.op not in _BY_HAND]]
    readings = [{part: Fraction(22, 7) for part in parts if part.name == "pi"}]
    for group, places, half in product(groups, range(1, PRECISE + 1), (0, 0.5)):  # Cut short, or rounded.
        readings.append({part: _shortened(part.value, places, half) for part in group})
    values = (rerun(worked, reading) for reading in readings if reading)
    return not any(value is not None and size(value - stated.value) <= allowed for value in values)


def _shortened(value: Number | None, places: int, half: float) -> Fraction:
    assert isinstance(value, float | Fraction)
    return Fraction(math.trunc(value * 10**places + math.copysign(half, value)), 10**places)


def _is_by_hand(side: Node) -> bool:
    return all(part.op in _BY_HAND for part in side.walk())


def _estimate(side: Node, figures: int) -> Number | None:
    """The side's value with each number rounded to this many significant figures."""
    rounded: dict[Node, Number] = {}
    for part in side.walk():
        if part.op == "number" and isinstance(part.value, int | Fraction) and part.value > 0:
            magnitude = math.log10(part.value.numerator) - math.log10(part.value.denominator)
            place = Fraction(10) ** (math.floor(magnitude) + 1 - figures)
            rounded[part] = math.floor(part.value / place + Fraction(1, 2)) * place
    return rerun(side, rounded)


def _slack(side: Node, places: int, givens: Set[Number]) -> Real:
    """How far the side may move if numbers with this many decimals are short for longer ones, as 0.33 is."""
    parts = side.walk()
    in_exponents = {one for part in parts if part.op == "^" for one in part.args[1].walk() if one.places}
    decimals = [
        part for part in parts if part.op == "number" and (part.places >= places or part in in_exponents)
    ]
    if len(decimals) > MAX_DECIMALS:
        return math.inf
    slack: Real = 0
    for part in decimals:
        if side.value and (part.value not in givens or part.places > FLOAT_DIGITS):
            step = Fraction(1, 10 ** min(part.places, FLOAT_DIGITS))
            moved = rerun(side, {part: (part.value or 0) + step})
            is_fine = moved is not None and size(moved - side.value) < ROUGH * size(side.value)
            slack += size((moved or 0) - side.value) if is_fine else 0
    return slack
