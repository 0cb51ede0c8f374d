"""Tells from their terms whether two formulas were meant to say the same.

A slip changes a term or two, and leaves the rest. Two formulas about different things seldom agree in most
of their terms once both are multiplied out. This only shows what was meant: values show that they differ.
"""

from rafs.derivation.checks.context import MAX_RELATED, Context
from rafs.derivation.checks.equations import Equation
from rafs.maths import Node, at_point, close
from rafs.maths.expand import Terms, difference, terms_of

MIN_SHARED = 2
"""Any two equations share one term, once one of them is scaled to fit."""
MAX_TERMS = 30
"""Each term gives a scale that is tried on all the others, so the work is quadratic."""
_SUMS = ("+", "-")


def is_near_identity(left: Node, right: Node) -> bool:
    """Whether the two expressions agree in most of their terms, but not in all."""
    first, second = terms_of(left), terms_of(right)
    return bool(first and second and _differing(first, second, 1))


def is_factorisation(equation: Equation, context: Context) -> bool:
    """Whether it writes a sum that was there before as a new product of sums."""
    total, product = equation.left, equation.right
    if product.op != "*" or total.op not in _SUMS or product.variables != total.variables:
        return False
    if not all(factor.op in _SUMS and factor.variables for factor in product.args):
        return False
    return was_written(total, context) and not was_written(product, context)


def was_written(side: Node, context: Context) -> bool:
    """Whether the problem or the last few formulas hold an expression of the same value."""
    chains = [*context.chains, *context.statement.chains[:MAX_RELATED]]
    earlier = (at_point(one) for chain in chains for one in chain.sides if one.variables == side.variables)
    value = at_point(side)
    return value is not None and any(other is not None and close(other, value) for other in earlier)


def terms_apart(before: Equation, after: Equation) -> int:
    """The terms in which one equation fails to be a multiple of the other, or 0 if that is most of them."""
    first, second = _moved_left(before), _moved_left(after)
    if len(first) > MAX_TERMS:
        return 0
    scales = {second[monomial] / first[monomial] for monomial in first.keys() & second.keys()}
    return min(filter(None, (_differing(first, second, scale) for scale in scales)), default=0)


def _moved_left(equation: Equation) -> Terms:
    left, right = terms_of(equation.left), terms_of(equation.right)
    return {} if left is None or right is None else difference(left, right)


def _differing(first: Terms, second: Terms, scale: complex) -> int:
    shared = sum(close(factor * scale, second[one]) for one, factor in first.items() if one in second)
    others = len(first.keys() | second.keys()) - shared
    return others if shared >= max(MIN_SHARED, others) else 0
