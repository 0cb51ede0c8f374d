"""Evaluates trees with matrices and vectors of numbers in them."""

from functools import reduce

from rafs.maths.arithmetic import Number, apply
from rafs.maths.tree import Node

MAX_SIZE = 4
"""Rows or columns. Matrices that are worked by hand are seldom larger."""
MAX_EXPONENT = 8
"""It bounds the work, since a power is repeated multiplication."""

Matrix = list[list[Number]]
"""By rows. A vector is a column, however it is written."""


class _Undefined(Exception):
    """The operation has no value that we can work out."""


def matrix_value(node: Node, *, cross: bool = False) -> Matrix | Number | None:
    """The tree's value. Two vectors multiply to their dot product, or with `cross` to their cross product."""
    try:
        return _value(node, cross)
    except _Undefined:
        return None


def _value(node: Node, cross: bool) -> Matrix | Number:
    if node.value is not None:
        return node.value
    if node.op in ("matrix", "tuple"):
        rows = [row.args for row in node.args] if node.op == "matrix" else [(arg,) for arg in node.args]
        if max(len(rows), len(rows[0])) > MAX_SIZE:
            raise _Undefined
        return [[_known(cell.value) for cell in row] for row in rows]
    match node.op, [_value(arg, cross) for arg in node.args]:
        case "+" | "-", [list(a), list(b)] if _shape(a) == _shape(b):
            return [
                [_do(node.op, x, y) for x, y in zip(*rows, strict=True)] for rows in zip(a, b, strict=True)
            ]
        case "*", [list(a), list(b)]:
            return _multiply(a, b, cross)
        case ("*", [list(a), k] | [k, list(a)]) | ("/", [list(a), k]) if not isinstance(k, list):
            return [[_do(node.op, x, k) for x in row] for row in a]
        case "neg", [list(a)]:
            return [[-x for x in row] for row in a]
        case "^", [list(a), int(n)] if 0 < n <= MAX_EXPONENT and len(a) == len(a[0]):
            return reduce(_product, [a] * n)
        case "det", [list(a)] if len(a) == len(a[0]):
            return _determinant(a)
        case op, values if values:
            return _do(op, *map(_known, values))
    raise _Undefined


def _known(value: Matrix | Number | None) -> Number:
    if value is None or isinstance(value, list):
        raise _Undefined
    return value


def _do(op: str, *values: Number) -> Number:
    return _known(apply(op, values))


def _shape(a: Matrix) -> tuple[int, int]:
    return len(a), len(a[0])


def _dot(a: list[Number], b: list[Number]) -> Number:
    return reduce(lambda x, y: _do("+", x, y), (_do("*", x, y) for x, y in zip(a, b, strict=True)))


def _product(a: Matrix, b: Matrix) -> Matrix:
    if len(a[0]) != len(b):
        raise _Undefined
    return [[_dot(row, list(column)) for column in zip(*b, strict=True)] for row in a]


def _multiply(a: Matrix, b: Matrix, cross: bool) -> Matrix | Number:
    if not _shape(a) == _shape(b) == (len(a), 1):
        return _product(a, b)
    u, v = [row[0] for row in a], [row[0] for row in b]
    if not cross or len(u) != 3:
        return _dot(u, v)
    return [[_determinant([[u[i - 2], u[i - 1]], [v[i - 2], v[i - 1]]])] for i in range(3)]


def _determinant(a: Matrix) -> Number:
    if len(a) == 1:
        return a[0][0]
    minors = [(-1) ** j * _determinant([row[:j] + row[j + 1 :] for row in a[1:]]) for j in range(len(a))]
    return _dot(a[0], minors)
