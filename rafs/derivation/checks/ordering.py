"""Whether an inequality follows from the one before."""

from rafs.derivation.checks.consequence import shares_solution
from rafs.derivation.checks.context import Context
from rafs.derivation.checks.equations import Equation
from rafs.derivation.checks.finding import Finding, Inference, false, follows_from
from rafs.derivation.checks.follows import predecessor
from rafs.derivation.passage import Link

DIRECTIONS = {"<": -1, "≤": -1, ">": 1, "≥": 1}
_TURNED = {"<": ">", "≤": "≥", ">": "<", "≥": "≤"}


def check(link: Link, context: Context) -> Finding | Inference | None:
    """Judge an inequality by its boundary and its direction."""
    if link.relation not in DIRECTIONS or not (equation := context.equation(link)).is_evaluable:
        return None
    earlier = [
        other
        for other in context.related(equation)
        if other.link.relation in DIRECTIONS and other.variables == equation.variables
    ]
    for other in earlier:
        if _agreement(other, equation) > 0:
            return follows_from(other, link, "follows")
    before, between = predecessor(equation, context) or (None, None)
    if before not in earlier or not (before and between):
        return None
    if len(link.chain.sides) > 2 or len(before.link.chain.sides) > 2:
        return None
    is_unambiguous = context.is_unambiguous(before) and context.is_unambiguous(equation)
    if _agreement(before, equation) < 0:
        # Two lines in a row may be two conditions, unless the second solves the first or carries on a run.
        is_next = between.is_bare and between.has_break and (equation.name or before in context.confirmed)
        is_offered = between.transforms or between.leads_on or is_next
        if not is_offered or (before.name and equation.name):
            return None
        return false(link, "direction", _TURNED[link.relation], proved=is_unambiguous, basis=before.link)
    slack = max(before.tolerance, equation.tolerance)
    if not between.mostly_transforms or any(
        shares_solution(equation, other, context, slack) for other in earlier
    ):
        return None
    if shares_solution(equation, before, context, slack) is not False:
        return None
    proved = is_unambiguous and between.transforms and not _is_rounded(before, equation)
    return false(link, "bound", None, proved=proved, basis=before.link)


def _agreement(before: Equation, after: Equation) -> float:
    """Positive if the two say the same, negative if they say the opposite, and 0 if neither."""
    ratio = after.ratio_to(before)
    if not isinstance(ratio, float):
        return 0
    return ratio * DIRECTIONS[before.link.relation] * DIRECTIONS[after.link.relation]


def _is_rounded(before: Equation, after: Equation) -> bool:
    """For a whole number, `n > 2.5` and `n > 2` both give `n ≥ 3`."""
    return any(abs(old - new) <= 1 for _, old, _ in before.solutions for _, new, _ in after.solutions)
