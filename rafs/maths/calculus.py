"""Works out integrals, derivatives and limits numerically, within a bound on the work."""

import math
from collections.abc import Callable

from rafs.maths.arithmetic import apply
from rafs.maths.calculus_grammar import OPERATORS
from rafs.maths.evaluate import Point, probe
from rafs.maths.limits import SETTLED, extrapolate
from rafs.maths.series import TrySpend
from rafs.maths.tree import Node

ORIGIN = 0.11
"""Where an indefinite integral starts: clear of 0, and within the domain of `arcsin(3x)`."""
MAX_DEGREE = 4
"""Of mpmath's tanh-sinh rule, which then takes about 110 points."""
_STEPS = [0.93 * 2.0**-k for k in range(4, 12)]
"""Distances from which a limit is approached. Shorter ones leave only the noise of cancellation, and round
ones would meet every period of `sin(πx)` at the same place."""

Curve = Callable[[float], float]


def calculus_value(node: Node, bindings: dict[str, float], try_spend: TrySpend) -> float | None:
    r"""Compute an expression that may hold integrals, derivatives and limits.

    Args:
        node: A side of a chain from `find_calculus`.
        bindings: A value for each free variable. An indefinite integral runs from `ORIGIN` to its variable.
        try_spend: Says whether so many operations may be spent.

    Returns:
        The value, or `None` if it is not real, does not settle, or takes too much work.

    Example:
        >>> from rafs.maths.calculus_grammar import find_calculus
        >>> integral = find_calculus(r"$\int_0^3 x^2 dx$")[0].sides[0]
        >>> round(calculus_value(integral, {}, lambda operations: True), 6)
        9.0
    """
    try:
        return _compile(node, try_spend)(bindings)
    except (ArithmeticError, KeyError):
        return None


def free_variables(node: Node) -> frozenset[str]:
    """The variables that the expression's value depends on."""
    if not node.args or not node.variables:
        return node.variables
    inner = frozenset().union(*map(free_variables, node.args))
    if node.op in OPERATORS:
        return inner | {node.name} if len(node.args) == 1 else inner - {node.name}
    return inner | {f"{node.name}()"} if node.op == "call" else inner


def has_calculus(node: Node) -> bool:
    """Whether the tree holds an integral, a derivative or a limit."""
    return any(part.op in OPERATORS for part in node.walk())


def _real(value: object) -> float:
    if value is None or isinstance(value, complex):
        raise ArithmeticError
    return float(value)  # type: ignore[arg-type]


def _compile(node: Node, try_spend: TrySpend) -> Callable[[dict[str, float]], float]:
    """The tree as a function of its variables' values, which raises `ArithmeticError` where it has none."""
    if node.name == "infinity":
        return lambda _: math.inf
    if node.op == "neg" and node.args[0].name == "infinity":
        return lambda _: -math.inf
    if not has_calculus(node):
        cost = sum(1 for _ in node.walk()) // 4 + 1  # A float operation costs a fraction of an exact one.

        def plain(bindings: dict[str, float]) -> float:
            point = Point()
            point.update(bindings)
            return _real(probe(node, point) if try_spend(cost) else None)

        return plain
    body, *others = args = [_compile(arg, try_spend) for arg in node.args]
    if node.op not in OPERATORS:
        return lambda bindings: _real(apply(node.op, [arg(bindings) for arg in args]))

    def operator(bindings: dict[str, float]) -> float:
        places = [other(bindings) for other in others] or [ORIGIN, bindings[node.name]]
        return _RULES[node.op](lambda x: body({**bindings, node.name: x}), *places)

    return operator


def _integral(curve: Curve, low: float, high: float) -> float:
    from mpmath import fp  # Few traces hold an integral.

    value, error = fp.quad(curve, [low, high], error=True, maxdegree=MAX_DEGREE)
    return _real(value if error <= SETTLED * max(abs(value), SETTLED) else None)


def _limit(curve: Curve, target: float) -> float:
    """It must be the same from both sides."""
    if math.isinf(target):
        return _real(extrapolate([curve(math.copysign(1 / step, target)) for step in _STEPS]))
    left, right = (_real(extrapolate([curve(target + side * step) for step in _STEPS])) for side in (-1, 1))
    return _real(right if math.isclose(left, right, rel_tol=100 * SETTLED, abs_tol=SETTLED) else None)


def _derivative(curve: Curve, _: float, x: float) -> float:
    """Central differences settle quickly, so the shortest few steps are enough."""
    return _real(extrapolate([(curve(x + h / 8) - curve(x - h / 8)) * 4 / h for h in _STEPS[-5:]]))


_RULES: dict[str, Callable[..., float]] = {
    "integral": _integral,
    "derivative": _derivative,
    "limit": _limit,
    "between": lambda curve, low, high: curve(high) - curve(low),
}
