"""Checks an equation that is drawn from a system of linear equations against that system's solution."""

from typing import Any

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.equations import EXACT, Equation
from rafs.derivation.checks.finding import Finding, Inference, false, follows_from
from rafs.derivation.checks.follows import predecessor
from rafs.derivation.passage import Link
from rafs.maths import Point, close, show, simplest
from rafs.maths.words import word_set

MAX_UNKNOWNS = 4
"""Systems that are solved by hand are seldom larger, and elimination takes cubic time."""
NEAR = 4
"""Sentences. A system from further back may not be the one that is meant."""
_COMBINES = word_set(
    "solving solve subtracting subtract adding add eliminate eliminating substituting substitute plugging"
)
_REFERS = word_set("system equation equations")
_SUPPOSES = word_set("if when case suppose where absolute")

Row = list[Any]
"""The coefficients of a linear equation, and last its constant."""


def check(link: Link, context: Context) -> Finding | Inference | None:
    """Judge an equation whose sentence says that it combines earlier ones."""
    words = link.sentence.words
    if link.relation != "=" or link.position or link.chain.modulus or _COMBINES.isdisjoint(words):
        return None
    equation = context.equation(link)
    if not equation.is_evaluable or not (found := _latest_system(equation, context)):
        return None
    members, solution = found
    point = Point()
    point.update(solution)
    tolerance = max(one.tolerance for one in (equation, *members))
    holds = equation.holds(point, next(iter(equation.point)), tolerance)
    if holds:
        return follows_from(members[0], link, "elimination")
    before, between = predecessor(equation, context) or (None, None)
    is_rewritten = before and between and between.transforms and before.variables == equation.variables
    if holds is None or is_rewritten or _REFERS.isdisjoint(words) or not _SUPPOSES.isdisjoint(words):
        return None
    is_near = all(
        not one.is_given and link.sentence.index - one.link.sentence.index <= NEAR for one in members
    )
    has_trial_value = any(one.name and not one.right.variables for one in members)
    if has_trial_value and not is_near:
        return None
    is_unambiguous = all(map(context.is_unambiguous, (equation, *members))) and tolerance == EXACT
    proved = is_unambiguous and is_near and not has_trial_value and _row(equation, list(solution)) is not None
    right = ", ".join(f"{name} = {show(simplest(value))}" for name, value in solution.items())
    return false(
        link, "system", right, proved=proved and not context.is_modular(link.sentence), basis=members[0].link
    )


def _latest_system(equation: Equation, context: Context) -> tuple[list[Equation], dict[str, Any]] | None:
    """The latest linear equations that together fix all the unknowns of this one, and their solution."""
    earlier = [other for other in context.related(equation) if other.link.relation == "="]
    widest = next((other for other in earlier if len(other.point) > 1), None)
    if widest is None or len(widest.point) > MAX_UNKNOWNS or not widest.point.keys() >= equation.point.keys():
        return None
    names = list(widest.point)
    members: list[Equation] = []
    rows: dict[int, Row] = {}
    for other in context.related(widest):
        is_usable = other.link.relation == "=" and other.point.keys() <= widest.point.keys()
        if not is_usable or not context.try_spend(len(other.parts) * MAX_UNKNOWNS):
            continue
        if (row := _row(other, names)) and _eliminate(row, rows):
            members.append(other)
        if len(rows) == len(names):
            return members, {name: -rows[column][-1] for column, name in enumerate(names)}
    return None


def _row(equation: Equation, names: list[str]) -> Row | None:
    """`None` if the equation is not linear."""
    residuals = []
    for unit in [*names, None]:
        point = Point()
        point.update({name: float(name == unit) for name in names})
        residuals.append(equation.residual(point))
    if None in residuals:
        return None
    row = [residual - residuals[-1] for residual in residuals[:-1]] + residuals[-1:]
    predicted = row[-1] + sum(a * equation.point.get(name, 0) for a, name in zip(row, names, strict=False))
    return row if close(predicted, equation.values[0] - equation.values[1], 1e-7) else None


def _eliminate(row: Row, rows: dict[int, Row]) -> bool:
    """Add the row to those in reduced form, each under its pivot's column, if it says anything new."""
    scale = max(map(abs, row[:-1]))
    for column, other in rows.items():
        row = [a - row[column] * b for a, b in zip(row, other, strict=True)]
    pivot = max(range(len(row) - 1), key=lambda column: abs(row[column]))
    if abs(row[pivot]) <= 1e-9 * scale:
        return False
    row = [a / row[pivot] for a in row]
    for column, other in rows.items():
        rows[column] = [a - other[pivot] * b for a, b in zip(other, row, strict=True)]
    rows[pivot] = row
    return True
