"""Tests an equation at the solutions of all that the problem and the trace have stated about its unknowns.

That finds a wrong step however it was reached. An equation that fails there may also be a new condition or a
case, so it is refuted only if its words offer it as a result.
"""

import re
from collections import Counter

from rafs.derivation.checks.connectives import read_connective
from rafs.derivation.checks.context import Context
from rafs.derivation.checks.entailment import entailment
from rafs.derivation.checks.equations import Equation
from rafs.derivation.checks.finding import Finding, Inference, false, follows_from
from rafs.derivation.checks.follows import is_rounded_or_rescaled, right_value
from rafs.derivation.checks.lead_in import LeadIn, read_lead_in
from rafs.derivation.passage import Link
from rafs.maths import Point, close
from rafs.maths.words import word_set

MAX_PREMISES = 6
"""A system that is worked by hand is seldom larger, and the work of solving it is cubic."""
MAX_GATHERED = 12
"""Past this many stated equations, the letters have most likely been used again for something else."""
_NOT_SMOOTH = frozenset(["call", "floor", "ceil", "abs", "mod", "min", "max", "±", "∓", "%", "!", "binom"])
_TRIGONOMETRIC = frozenset(["sin", "cos", "tan", "cot", "sec", "csc"])
_NOT_NUMBERS = word_set("mathbf vec vector vectors matrix matrices pmatrix overrightarrow")
_MOVES_A_CURVE = re.compile("translat|shift|reflect|rotat|transform|stretch|dilat|invers|mov(?:ed|ing)")
_BRINGS_IN = word_set(
    "value values known know formula theorem law rule property condition"
    " total sum product because since"
)
"""Words that may draw on a fact that is stated only in prose, or not at all."""
_ON_AN_EQUATION = word_set("equation equations sides side cross rearrange rearranging rearranges")


def check(link: Link, context: Context) -> Inference | Finding | None:
    """Judge an equation that is offered as a result, but was not found to follow from any one other."""
    if link.relation != "=" or link.position or link.chain.modulus or not link.whole:
        return None
    claim = context.equation(link)
    if not claim.is_evaluable or not all(map(context.mentions, claim.variables)) or not is_smooth(claim):
        return None
    lead = read_lead_in(context.trace, link.chain, link.sentence)
    carries_on = not lead.gives_result and _carries_on(claim, context)
    if not (lead.gives_result or carries_on) or lead.departs or not (premises := premises_of(claim, context)):
        return None
    if not (lead.works or lead.substitutes or carries_on or _restates_a_given(claim, premises)):
        return None
    if lead.substitutes and lead.mentions and (len(premises) == 1 or not all(chain.sides[0].variables for chain in lead.mentions)):
        return None  # It may try a value, or change a variable.
    verdict, witness = entailment(premises, claim, context.try_spend)
    if verdict == "follows":
        return follows_from(premises[0], link, "follows")
    if witness is None or not may_judge(claim, premises, context):
        return None
    if verdict == "independent" and (context.has_unread(claim) or not (carries_on or _draws_only_on(premises, claim, lead))):
        return None
    if verdict == "unknown" or _has_other_reading(claim, witness, context):
        return None
    related = (one for one in context.related(claim) if one.link.relation == "=")
    source = next((one for one in related if one.variables == claim.variables), premises[0])
    if [source] != premises and is_smooth(source):
        if entailment([source], claim, context.try_spend).verdict in ("follows", "unknown"):
            return None  # It may be a root that squaring let in.
    return Inference(source, false(link, "model", right_value(source, claim), proved=True, basis=source.link))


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


def _carries_on(claim: Equation, context: Context) -> bool:
    """Whether it is the next line of some working, and leaves one side of the last line as it was."""
    before = context.latest
    if before is None or before not in context.confirmed or before.variables != claim.variables or claim.name:
        return False
    if not any(old and close(old, new) for old, new in zip(before.values, claim.values, strict=True)):
        return False
    between = read_connective(context.trace.text, before.link.chain.end, claim.link.chain.start)
    return between is not None and ((between.is_bare and between.has_break) or (between.has_arrow and between.leads_on))


def _restates_a_given(claim: Equation, premises: list[Equation]) -> bool:
    """Whether only the problem has spoken of the claim's unknowns, and in one equation of them all."""
    is_alike = any(premise.variables == claim.variables and not premise.name for premise in premises)
    return is_alike and not claim.name and all(premise.is_given for premise in premises)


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
    premises = context.latest_first(found)
    while True:
        uses = Counter(name for one in (claim, *premises) for name in one.point)
        if len(binding := [one for one in premises if all(uses[name] > 1 for name in one.point)]) == len(premises):
            return premises if len(premises) <= MAX_PREMISES and all(map(is_smooth, premises)) else None
        premises = binding


def may_judge(claim: Equation, premises: list[Equation], context: Context) -> bool:
    """Whether the equations can only be about plain numbers, on one scale."""
    equations = [claim, *premises]
    if not all(map(context.is_unambiguous, equations)) or context.is_modular(claim.link.sentence):
        return False
    if context.conventions.has_bases or not _NOT_NUMBERS.isdisjoint(context.problem.words | claim.link.sentence.words):
        return False
    if any(map(_MOVES_A_CURVE.match, context.problem.words)):
        return False
    parts = [part for equation in equations for part in equation.parts]
    angles = {name for part in parts if part.op in _TRIGONOMETRIC for name in part.variables}
    if any(one.operations.isdisjoint(_TRIGONOMETRIC) and not angles.isdisjoint(one.variables) for one in equations):
        return False  # It may measure the angle in degrees.
    return len({part.unit for part in parts} - {""}) <= 1


def _draws_only_on(premises: list[Equation], claim: Equation, lead: LeadIn) -> bool:
    """Whether the words leave no room for a fact that we have not read."""
    if not _BRINGS_IN.isdisjoint(lead.words) or (claim.name and not claim.right.variables):
        return False
    if lead.substitutes:
        known = {part.value for premise in premises for part in premise.parts}
        is_known = all(part.value in known for part in claim.parts if part.op == "number")
        return is_known and len(premises) > 1 and "into" in lead.words
    is_algebra = lead.simplifies or not _ON_AN_EQUATION.isdisjoint(lead.words)
    return lead.works and is_algebra and any(premise.variables == claim.variables for premise in premises)


def _has_other_reading(claim: Equation, witness: Point, context: Context) -> bool:
    """Whether it is a solution that was rounded or put on another scale, or opens with an unread minus."""
    if claim.name and not claim.right.variables and is_rounded_or_rescaled([witness[claim.name]], claim):
        return True
    return context.signed(claim.link) is not None
