"""Chains in which `=` means "and then": a result that is carried on, or a piece that is worked out first."""

import re
from collections import Counter
from collections.abc import Set
from itertools import pairwise

from rafs.derivation.checks.claim import NumericClaim
from rafs.derivation.checks.precision import is_next_to
from rafs.maths import Node, Number, close, size
from rafs.maths.atoms import number_value

REACH = 300
"""Characters after a piece, a few short sums, within which the whole must be reached."""
LATER_ERROR = 0.001
"""The share by which the whole may be off when it is reached, its pieces having been rounded."""
MAX_COMMON = 10
"""A whole number up to this size may turn up later by chance."""
_NUMBER = re.compile(r"\d{1,30}(?:,\d{3}){0,9}(?:\.\d{1,30})?")
_AND_NUMBER = re.compile(rf"[a-z ,]{{0,40}} (?:and|plus) \$?({_NUMBER.pattern})")


def is_running_total(claim: NumericClaim) -> bool:
    """Whether the false link only leads from one part of a calculation to the next."""
    left, right = sides = claim.link.left, claim.link.right
    if all(side.args and side.start < side.args[0].start and claim.source(side)[0] == "(" for side in sides):
        return False  # In `(7 + 5 + 2) = (14 + 2)`, the brackets say that this is the whole.
    goes_on = right is not claim.link.chain.sides[-1]
    return (
        (_carries(left, right, loosely=goes_on) and not _repeats_last_step(left, right))
        or _carries_last_term(claim)
        or _states_last_operand(claim)
        or _opens_a_list(claim)
        or _applies_a_percent(left, right)
        or (goes_on and _is_piece(claim))
    )


def _carries(left: Node, right: Node, *, loosely: bool = True) -> bool:
    """`5 + 3 = 8 + 2`: the right side starts from the value of the left.

    `loosely`, it may also have that value further on, or start from it rounded.
    """
    operands = [node for node in _operands(right) if node is not right]
    leading = [node for node in operands if node.start == right.start]
    if any(node.value == left.value for node in (operands if loosely else leading)):
        return True
    return loosely and left.value is not None and any(_is_rounded(left.value, node) for node in leading)


def _is_rounded(value: Number, stated: Node) -> bool:
    is_close = stated.places > 0 and size(value - (stated.value or 0)) <= LATER_ERROR * size(value)
    return is_close or is_next_to(value, stated)


def _states_last_operand(claim: NumericClaim) -> bool:
    """`6 * (20 - 12) = 8`, `10 - 10% of 10, which is 1` and `1 jar - 2 * $6 = $12` only work out the end."""
    link = claim.link
    if link.left.op not in ("+", "-", "*") or link.left.literal or not link.right.literal:
        return False
    first, last = link.left.args
    is_set_off = (
        link.relation == "is" or claim.source(last)[:1] == "(" or (link.left.op == "-" and first.unit)
    )
    return bool(is_set_off) and not last.literal and last.value == link.right.value


def _operands(side: Node) -> list[Node]:
    """The stated numbers and fractions that the side's operators join. `2√3` has none."""
    is_stated = side.literal or (side.op == "/" and side.args[0].literal)
    is_written = side.op in ("+", "-", "*", "/") and side.args[0].end < side.args[1].start
    inner = [node for arg in side.args for node in _operands(arg)] if is_written and not side.literal else []
    return [side, *inner] if is_stated else inner


def _repeats_last_step(left: Node, right: Node) -> bool:
    """`2 * 28 - 4 = 52 - 4` takes the 4 off twice, where `20 - 4 = 16 - 4` may count down."""
    if left.op != right.op or len(left.args) != 2 or left.args[1].value != right.args[1].value:
        return False
    return not left.args[0].literal and left.args[0].op != left.op and right.args[0].literal


def _carries_last_term(claim: NumericClaim) -> bool:
    """`9 + 2 * 4 = 8 + 1 = 18`: the last term is worked on, and the rest waits."""
    link, sides = claim.link, claim.link.chain.sides
    nearby = sides[max(link.position - 1, 0) : link.position + 3] if len(sides) > 2 else []
    return any(
        node.start == piece.start and node.value == whole.args[1].value
        for whole, piece in pairwise(nearby)
        if whole.op in ("+", "-") and not whole.literal and not whole.args[1].literal
        for node in _operands(piece)
    )


def _is_piece(claim: NumericClaim) -> bool:
    """`12 * 86 = 12 * 80 = 960, plus 72 is 1032`: a piece is worked out first, and the whole follows."""
    link, chain = claim.link, claim.link.chain
    whole, piece = link.left.value, link.right
    if whole is None or piece.value is None or piece.literal or link.position + 2 >= len(chain.sides):
        return False
    old, new = (Counter(part.value for part in side.walk() if not part.args) for side in (link.left, piece))
    result, is_subset = chain.sides[link.position + 2], new < old
    is_carried = _carries(piece, result)
    if is_subset and chain.relations[link.position + 1] == "is":
        return True
    if (is_subset or is_carried) and whole in [
        side.value for side in chain.sides[link.position + 2 : link.position + 6]
    ]:
        return True
    is_common = isinstance(whole, int) and size(whole) <= MAX_COMMON
    if result.value is None or (not is_subset and (is_common or chain.sides[0].literal)):
        return False
    if not (is_carried or close(piece.value, result.value) or _is_rounded(piece.value, result)):
        return False
    later = _NUMBER.findall(claim.context.trace.text, chain.end, chain.end + REACH)
    error = 0 if isinstance(whole, int) else LATER_ERROR * size(whole)
    numbers = {number_value(digits)[0] for digits in later} - {piece.value}
    if link.left.op == piece.op == "*" and old & new and _is_rest(whole - piece.value, numbers - set(old)):
        return True
    return any(number is not None and size(number - size(whole)) <= error for number in numbers)


def _is_rest(gap: Number, later: Set[Number | None]) -> bool:
    """Whether what a piece leaves of the whole turns up later, and is unlikely to do so by chance."""
    return size(gap) in later and not (isinstance(gap, int) and size(gap) <= MAX_COMMON)


def _opens_a_list(claim: NumericClaim) -> bool:
    """`4 * 20 + 3 * 10 = 80 from adults and 30 from children` gives one term, and the rest follows."""
    left, right = claim.link.left, claim.link.right
    if left.op != "+" or left.literal or not right.literal or left.args[0].value != right.value:
        return False
    found = _AND_NUMBER.match(claim.context.trace.text, right.end)
    return found is not None and number_value(found[1])[0] == left.args[1].value


def _applies_a_percent(left: Node, right: Node) -> bool:
    """`100 - 20 = 80% of 500` works out the percentage, and goes on to take it of something."""
    share = right.args[0] if right.op == "*" else right
    return share is not right and share.op == "%" and share.args[0].value == left.value
