"""Hashable keys for numbers and expressions.

A tolerance can't be transitive, so each value is moved to one representative and those are compared exactly.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction

from rafs.maths.arithmetic import Number, Real, close
from rafs.maths.evaluate import at_point, evaluate
from rafs.maths.tree import Node

Key = Hashable

DIGITS = 11
"""Significant digits to which irrational values are compared."""
MAX_INEXACT = 1e8
"""Past this, those digits no longer reach the fraction part, so the expression's shape is compared."""
MIN_ROUNDED_PLACES = 6
"""A decimal with this many places, such as 0.333333, is taken for the simple fraction that it rounds."""

_NOISE = 1e-13
"""The relative error that a few hundred float operations can leave."""
_MAX_DENOMINATOR = 10_000
"""With a larger denominator, some fraction would match an irrational number by chance."""
_SCALES = (Fraction(1, 4), Fraction(1), Fraction(37))
_CANCELLING = frozenset(["+", "-", "sin", "cos", "tan", "cot", "ln", "log"])


def unordered(keys: Iterable[Key]) -> Key:
    """A key for items whose order doesn't count, though repeats do."""
    return frozenset(Counter(keys).items())


def real_value(key: Key) -> Real | None:
    """The real number that a key stands for, if it stands for one."""
    if isinstance(key, tuple) and key[0] == "irrational":
        return float(key[1])
    return key if isinstance(key, int | Fraction) else None


def expression_key(node: Node) -> Key:
    """A number by its value, an expression by its values at fixed points, and the rest by its shape."""
    value = node.value
    if isinstance(value, Fraction) and node.literal and node.places >= MIN_ROUNDED_PLACES:
        return _unrounded(value, node.places)
    if isinstance(value, int | Fraction):
        return value
    if value is not None and abs(value) < MAX_INEXACT:
        return 0 if abs(value) < _NOISE and node.op in _CANCELLING else _inexact_key(value)
    if node.variables:
        values = [evaluate(node, point) for point in sample_points(node)]
        if any(value is not None for value in values):
            return fingerprint(values)
    return _shape(node)


def sample_points(node: Node) -> list[dict[str, Number]]:
    """Fixed rational points: small, middling and large, so that no term hides behind another.

    Variables are positive there, as roots and logarithms expect. An absolute value gets negative ones too.
    """
    nodes = list(node.walk())
    variables = {part.name: part for part in nodes if part.op == "variable"}
    scales = (*_SCALES, Fraction(-37)) if any(part.op == "abs" for part in nodes) else _SCALES
    return [
        {
            name: Fraction(round((at_point(variable, point) or 0).real * 997), 997) * scale
            for name, variable in variables.items()
        }
        for point, scale in enumerate(scales)
    ]


def fingerprint(values: Sequence[Number | None]) -> Key:
    """The key of an expression with these values at the sample points."""
    return ("expression", *(None if value is None else _rounded(value) for value in values))


def _rounded(value: Number) -> Key:
    if isinstance(value, complex):
        return _rounded(value.real), _rounded(value.imag)
    return float(f"{float(value):.{DIGITS}g}")


def _inexact_key(value: float | complex) -> Key:
    if isinstance(value, complex):
        parts = (0 if abs(part) < _NOISE * abs(value) else part for part in (value.real, value.imag))
        return ("complex", *map(_inexact_key, parts))
    simple = Fraction(value).limit_denominator(_MAX_DENOMINATOR if abs(value) < 100 else 100)
    if math.isclose(simple, value, rel_tol=_NOISE):
        return simple.numerator if simple.denominator == 1 else simple
    return ("irrational", _rounded(value))


def _unrounded(value: Fraction, places: int) -> Key:
    simple = value.limit_denominator(min(10 ** (places // 3), _MAX_DENOMINATOR))
    repeats = 10**places % simple.denominator > 0
    float_noise = places >= DIGITS and simple != 0 and close(float(simple), value, 1e-15)
    if float_noise or (repeats and abs(simple - value) * 10**places < 1):
        return simple.numerator if simple.denominator == 1 else simple
    return value


def _shape(node: Node) -> Key:
    """The tree with sums and products in any order, for what has no value or too large a one."""
    if node.op in ("+", "-"):
        return ("+", unordered((sign, _part_key(term)) for sign, term in _terms(node, 1)))
    if node.op == "*":
        return ("*", unordered(map(_part_key, _factors(node))))
    return (node.op, node.name, *map(_part_key, node.args))


def _part_key(node: Node) -> Key:
    return _shape(node) if node.variables or node.value is None else expression_key(node)


def _terms(node: Node, sign: int) -> Iterator[tuple[int, Node]]:
    if node.op in ("+", "-"):
        yield from _terms(node.args[0], sign)
        yield from _terms(node.args[1], sign if node.op == "+" else -sign)
    elif node.op == "neg":
        yield -sign, node.args[0]
    else:
        yield sign, node


def _factors(node: Node) -> Iterator[Node]:
    for factor in node.args:
        yield from _factors(factor) if factor.op == "*" else (factor,)
