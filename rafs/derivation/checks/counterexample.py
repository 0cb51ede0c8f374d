"""Refutes an inequality, or a claimed extreme, by a point that meets all the problem's conditions."""

import math
from collections.abc import Iterator
from typing import Any

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.entailment import SEARCH_COST, constraint, scatter, starts
from rafs.derivation.checks.equations import EXACT, Equation
from rafs.derivation.checks.finding import Finding, false
from rafs.derivation.checks.lead_in import read_lead_in
from rafs.derivation.checks.ordering import DIRECTIONS
from rafs.derivation.passage import Link
from rafs.maths import Point, probe, show
from rafs.maths.newton import solve
from rafs.maths.words import word_set

SPREADS = (0, 0.3, 1, 1, 2, 2)
"""How unequal the unknowns of each sample start, in logarithms. An extreme is often where all are equal."""
SIZES = (0.1, 1, 10)
"""The sizes that are sampled, where no equation fixes them."""
MARGIN = 1e-6
"""A counterexample must fail by this share, which is far above the solver's error."""
_CONCLUDES = word_set(
    "gm cauchy schwarz thus hence therefore so gives get have obtain implies follows simplifies"
)
_AIMS = word_set("show prove claim generality wlog equality for where large small increasing decreasing")
"""Words by which an inequality may be an aim, or hold only in part of the range."""


def check(link: Link, context: Context) -> Finding | None:
    """Judge an inequality in the unknowns of a problem that asks for an extreme."""
    if link.relation not in DIRECTIONS or not context.statement.direction or not link.whole:
        return None
    claim = context.equation(link)
    points = feasible_points(context)
    if not points or not claim.is_evaluable or not claim.point.keys() <= points[0].keys():
        return None
    failing = (point for point in points if _excess(claim, point) < -MARGIN)
    if (point := next(failing, None)) is None:
        return None
    lead = read_lead_in(context.trace, link.chain, link.sentence)
    is_concluded = (
        not lead.supposes and _AIMS.isdisjoint(lead.words) and not _CONCLUDES.isdisjoint(lead.words)
    )
    is_free = all(
        other.is_given or other in context.confirmed or _holds_throughout(other, points)
        for other in context.related(claim)
    )
    is_bound = link.left.op == "variable" or link.right.op == "variable"
    if not (is_concluded and is_free) or is_bound or claim.tolerance > EXACT:
        return None
    return false(link, "counterexample", f"it fails at {_shown(point)}", proved=context.is_unambiguous(claim))


def beats(claimed: Any, context: Context) -> str | None:
    """A point at which the problem's objective goes past the claimed extreme, as text."""
    objective, direction = context.statement.objective, context.statement.direction
    if objective is None or isinstance(claimed, complex):
        return None
    for point in feasible_points(context):
        value = probe(objective, point) if objective.variables <= point.keys() else None
        if isinstance(value, float) and direction * (value - claimed) > MARGIN * (abs(value) + 1):
            return f"it is {show(value)} at {_shown(point)}"
    return None


def feasible_points(context: Context) -> list[Point]:
    """Some positive values of the problem's unknowns that meet its conditions, found once for a trace."""
    if context.feasible is None:
        context.feasible = list(_sample(context))
    return context.feasible


def _sample(context: Context) -> Iterator[Point]:
    chains, givens = context.statement.chains, context.givens
    names = sorted({name for chain in chains for side in chain.sides for name in side.variables})
    if sum(len(chain.relations) for chain in chains) > len(givens) or any("(" in name for name in names):
        return
    if not all(map(context.is_unambiguous, givens)):
        return
    system = [constraint(given) for given in givens if given.link.relation == "="]
    bounds = [given for given in givens if given.link.relation != "="]
    cost = SEARCH_COST * sum(len(given.parts) for given in givens)
    plans = [(size, spread) for size in ((1,) if system else SIZES) for spread in SPREADS]
    for (size, spread), point in zip(plans, starts(names, [1] * len(plans)), strict=True):
        point.update({name: size * math.exp(spread * scatter(point[name])) for name in names})
        if not context.try_spend(cost) or not solve(system, point):
            continue
        is_positive = all(isinstance(value, float) and value > MARGIN for value in point.values())
        if is_positive and all(_is_within(bound, point) for bound in bounds):
            yield point


def _is_within(bound: Equation, point: Point) -> bool:
    """In `0 < a, b, c < 1`, a bound on one letter is meant for all."""
    letter = next((side for side in (bound.left, bound.right) if side.op == "variable"), None)
    if letter is None or len(bound.variables) > 1:
        return _excess(bound, point) > MARGIN
    each = [Point() for _ in point]
    for one, value in zip(each, point.values(), strict=True):
        one[letter.name] = value
    return all(_excess(bound, one) > MARGIN for one in each)


def _holds_throughout(equation: Equation, points: list[Point]) -> bool:
    """Whether an earlier claim narrows the range in no way that the points show."""
    if not equation.point.keys() <= points[0].keys():
        return equation.link.relation == "=" and equation.name is not None and equation.name not in points[0]
    return all(_excess(equation, point) > -MARGIN for point in points)


def _excess(claim: Equation, point: Point) -> float:
    """By what share the claim holds at the point: negative if it fails, and NaN if a side is not real."""
    left, right = probe(claim.left, point), probe(claim.right, point)
    if not (isinstance(left, float) and isinstance(right, float)):
        return math.nan
    gap = (left - right) / (abs(left) + abs(right) + 1e-3)
    return gap * DIRECTIONS[claim.link.relation] if claim.link.relation in DIRECTIONS else -abs(gap)


def _shown(point: Point) -> str:
    return ", ".join(f"{name} = {show(value)}" for name, value in point.items())
