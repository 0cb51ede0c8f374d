"""Chains in which `=` means "and then": a result that is carried on, or a piece that is worked out first."""

import re
from itertools import pairwise

from rafs.derivation.checks.claim import NumericClaim
from rafs.derivation.checks.precision import is_next_to
from rafs.maths import Node, close, size
from rafs.maths.atoms import number_value

REACH = 300
"""Characters after a piece, a few short sums, within which the whole must be reached."""
LATER_ERROR = 0.001
"""The share by which the whole may be off when it is reached, its pieces having been rounded."""
_NUMBER = re.compile(r"\d{1,30}(?:,\d{3}){0,9}(?:\.\d{1,30})?")


def is_running_total(claim: NumericClaim) -> bool:
    """Whether the false link only leads from one part of a calculation to the next."""
    left, right = claim.link.left, claim.link.right
    if right.args and not right.literal and claim.source(right)[0] == "(" and right.start < right.args[0].start:
        return False  # In `(7 + 5 + 2) = (14 + 2)`, the brackets say that this is the whole.
    goes_on = right is not claim.link.chain.sides[-1]
    return (
        (_carries(left, right, anywhere=goes_on) and not _repeats_last_step(left, right))
        or _carries_last_term(claim)
        or (goes_on and _is_piece(claim))
    )


def _carries(left: Node, right: Node, *, anywhere: bool = False) -> bool:
    """`5 + 3 = 8 + 2`: the right side starts from the value of the left."""
    for node in _operands(right):
        if node is not right and left.value is not None:
            is_first = node.start == right.start
            if (node.value == left.value and (is_first or anywhere)) or (is_first and is_next_to(left.value, node)):
                return True
    return False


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
    for whole, piece in pairwise(sides[max(link.position - 1, 0) : link.position + 3] if len(sides) > 2 else []):
        if whole.op in ("+", "-") and not whole.literal and not whole.args[1].literal:
            if any(node.start == piece.start and node.value == whole.args[1].value for node in _operands(piece)):
                return True
    return False


def _is_piece(claim: NumericClaim) -> bool:
    """`12 * 86 = 12 * 80 = 960, plus 72 is 1032`: a piece is worked out rightly, and the whole follows."""
    link = claim.link
    whole, piece, sides = link.left.value, link.right, link.chain.sides
    if whole is None or piece.literal or link.position + 2 >= len(sides):
        return False
    result = sides[link.position + 2]
    if result.value is None or piece.value is None:
        return False
    if not (close(piece.value, result.value) or is_next_to(piece.value, result) or _carries(piece, result)):
        return False
    later = _NUMBER.findall(claim.context.trace.text, result.end, result.end + REACH)
    error = 0 if isinstance(whole, int) else LATER_ERROR * size(whole)
    return any(size((number_value(digits)[0] or 0) - size(whole)) <= error for digits in later)
