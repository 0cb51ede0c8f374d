"""An expression that the words offer as another form of an earlier one, but that has a different value."""

import re

from rafs.derivation.checks.connectives import plain_words, read_connective
from rafs.derivation.checks.context import Context, across
from rafs.derivation.checks.equations import Equation
from rafs.derivation.checks.finding import Finding, false
from rafs.derivation.checks.lead_in import LeadIn, is_result, read_lead_in
from rafs.derivation.checks.premises import fails_throughout
from rafs.derivation.checks.numeric import judge
from rafs.derivation.passage import Link, Sentence
from rafs.maths import Chain, Node, at_point, close
from rafs.maths.words import word_set

REACH = 60
"""Characters, enough for the longest of the phrases below and the markup around it."""
_CUES = word_set(
    "rewrite rewritten rewriting write written factor factors factored factorizes simplify simplifies"
    " simplified expand expands expanded"
)
_VERB = r"(?:re-?writ|writ|factor|simplif|expand)[a-z]*"
_VERB_BEFORE = re.compile(rf"\b{_VERB}(?: the [a-z]+)?[^a-z0-9]*$")
_AS = re.compile(r"[^a-z0-9]*(?:as|to|into)[^a-z0-9]*")
_VERB_BETWEEN = re.compile(
    rf"[^a-z0-9]*(?:(?:can|may) (?:also |now |then )?be |is )?(?:further )?{_VERB}(?: further)?"
    r" (?:as|to|into)[^a-z0-9]*"
)
_PARTS = word_set(
    "numerator numerators denominator denominators inside inner innermost within under part parts term each"
    " first second third last left right exponent base radicand parentheses brackets coefficient coefficients"
)
"""Words by which a result may be only a piece of the expression."""


def check(chain: Chain, sentence: Sentence, context: Context) -> Finding | None:
    """Judge `we can rewrite A as B` and `A factors as B`, and `the expression becomes B` of the problem's."""
    new = chain.sides[0]
    if context.statement.asked is None and (chain.relations or _CUES.isdisjoint(sentence.words)):
        return None
    if new.ambiguous or chain.modulus:
        return None
    if not chain.whole_start or not (chain.relations or chain.whole_end):
        return None
    old = (
        None if chain.relations or _CUES.isdisjoint(sentence.words) else _rewritten(chain, sentence, context)
    )
    is_asked = old is None
    if (old := old or context.statement.asked) is None or old.variables != new.variables:
        return None
    if (value := at_point(new)) is None or (whole := at_point(old)) is None or close(value, whole):
        return None
    if is_asked and not is_result(context.trace, chain):
        return None
    lead = read_lead_in(context.trace, chain, sentence)
    if context.is_modular(sentence):
        return None
    if lead.departs or lead.substitutes or (is_asked and not _is_the_whole(chain, old, lead, context)):
        return None
    link = Link(Chain([old, new], ["="]), 0, sentence, old, "=", new)
    if (
        fails_throughout(Equation(link), context)
        if new.variables
        else judge(link, "", context).verdict == "refuted"
    ):
        return Finding("rewriting", "unchecked", sentence, new.start, new.end).fail(old.value, proved=True)
    return None


def check_side(link: Link, context: Context) -> Finding | None:
    """Judge `f(x) = A`, which simplifies to `f(x) = B`, as the claim that `A = B`."""
    before = context.latest
    if link.relation != "=" or link.position or before is None or before.link.relation != "=":
        return None
    if link.left.op != "call" or not link.right.variables or before.right.variables != link.right.variables:
        return None
    equation = context.equation(link)
    if not equation.is_evaluable or not close(before.values[0], equation.values[0]):
        return None
    between = read_connective(context.trace.text, before.link.chain.end, link.chain.start)
    lead = read_lead_in(context.trace, link.chain, link.sentence)
    if (
        not (
            between and between.mostly_transforms and lead.simplifies and is_result(context.trace, link.chain)
        )
        or lead.departs
    ):
        return None
    claim = Equation(across(before.right, link))
    if before.link.whole and fails_throughout(claim, context):
        return false(link, "rewriting", None, proved=True, basis=before.link)
    return None


def _rewritten(chain: Chain, sentence: Sentence, context: Context) -> Node | None:
    """The expression just before the chain, if the words say that the chain is another form of it."""
    before = context.chains[-1] if context.chains else None
    if (
        not before
        or before.relations
        or not sentence.start <= before.start < chain.start <= before.end + REACH
    ):
        return None
    text, old = context.trace.text, before.sides[0]
    between = plain_words(text[before.end : chain.start])[0]
    if _AS.fullmatch(between):
        is_said = bool(_VERB_BEFORE.search(plain_words(text[max(before.start - REACH, 0) : before.start])[0]))
    else:
        is_said = before.whole_start and bool(_VERB_BETWEEN.fullmatch(between))
    return old if is_said and not old.ambiguous else None


def _is_the_whole(chain: Chain, asked: Node, lead: LeadIn, context: Context) -> bool:
    """Whether the chain opens with what is offered as the problem's expression, and is no piece of it."""
    if not (lead.simplifies or "expression" in lead.words) or not _PARTS.isdisjoint(lead.words):
        return False
    if not all(given.name for given in context.givens):
        return False
    new = chain.sides[0]
    is_whole = (
        2 * _size(new) > _size(asked)
        and not lead.mentions
        and ("like" in lead.words) == ("terms" in lead.words)
    )
    if not ("expression" in lead.words or is_whole):
        return False
    value = abs(at_point(new))
    sides = [asked, *(side for earlier in context.chains for side in earlier.sides[-2:])]
    pieces = (at_point(part) for side in sides for part in side.walk() if part.variables == new.variables)
    return not any(piece is not None and close(abs(piece), value) for piece in pieces)


def _size(node: Node) -> int:
    return sum(1 for _ in node.walk())
