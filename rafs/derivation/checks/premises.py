"""Gathers the stated equations that bear on a claim, and tells whether the claim may be judged by them."""

from collections import Counter

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.entailment import FIRST_STARTS, Search, entailment
from rafs.derivation.checks.equations import Equation
from rafs.maths.words import word_set

MAX_PREMISES = 5
"""A system that is worked by hand is seldom larger, and the work of solving it is cubic."""
MAX_GATHERED = 12
"""Past this many stated equations, the letters have most likely been used again for something else."""
MAX_PARTNERS = 3
"""Recent equations that may have been put into the one before, unannounced."""
_NOT_SMOOTH = frozenset(["call", "floor", "ceil", "abs", "mod", "min", "max", "±", "∓", "%", "!", "binom"])
TRIGONOMETRIC = frozenset(["sin", "cos", "tan", "cot", "sec", "csc"])
_NOT_NUMBERS = word_set("mathbf vec vector vectors matrix matrices pmatrix overrightarrow")


def is_smooth(equation: Equation) -> bool:
    """Whether Newton's method can solve it."""
    return equation.operations.isdisjoint(_NOT_SMOOTH)


def premises_of(claim: Equation, context: Context) -> list[Equation] | None:
    """The stated equations that bear on the claim's unknowns, the last first. `None` if we can't solve them.

    Those that follow from others add nothing. Nor does one with an unknown of its own, which can always be
    chosen to solve it.
    """
    found: dict[Equation, None] = {}
    names = sorted(claim.variables)
    for name in names:
        if (stated := context.stated(name, MAX_GATHERED)) is None:
            return None
        for equation in stated:
            if equation not in found:
                found[equation] = None
                names += sorted(equation.variables.difference(names))
        if len(found) > MAX_GATHERED:
            return None
    distinct = {(one.variables, one.values): one for one in reversed(context.latest_first(found))}
    premises = context.latest_first(distinct.values())
    while True:
        uses = Counter(name for one in (claim, *premises) for name in one.point)
        binding = [one for one in premises if all(uses[name] > 1 for name in one.point)]
        if binding == premises:
            return premises if len(premises) <= MAX_PREMISES and all(map(is_smooth, premises)) else None
        premises = binding


def may_judge(claim: Equation, premises: list[Equation], context: Context) -> bool:
    """Whether the equations can only be about plain numbers, on one scale."""
    equations = [claim, *premises]
    if not all(map(context.is_unambiguous, equations)) or context.is_modular(claim.link.sentence):
        return False
    if context.conventions.has_bases or context.statement.moves_a_curve:
        return False
    if any(word in context.problem.words or word in claim.link.sentence.words for word in _NOT_NUMBERS):
        return False
    parts = [part for equation in equations for part in equation.parts]
    angles = {name for part in parts if part.op in TRIGONOMETRIC for name in part.variables}
    if any(
        one.operations.isdisjoint(TRIGONOMETRIC) and not angles.isdisjoint(one.variables) for one in equations
    ):
        return False  # It may measure the angle in degrees.
    return len({part.unit for part in parts} - {""}) <= 1


def fails_throughout(claim: Equation, context: Context, *, everywhere: bool = False) -> bool:
    """Whether it is no identity, even given all that was stated of its unknowns.

    With `everywhere`, it must also hold at none of their solutions.
    """
    if not claim.is_evaluable or not is_smooth(claim) or (premises := premises_of(claim, context)) is None:
        return False
    if not may_judge(claim, premises, context):
        return False
    verdict = entailment(premises, claim, context.try_spend).verdict
    return verdict == "contradicts" or (verdict == "independent" and not everywhere)


def may_follow(claim: Equation, before: Equation, context: Context) -> bool:
    """Whether it may follow from all the stated equations, or from the one before and one other."""
    if not is_smooth(claim):
        return False
    others = [
        one
        for one in context.related(claim)
        if one.link.relation == "=" and one.variables <= before.variables and not one.ratio_to(before)
    ]
    systems = [premises_of(claim, context) or [], *([before, one] for one in others[:MAX_PARTNERS])]
    solvable = (system for system in systems if len(system) > 1 and all(map(is_smooth, system)))
    return any(_holds_at_a_solution(claim, system, context) for system in solvable)


def _holds_at_a_solution(claim: Equation, premises: list[Equation], context: Context) -> bool:
    search = Search(premises, claim, context.try_spend)
    return any(map(search.holds, search.witnesses(FIRST_STARTS[:1])))
