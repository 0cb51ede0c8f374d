"""The angles that inverse trigonometric functions give."""

import math

from rafs.maths.arithmetic import Number
from rafs.maths.tree import Node

INVERSE_FUNCTIONS = ("arcsin", "arccos", "arctan")


def in_stated_unit(number: Number | None, formula: Node, result: Node) -> Number | None:
    """A formula's value, in degrees if it is such an angle and its result is written in them."""
    is_in_degrees = result.unit.startswith(("°", "deg")) and _is_angle(formula)
    return math.degrees(number) if is_in_degrees and isinstance(number, float) else number


def _is_angle(formula: Node) -> bool:
    """Whether it is an inverse function, or a sum, a whole multiple or an equal part of such angles."""
    if formula.op in ("+", "-", "neg"):
        return all(map(_is_angle, formula.args))
    if formula.op in ("*", "/"):
        first, second = formula.args
        orders = [(first, second), (second, first)] if formula.op == "*" else [(first, second)]
        return any(isinstance(factor.value, int) and _is_angle(angle) for angle, factor in orders)
    return formula.op in INVERSE_FUNCTIONS
