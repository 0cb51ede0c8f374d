"""Multiplies out a polynomial with SymPy, to show what a false identity should have said."""

import math
from typing import Any

from rafs.maths.arithmetic import is_exact
from rafs.maths.tree import Node

MAX_TERMS = 200
"""Terms before like ones are gathered. It bounds SymPy's work."""
MAX_EXPONENT = 12
"""A higher power is too long to show, even of a sum of two terms."""


def expanded(node: Node) -> str | None:
    """The polynomial multiplied out, such as `x^2 + 2*x + 1`; `None` for any other tree, or a large one."""
    if _terms(node) > MAX_TERMS:
        return None
    import sympy

    return str(sympy.expand(_convert(node, sympy))).replace("**", "^")


def _terms(node: Node) -> float:
    if node.op == "variable" or (node.value is not None and is_exact(node.value)):
        return 1
    sizes = [_terms(arg) for arg in node.args]
    last = node.args[-1].value if node.args else None
    if node.op in ("+", "-", "neg"):
        return sum(sizes)
    if node.op == "*" or (node.op == "/" and last):
        return math.prod(sizes) if max(sizes) <= MAX_TERMS else math.inf
    if node.op == "^" and isinstance(last, int) and 0 <= last <= MAX_EXPONENT and sizes[0] <= MAX_TERMS:
        is_nested = any(part.op == "^" and part.args[0].args for part in node.args[0].walk())
        return math.inf if is_nested else math.comb(int(sizes[0]) + last - 1, last)
    return math.inf


def _convert(node: Node, sympy: Any) -> Any:
    if node.op == "variable":
        return sympy.Symbol(node.name)
    if node.value is not None:
        return sympy.Rational(node.value)
    first, *rest = (_convert(arg, sympy) for arg in node.args)
    match node.op:
        case "+":
            return first + rest[0]
        case "-":
            return first - rest[0]
        case "*":
            return first * rest[0]
        case "/":
            return first / rest[0]
        case "^":
            return first ** rest[0]
    return -first
