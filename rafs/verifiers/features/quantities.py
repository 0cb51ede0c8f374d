"""Whether a claim's result makes sense as a quantity: its size, its wholeness and its unit."""

import math
from typing import NamedTuple

from rafs.derivation import Use
from rafs.derivation.quantities import noun
from rafs.derivation.values import size
from rafs.maths import Real
from rafs.maths.words import UNITS
from rafs.verifiers.features.route import Claim, Route
from rafs.verifiers.operations.problem import MAX_GIVENS

ARITHMETIC = frozenset(["+", "-", "*", "/", "%", "neg"])


class QuantityFeatures(NamedTuple):
    untidy: int = 0
    untidier_than_operands: bool = False
    negative: bool = False
    zero: bool = False
    size: float = 0
    size_against_givens: float = 0
    equals_a_given: bool = False
    changes_nothing: bool = False
    rounded: bool = False
    relabelled: bool = False
    other_functions: bool = False


_NO_QUANTITY = QuantityFeatures()


def untidiness(number: Real) -> int:
    """0 for a whole number, 1 for one that ends within two places, as money does, and 2 for the rest."""
    if isinstance(number, int) or number.as_integer_ratio()[1] == 1:
        return 0
    top, bottom = (number * 100).as_integer_ratio()
    return 1 if min(top % bottom, -top % bottom) * 10**9 < bottom else 2


def magnitude(number: Real) -> float:
    """About the number of digits before the point."""
    return math.log10(size(number) + 1)


def quantity_features(route: Route, claim: Claim) -> QuantityFeatures:
    """An odd fraction, a negative count, a result out of scale, or a given that is called something else."""
    value = claim.value
    if value is None or value.number is None:
        return _NO_QUANTITY
    formula, givens = value.formula, [given.number or 0 for given in route.givens[:MAX_GIVENS]]
    exact = formula.value if formula else None
    untidy = untidiness(value.number if exact is None or isinstance(exact, complex) else exact)
    operands = [use.source.number for use in value.uses if use.source.number is not None]
    digits = magnitude(value.number)
    return QuantityFeatures(
        untidy=untidy,
        untidier_than_operands=untidy > max(map(untidiness, operands), default=0),
        negative=value.number < 0,
        zero=value.number == 0,
        size=digits,
        size_against_givens=digits - magnitude(max(givens or [0])),
        equals_a_given=value.number in givens,
        changes_nothing=value.number in operands,
        rounded=exact is not None and exact != value.number,
        relabelled=value.origin == "computed" and any(is_relabelled(route, use) for use in value.uses),
        other_functions=formula is not None
        and any(part.args and part.op not in ARITHMETIC for part in formula.parts()),
    )


def is_relabelled(route: Route, use: Use) -> bool:
    """Whether a given in some unit is written as a count of a thing in the problem, or the reverse."""
    if use.source.origin != "given" or not use.node.unit:
        return False
    written, quantity = noun(use.node.unit), use.source.quantity
    is_named = written in route.problem_topic or written == "dollar"
    return is_named and bool(quantity.counts) and (written in UNITS) != (quantity.counts in UNITS)
