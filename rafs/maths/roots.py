"""Solves an equation for one unknown, in floating point, with the other unknowns held at a point."""

import cmath
from itertools import zip_longest
from typing import Any

from rafs.maths.evaluate import CANCELLATION, Point, probe
from rafs.maths.tree import Node

MAX_DEGREE = 8
"""Bounds the work of multiplying out. Roots of a higher degree are also too sensitive to rounding."""
MAX_ROUNDS = 60
"""Simple roots converge in far fewer. A double root gains about one bit a round, and a float has 53."""
CONVERGED = 1e-11
"""The iteration stops once no root moves by more than this share."""
REAL_WITHIN = 1e-7
"""A root is real if its imaginary part is under this share of it. A double root's can be 1e-8."""

Polynomial = list[Any]
"""Coefficients, the constant first."""
_Ratio = tuple[Polynomial, Polynomial]


class _NotRational(Exception):
    """The unknown stands under a root or a function, or to too high a power."""


def numerator(left: Node, right: Node, name: str, point: Point) -> Polynomial | None:
    """The polynomial in `name` whose roots solve `left = right`, if there is one of a low degree."""
    try:
        top, _ = _sum(_ratio(left, name, point), _ratio(right, name, point), -1)
    except (_NotRational, OverflowError):
        return None
    while top and not top[-1]:
        top.pop()
    return top


def roots(polynomial: Polynomial) -> list[Any]:
    """All roots: by formula up to a quadratic, and by Durand and Kerner's iteration above that.

    `numpy.roots` is no faster at these degrees, and splits the double root of `(y - 2)(y + 1)^2` into two
    real ones that are 3e-8 apart, which is enough to change a check's verdict.
    """
    if len(polynomial) <= 1:
        return []
    if not polynomial[0]:
        return [0.0, *roots(polynomial[1:])]
    try:
        monic = [coefficient / polynomial[-1] for coefficient in polynomial]
        if len(monic) == 2:
            found = [-monic[0]]
        elif len(monic) == 3:
            middle = -monic[1] / 2
            offset = cmath.sqrt(middle * middle - monic[0])
            larger = max(middle + offset, middle - offset, key=abs)
            found = [larger, monic[0] / larger]
        else:
            found = _iterate(monic)
        return [root.real if abs(root.imag) <= REAL_WITHIN * abs(root) else root for root in found]
    except ArithmeticError:
        return []


def _iterate(monic: Polynomial) -> list[complex]:
    degree = len(monic) - 1
    # The usual start: powers of a number that is neither real nor a root of unity, at the roots' mean size.
    guesses = [abs(monic[0]) ** (1 / degree) * (0.4 + 0.9j) ** k for k in range(1, degree + 1)]
    for _ in range(MAX_ROUNDS):
        moved = 0.0
        for k, guess in enumerate(guesses):
            step = 0j
            for coefficient in reversed(monic):
                step = step * guess + coefficient
            for other in guesses[:k] + guesses[k + 1 :]:
                step /= guess - other
            guesses[k] -= step
            moved = max(moved, abs(step / guess))
        if moved < CONVERGED:
            break
    return guesses


def _ratio(node: Node, name: str, point: Point) -> _Ratio:
    if name not in node.variables:
        if (value := probe(node, point)) is None:
            raise _NotRational
        return [value], [1.0]
    if node.op == "variable":
        return [0.0, 1.0], [1.0]
    if node.op not in ("+", "-", "*", "/", "^", "neg"):
        raise _NotRational
    top, bottom = first = _ratio(node.args[0], name, point)
    if node.op == "neg":
        return [-coefficient for coefficient in top], bottom
    if node.op == "^":
        return _power(first, node.args[1].value)
    second = _ratio(node.args[1], name, point)
    if node.op in ("+", "-"):
        return _sum(first, second, 1 if node.op == "+" else -1)
    other_top, other_bottom = second if node.op == "*" else second[::-1]
    return _product(top, other_top), _product(bottom, other_bottom)


def _sum(first: _Ratio, second: _Ratio, sign: int) -> _Ratio:
    (a, b), (c, d) = first, second
    if b != d:
        a, c, b = _product(a, d), _product(c, b), _product(b, d)
    pairs = zip_longest(a, c, fillvalue=0.0)
    return [total if abs(total := x + sign * y) > CANCELLATION * abs(x) else 0.0 for x, y in pairs], b


def _power(base: _Ratio, exponent: object) -> _Ratio:
    if not isinstance(exponent, int) or abs(exponent) > MAX_DEGREE:
        raise _NotRational
    top, bottom = [1.0], [1.0]
    for _ in range(abs(exponent)):
        top, bottom = _product(top, base[0]), _product(bottom, base[1])
    return (top, bottom) if exponent >= 0 else (bottom, top)


def _product(a: Polynomial, b: Polynomial) -> Polynomial:
    if len(b) == 1:
        return [x * b[0] for x in a]
    if len(a) + len(b) - 2 > MAX_DEGREE:
        raise _NotRational
    result = [0.0] * (len(a) + len(b) - 1)
    for i, x in enumerate(a):
        for j, y in enumerate(b, i):
            result[j] += x * y
    return result
