"""Runs a tree: exactly with values for its variables or its numbers, or quickly at an arbitrary point."""

import cmath
import math
import zlib
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from rafs.maths.arithmetic import Number, apply
from rafs.maths.tree import Node

CANCELLATION = 1e-13
"""A sum under this share of its first term is 0: a few hundred roundings of a float could leave as much."""
_MAX_PROBED = 1e150
"""Two values under this can be multiplied without overflow."""
_PLAIN: dict[str, Callable[..., Any]] = {"^": pow, "sin": math.sin, "cos": math.cos}
"""Operations that need none of the care of `apply` when their first argument is a positive float."""


def evaluate(node: Node, bindings: Mapping[str, Number]) -> Number | None:
    """Compute an expression, exactly where the result is rational.

    Args:
        node: The tree, from `parse`.
        bindings: A value for each variable, by name.

    Returns:
        The value, or `None` if a variable is unbound, or the value is undefined or too large.

    Example:
        >>> from rafs.maths import parse
        >>> evaluate(parse("x^2 / 6"), {"x": 3})
        Fraction(3, 2)
    """
    if not node.variables:
        return node.value
    if node.op == "variable":
        return bindings.get(node.name)
    values = []
    for arg in node.args:
        value = evaluate(arg, bindings)
        if value is None:
            return None
        values.append(value)
    return apply(node.op, values)


def rerun(node: Node, changes: Mapping[Node, Number]) -> Number | None:
    """The tree's value when the nodes in `changes` take the values given there."""
    if node in changes:
        return changes[node]
    if not node.args:
        return node.value
    values = [value for arg in node.args if (value := rerun(arg, changes)) is not None]
    return apply(node.op, values) if len(values) == len(node.args) else None


@lru_cache(maxsize=4096)
def _coordinate(name: str, point: int) -> float:
    """A hash of the name and the point, spread over 1.1 to 3, clear of the special values 0 and 1."""
    return 1.1 + zlib.crc32(f"{point * 7919}{name}{point}".encode(errors="replace")) % 99991 / 52361


class Point(dict[str, Any]):
    """Values for unknowns. One that is not set gets a fixed, arbitrary value between 1.1 and 3.

    That value depends only on the name, so two trees that agree at a point are the same expression.
    After a probe, the keys are the unknowns that were met. A call such as `f(3)` is one of them.
    """

    __slots__ = ("flips", "seed", "sign")

    def __init__(self, seed: int = 0, *, sign: int = 0) -> None:
        self.seed = seed
        self.sign = sign
        """What `±` stands for: 1, -1, or 0 to leave it with no value."""
        self.flips: frozenset[Node] = frozenset()
        """The square roots and absolute values that take their other sign."""

    def __missing__(self, name: str) -> float:
        value = self[name] = _coordinate(name, self.seed)
        return value

    def call(self, function: str, arguments: list[Any]) -> Any:
        """The value of a function that we know nothing about."""
        return self[call_key(function, arguments)]


def call_key(function: str, arguments: list[Any]) -> str:
    """The name of a call as an unknown, such as `f(3)`."""
    return f"{function}({','.join(f'{value:.9g}' for value in arguments)})"


def probe(node: Node, point: Point) -> Any:
    """The tree's value in floating point, or `None` if it has none at this point."""
    try:
        value = _probe(node, point)
        return value if abs(value) < _MAX_PROBED else None
    except (ArithmeticError, TypeError, ValueError):
        return None


def at_point(node: Node, point: int = 0) -> Number | None:
    """The tree's value at a fixed, arbitrary point. It serves as a fingerprint."""
    return probe(node, Point(point)) if node.value is None else node.value


def _probe(node: Node, point: Point) -> Any:
    """The common operations are spelled out here, because this is the checks' inner loop."""
    op, value = node.op, node.value
    if op == "variable":
        return point[node.name]
    if value is not None:
        return value if type(value) is complex else float(value)  # type: ignore[arg-type]
    if op == "*":
        return _probe(node.args[0], point) * _probe(node.args[1], point)
    if op == "neg":
        return -_probe(node.args[0], point)
    if op == "+" or op == "-":
        a, b = _probe(node.args[0], point), _probe(node.args[1], point)
        total = a + b if op == "+" else a - b
        return total if abs(total) > CANCELLATION * abs(a) else 0 * total
    if op == "/":
        return _probe(node.args[0], point) / _probe(node.args[1], point)
    if op == "^" and type(node.args[1].value) is int:
        return _probe(node.args[0], point) ** node.args[1].value
    return _probe_other(node, point)


def _probe_other(node: Node, point: Point) -> Any:
    values = [_probe(arg, point) for arg in node.args]
    if None in values:  # A variable that is undefined at this point.
        raise ArithmeticError
    if node.op == "call":
        return point.call(node.name, values)
    if node.op in ("±", "∓") and point.sign:
        return sum(values[:-1]) + values[-1] * point.sign * (1 if node.op == "±" else -1)
    if node.op in _PLAIN and type(values[0]) is float and values[0] > 0:
        return _PLAIN[node.op](*values)
    if node.op == "sqrt":
        root = cmath.sqrt(values[0]) * (-1 if node in point.flips else 1)
        return root if root.imag else root.real
    # Operations on whole numbers, such as a factorial, need whole numbers back.
    exact = [
        arg.value if arg.value is not None else _whole(x) for arg, x in zip(node.args, values, strict=True)
    ]
    value = apply(node.op, exact)
    if value is None:
        raise ArithmeticError
    return value * (-1.0 if node in point.flips else 1.0)


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value
