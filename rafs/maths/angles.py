"""The angles that inverse trigonometric functions give."""

import math

from rafs.maths.arithmetic import Number
from rafs.maths.tree import Node

INVERSE_FUNCTIONS = ("arcsin", "arccos", "arctan")


def in_stated_unit(number: Number | None, formula: Node, result: Node) -> Number | None:
    """A formula's value, in degrees if it is such an angle and its result is written in them."""
    is_in_degrees = formula.op in INVERSE_FUNCTIONS and result.unit.startswith(("°", "deg"))
    return math.degrees(number) if is_in_degrees and isinstance(number, float) else number
