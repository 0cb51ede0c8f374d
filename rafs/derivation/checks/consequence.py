"""Finds the earlier equation that a new one follows from."""

from itertools import combinations

from rafs.derivation.checks.context import Context, DefinedPoint
from rafs.derivation.checks.equations import Equation
from rafs.derivation.checks.finding import Finding, Inference, confirmed, follows_from, unchecked
from rafs.derivation.checks.near_miss import is_factorisation
from rafs.derivation.passage import Link
from rafs.maths import Point, close

MAX_COMBINED = 5
"""How many of the latest equations are tried in pairs."""
_POLYNOMIAL = frozenset(["+", "-", "*", "^", "neg", "number", "variable"])


def check(link: Link, context: Context) -> Finding | Inference | None:
    """Confirm an equation that is an identity, or that follows from earlier ones."""
    if link.relation not in "=≈" or link.chain.modulus:
        return None
    equation = context.equation(link)
    if not equation.is_evaluable:
        return None
    if equation.is_identity:
        return confirmed(link, "identity")
    if equation.name and link.left.op == "variable" and not context.mentions(link.left.name):
        return unchecked(link, "definition")
    if repeated := _repeated(equation, context):
        return follows_from(repeated, link, "follows")
    if is_factorisation(equation, context):  # A wrong one still holds at the root that it was found from.
        sources = [one for one in context.related(equation) if one.link.relation == "=" and not one.name]
        premise = _multiple(equation, sources, context)
        return follows_from(premise, link, "follows") if premise else None
    latest = context.latest  # The usual source, and so worth trying before the rest are gathered.
    if latest and latest.link.relation in "=≈" and _multiple(equation, [latest], context):
        return follows_from(latest, link, "follows")
    earlier = [other for other in context.related(equation) if other.link.relation in "=≈"]
    for kind, search in _SEARCHES if earlier else ():
        if premise := search(equation, earlier, context):
            return follows_from(premise, link, kind)
    return None


def _repeated(equation: Equation, context: Context) -> Equation | None:
    """The latest definition, said again. It is so common that it is worth a short cut."""
    definitions = context.definitions.get(equation.name or "")
    return definitions[-1] if definitions and definitions[-1].values == equation.values else None


def _multiple(equation: Equation, earlier: list[Equation], context: Context) -> Equation | None:
    """The same equation with terms moved, or with both sides scaled."""
    for other in earlier:
        if other.variables == equation.variables and equation.ratio_to(other):
            return other
    return None


def _substituted(equation: Equation, earlier: list[Equation], context: Context) -> Equation | None:
    """It holds once its unknowns are given their definitions."""
    if context.definitions.keys().isdisjoint(equation.point) and not context.functions:
        return None
    point = DefinedPoint(context)
    residual = equation.residual(point)
    if residual is None or not point.used:
        return None
    tolerance = max(equation.tolerance, *map(_tolerance_as_source, point.used))
    name = next(iter(point), "")
    return point.used[0] if residual == 0 or equation.holds(point, name, tolerance) else None


def _tolerance_as_source(definition: Equation) -> float:
    """In a calculation such as `S = 7.5 * 994`, a number with one decimal is seldom a rounded one."""
    is_calculation = definition.link.relation == "=" and not definition.right.literal
    return definition.rounding(2) if is_calculation else definition.tolerance


def _solved(equation: Equation, earlier: list[Equation], context: Context) -> Equation | None:
    """One of its solutions solves an earlier equation, whose other unknowns take their definitions."""
    unknowns, definitions = equation.point, context.definitions
    tried: list[Equation] = []
    for other in earlier:
        if other.name and other.name not in unknowns and definitions[other.name][-1] is other:
            continue  # It holds by definition.
        if not all(name in unknowns or name in definitions for name in other.point):
            continue
        if tried and tried[-1].variables == other.variables and tried[-1].ratio_to(other):
            continue  # It has the same solutions as the last.
        tried.append(other)
        if shares_solution(equation, other, context, equation.tolerance):
            return other
        is_alike = not equation.solutions and other.point.keys() == unknowns.keys()
        if is_alike and shares_solution(other, equation, context, equation.tolerance):
            return other
    return None


def shares_solution(equation: Equation, other: Equation, context: Context, slack: float) -> bool | None:
    """Whether a solution of the first solves the second. `None` if none could be tried.

    The solution may be off by the share `slack`. Of two polynomials of one degree, all the first's roots must
    solve the second, or a wrong factor would pass beside a right one.
    """
    verdict, needs_all = None, _has_as_many_roots(equation, other)
    for name, root, tolerance in equation.solutions:
        if isinstance(root, complex) and "abs" in other.operations:
            continue
        if not context.try_spend(len(other.parts)):
            return None
        point = DefinedPoint(context)
        point.update(equation.point)
        point[name] = root
        holds = other.holds(point, name, max(tolerance, slack))
        if holds and not (point.used and _always_holds(other, equation, context)):
            if not needs_all:
                return True
            verdict = True
        if holds is False:
            if needs_all:
                return False
            verdict = False
    return verdict


def _has_as_many_roots(equation: Equation, other: Equation) -> bool:
    """Whether the two are polynomials of one degree in the unknown that they are solved for."""
    if len(equation.solutions) < 2 or other.point.keys() != equation.point.keys():
        return False
    if not equation.operations | other.operations <= _POLYNOMIAL:
        return False
    return [root.name for root in other.solutions] == [root.name for root in equation.solutions]


def _always_holds(other: Equation, equation: Equation, context: Context) -> bool:
    """`y = 2x` holds for any `x` once `y` is given its definition, so it confirms nothing."""
    point = DefinedPoint(context)
    point.update(equation.point)
    return bool(other.residual(point) == 0) or other in point.used


def _combined(equation: Equation, earlier: list[Equation], context: Context) -> Equation | None:
    """It is a sum of multiples of two earlier equations."""
    pool = [other for other in earlier if len(other.point) > 1][:MAX_COMBINED]
    third: dict[Equation, complex | None] = {}
    for first, second in combinations(pool, 2):
        if not first.variables ^ second.variables <= equation.variables <= first.variables | second.variables:
            continue
        (a, b), (c, d), (x, y) = first.residuals, second.residuals, equation.residuals
        if None in (b, d, y) or close(a * d, b * c):
            continue
        for one in (first, second, equation):
            if one not in third:
                third[one] = one.residual(Point(2, sign=1))
        e, f, z = third[first], third[second], third[equation]
        if e and f and z and close(((x * d - y * c) * e + (a * y - b * x) * f) / (a * d - b * c), z, 1e-7):
            return first
    return None


_SEARCHES = (
    ("follows", _multiple),
    ("substitution", _substituted),
    ("follows", _solved),
    ("elimination", _combined),
)
