"""Tests an equation at the solutions of all that the problem and the trace have stated about its unknowns.

That finds a wrong step however it was reached. An equation that fails there may also be a new condition or a
case, so it is refuted only if its words offer it as a result.
"""

from rafs.derivation.checks.connectives import read_connective
from rafs.derivation.checks.context import Context
from rafs.derivation.checks.entailment import STARTS, Search, entailment
from rafs.derivation.checks.equations import Equation
from rafs.derivation.checks.finding import Inference, false, follows_from
from rafs.derivation.checks.follows import is_periodic, is_rounded_or_rescaled, right_value
from rafs.derivation.checks.lead_in import LeadIn, is_result, read_lead_in
from rafs.derivation.checks.premises import is_smooth, may_judge, premises_of
from rafs.derivation.passage import Link
from rafs.maths import Point, close
from rafs.maths.words import word_set

_BRINGS_IN = word_set(
    "value values known know formula theorem law rule property fact condition total because since"
)
"""Words that may draw on a fact that is stated only in prose, or not at all."""
_OTHERS = word_set("is are be satisfy satisfies homogeneous related auxiliary")
"""Words that name an equation, as against deriving it."""
_SECOND_LINE = word_set("parallel perpendicular tangent normal")
_ON_AN_EQUATION = word_set("equation equations sides side cross rearrange rearranging rearranges")


def check(link: Link, context: Context) -> Inference | None:
    """Judge an equation that is offered as a result, but was not found to follow from any one other."""
    if link.relation != "=" or link.position or link.chain.modulus or not link.whole:
        return None
    claim = context.equation(link)
    if not claim.is_evaluable or not all(map(context.mentions, claim.variables)):
        return None
    carries_on = _carries_on(claim, context)
    if not (carries_on or is_result(context.trace, link.chain)):
        return None
    if (lead := read_lead_in(context.trace, link.chain, link.sentence)).departs:
        return None
    if not (carries_on or lead.works or lead.substitutes or (context.givens and not claim.name)):
        return None
    if not is_smooth(claim) or (lead.substitutes and _has_numbers_put_in(claim)):
        return None
    related = (one for one in context.related(claim) if one.link.relation == "=")
    source = next((one for one in related if one.variables == claim.variables), None)
    premises = premises_of(claim, context)
    if not premises or not (carries_on or _is_offered(claim, premises, lead)):
        return None
    if _may_be_another_line(lead, context) or not may_judge(claim, premises, context):
        return None
    verdict, witness = entailment(premises, claim, context.try_spend)
    if verdict == "follows":
        return follows_from(source or premises[0], link, "follows")
    if witness is None or _has_other_reading(claim, witness, context):
        return None
    is_closed = not context.has_unread(claim) and (
        carries_on or _draws_only_on(premises, source, claim, lead)
    )
    # A search may miss the few points at which every square root is real.
    if not is_closed and (verdict == "independent" or "sqrt" in claim.operations):
        return None
    if source and [source] != premises and _may_follow_alone(source, claim, context):
        return None
    if _follows_from_latest(claim, context):
        return None
    source = source or premises[0]
    return Inference(source, false(link, "model", right_value(source, claim), proved=True, basis=source.link))


def _has_numbers_put_in(claim: Equation) -> bool:
    """As in `k = 3 - 11` and `2 * 5 + D = 0`. They may come from a point, or from one of several cases."""
    return any(part.op in ("+", "-", "*") and not part.variables for part in claim.parts)


def _may_be_another_line(lead: LeadIn, context: Context) -> bool:
    """Whether the problem has a second line, and the words don't say that the first is meant."""
    return not _SECOND_LINE.isdisjoint(context.problem.words) and lead.words.isdisjoint(["given", "sides"])


def _may_follow_alone(source: Equation, claim: Equation, context: Context) -> bool:
    """Whether it may follow from this one equation, as a root that squaring let in does."""
    if not is_smooth(source) or (source.solutions and claim.solutions):  # Their roots were compared before.
        return False
    return entailment([source], claim, context.try_spend).verdict in ("follows", "unknown")


def _follows_from_latest(claim: Equation, context: Context) -> bool:
    """Whether it is the last equation with an unknown divided out, whatever value an earlier one gave."""
    before = context.latest
    if before is None or not (before.variables > claim.variables and is_smooth(before)):
        return False
    search = Search([before], claim, context.try_spend)
    return any(map(search.holds, search.witnesses(STARTS)))


def _is_offered(claim: Equation, premises: list[Equation], lead: LeadIn) -> bool:
    """Whether the words name some working, or else only the problem has an equation in these unknowns."""
    if lead.substitutes:  # Of a number, it may be a trial; into a lone equation, a change of variable.
        return all(len(premises) > 1 and chain.sides[0].variables for chain in lead.mentions)
    is_alike = any(premise.variables == claim.variables and not premise.name for premise in premises)
    is_restated = is_alike and not claim.name and all(premise.is_given for premise in premises)
    # In several unknowns it may be another curve, such as a parallel line.
    is_same = {"write", "as"} <= lead.words or (len(claim.point) == 1 and _OTHERS.isdisjoint(lead.words))
    return lead.works or (is_restated and is_same)


def _carries_on(claim: Equation, context: Context) -> bool:
    """Whether it is the next line of some working, and leaves one side of the last line as it was."""
    before = context.latest
    if before is None or before not in context.confirmed or before.variables != claim.variables or claim.name:
        return False
    if not any(old and close(old, new) for old, new in zip(before.values, claim.values, strict=True)):
        return False
    between = read_connective(context.trace.text, before.link.chain.end, claim.link.chain.start)
    if between is None:
        return False
    return (between.is_bare and between.has_break) or (between.has_arrow and between.leads_on)


def _draws_only_on(premises: list[Equation], source: Equation | None, claim: Equation, lead: LeadIn) -> bool:
    """Whether the words leave no room for a fact that we have not read."""
    if not _BRINGS_IN.isdisjoint(lead.words) or (claim.name and not claim.right.variables):
        return False
    if lead.substitutes:
        known = {part.value for premise in premises for part in premise.parts}
        is_known = all(part.value in known for part in claim.parts if part.op == "number")
        return is_known and len(premises) > 1 and "into" in lead.words
    is_algebra = lead.simplifies or (lead.works and not _ON_AN_EQUATION.isdisjoint(lead.words))
    # `These equations` are the last ones, which we may not have read.
    is_combined = "equations" in lead.words and len(premises) > 1 and _is_near(premises[0], claim)
    return is_algebra and (source is not None or is_combined)


def _is_near(premise: Equation, claim: Equation) -> bool:
    """Whether the premise is the problem's, or is in the claim's sentence or the one before."""
    return premise.is_given or claim.link.sentence.index - premise.link.sentence.index <= 1


def _has_other_reading(claim: Equation, witness: Point, context: Context) -> bool:
    """Whether it is rounded, rescaled or moved by a period, or opens with an unread minus."""
    if claim.name and not claim.right.variables and is_rounded_or_rescaled([witness[claim.name]], claim):
        return True
    return is_periodic(claim) or context.signed(claim.link) is not None
