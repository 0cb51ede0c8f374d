"""Sums, products and determinants of matrices and vectors of numbers."""

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding, confirmed, false
from rafs.derivation.checks.numeric import judge_values
from rafs.derivation.passage import Link
from rafs.maths import close, show
from rafs.maths.matrices import Matrix, matrix_value

COST_PER_NODE = 50
"""What each node takes from the work budget: about one product of two 3 by 3 matrices."""
_STATED = ("matrix", "tuple")


def check(link: Link, context: Context) -> Finding | None:
    """Judge an equality in which a side computes with matrices."""
    if link.relation != "=" or link.chain.modulus:
        return None
    parts = [*link.left.walk(), *link.right.walk()]
    if not any(part.op in _STATED for part in parts) or not context.try_spend(COST_PER_NODE * len(parts)):
        return None
    # `·` and `×` are one operator to the grammar, so the shape of the result tells which was meant.
    cross = isinstance(matrix_value(link.right), list)
    left, right = matrix_value(link.left, cross=cross), matrix_value(link.right, cross=cross)
    if left is None or right is None:
        return None
    if not isinstance(left, list) and not isinstance(right, list):
        is_pair = link.left.op == "tuple" or link.right.op == "tuple"
        return None if is_pair else judge_values(link, left, right, "matrix", context)
    if not (isinstance(left, list) and isinstance(right, list)) or [*map(len, left)] != [*map(len, right)]:
        return None
    if all(close(a, b) for rows in zip(left, right, strict=True) for a, b in zip(*rows, strict=True)):
        return confirmed(link, "matrix")
    computes = any(part.args for part in parts if part.op not in (*_STATED, "neg"))
    computes &= len(left) > 1 or len(left[0]) > 1  # One entry is a column that has lost its row breaks.
    proved = computes and not context.conventions.is_modular and not any(part.places for part in parts)
    return false(link, "matrix", _shown(left), proved=proved)


def _shown(matrix: Matrix) -> str:
    return "(" + "; ".join(", ".join(map(show, row)) for row in matrix) + ")"
