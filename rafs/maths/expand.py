"""Multiplies out an expression, to compare two term by term or to show what an identity should have said."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from rafs.maths.arithmetic import close, is_exact
from rafs.maths.evaluate import at_point
from rafs.maths.tree import Node

MAX_PRODUCTS = 400
"""Pairs of terms that are multiplied for one expression. Work by hand takes far fewer."""
MAX_EXPONENT = 12
"""A higher power of a sum is not multiplied out by hand."""
MAX_BITS = 256
"""The size of a coefficient that may still be multiplied. It keeps nested powers from taking long."""
_OPAQUE = "?"
"""Opens the name of a factor that is no polynomial, such as `sin x`. The rest of the name is its value."""

Monomial = tuple[tuple[str, int], ...]
"""Each factor's name and its exponent, in the order of the names."""
Terms = dict[Monomial, Any]
"""The coefficient of each monomial. None is 0."""


def terms_of(node: Node) -> Terms | None:
    """Multiply out an expression and gather its like terms.

    Args:
        node: The tree, from `parse`. A part that is no polynomial, such as `sin x`, counts as one factor.

    Returns:
        The coefficient of each monomial, or `None` if the expression is too large or has no value.

    Example:
        >>> from rafs.maths import parse
        >>> terms_of(parse("x(x + 2) - 2x"))
        {(('x', 2),): 1}
    """
    try:
        terms = _Expansion().terms(node)
        return None if any(map(_is_large, terms.values())) else terms
    except ArithmeticError:
        return None


def difference(first: Terms, second: Terms) -> Terms:
    """The terms of `first - second`."""
    return _gather([*first.items(), *((monomial, -factor) for monomial, factor in second.items())])


def expanded(node: Node) -> str | None:
    """The polynomial multiplied out, such as `x^2 + 2*x + 1`; `None` for any other tree, or a large one."""
    terms = terms_of(node)
    if terms is None or not all(map(is_exact, terms.values())):
        return None
    if any(name.startswith(_OPAQUE) or power < 0 for monomial in terms for name, power in monomial):
        return None
    names = sorted({name for monomial in terms for name, _ in monomial})
    order = sorted(terms, key=lambda monomial: [dict(monomial).get(name, 0) for name in names], reverse=True)
    return " + ".join(_written(one, Fraction(terms[one])) for one in order).replace("+ -", "- ") or "0"


def _written(monomial: Monomial, coefficient: Fraction) -> str:
    factors = [name if power == 1 else f"{name}^{power}" for name, power in monomial]
    if abs(coefficient.numerator) != 1 or not factors:
        factors.insert(0, str(abs(coefficient.numerator)))
    divisor = f"/{coefficient.denominator}" if coefficient.denominator > 1 else ""
    return "-" * (coefficient < 0) + "*".join(factors) + divisor


def _gather(terms: Iterable[tuple[Monomial, Any]]) -> Terms:
    gathered: Terms = {}
    for monomial, factor in terms:
        earlier = gathered.pop(monomial, 0)
        if factor and not (earlier and close(earlier, -factor)):
            gathered[monomial] = earlier + factor
    return gathered


class _Expansion:
    """The work on one expression. It raises `ArithmeticError` at a bound, or at a part with no value."""

    def __init__(self) -> None:
        self._products = 0

    def terms(self, node: Node) -> Terms:
        op, args = node.op, node.args
        if node.value is not None:
            return {(): node.value} if node.value else {}
        if op == "variable":
            return {((node.name, 1),): 1}
        if op == "neg":
            return difference({}, self.terms(args[0]))
        if op == "-":
            return difference(self.terms(args[0]), self.terms(args[1]))
        if op == "+":
            return _gather([*self.terms(args[0]).items(), *self.terms(args[1]).items()])
        if op in ("*", "/"):
            second = self.terms(args[1]) if op == "*" else self._reciprocal(args[1])
            return self._product(self.terms(args[0]), second)
        if op == "^" and isinstance(power := args[1].value, int) and abs(power) <= MAX_EXPONENT:
            base = self.terms(args[0]) if power > 0 else self._reciprocal(args[0])
            result: Terms = {(): 1}
            for _ in range(abs(power)):
                result = self._product(result, base)
            return result
        return _opaque(node, 1)

    def _reciprocal(self, node: Node) -> Terms:
        terms = self.terms(node)
        if len(terms) != 1:
            return _opaque(node, -1)
        ((monomial, factor),) = terms.items()
        return {tuple((name, -power) for name, power in monomial): Fraction(1) / factor}

    def _product(self, first: Terms, second: Terms) -> Terms:
        self._products += len(first) * len(second)
        if self._products > MAX_PRODUCTS or any(map(_is_large, (*first.values(), *second.values()))):
            raise OverflowError
        return _gather((_times(a, b), x * y) for a, x in first.items() for b, y in second.items())


def _is_large(factor: Any) -> bool:
    if not is_exact(factor):
        return not 2.0**-MAX_BITS < abs(factor) < 2.0**MAX_BITS
    return bool(max(factor.numerator.bit_length(), factor.denominator.bit_length()) > MAX_BITS)


def _opaque(node: Node, power: int) -> Terms:
    if not (value := at_point(node)):
        raise ArithmeticError
    return {((f"{_OPAQUE}{complex(value):.9g}", power),): 1}


def _times(first: Monomial, second: Monomial) -> Monomial:
    if not (first and second):
        return first or second
    powers = dict(first)
    for name, power in second:
        powers[name] = powers.get(name, 0) + power
    return tuple(sorted(pair for pair in powers.items() if pair[1]))
