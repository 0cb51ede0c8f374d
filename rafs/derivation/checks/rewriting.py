"""An expression that the words offer as another form of an earlier one, but that has a different value."""

import re

from rafs.derivation.checks.connectives import plain_words
from rafs.derivation.checks.context import Context
from rafs.derivation.checks.equations import Equation
from rafs.derivation.checks.finding import Finding
from rafs.derivation.checks.identity import is_tied_in_words, may_hold_in_part
from rafs.derivation.checks.lead_in import LeadIn, is_result, read_lead_in
from rafs.derivation.checks.near_miss import is_near_identity
from rafs.derivation.checks.numeric import judge
from rafs.derivation.checks.premises import fails_throughout
from rafs.derivation.passage import Link, Sentence
from rafs.maths import Chain, Node, at_point, close, size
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
_LISTS = re.compile(r"[\s$\\)]*+(?:,[\s$]*+)?(?:(?:and|with|by) )?[\s$\\]*+(?:[\d(]|[a-z]\b)")
"""More maths follows, as in `factor 6x + 3 into 3 and 2x + 1`."""
_PARTS = word_set(
    "numerator numerators denominator denominators inside inner innermost within under part parts term each"
    " first second third last left right exponent base radicand parentheses brackets coefficient coefficients"
)
"""Words by which a result may be only a piece of the expression."""


def check(chain: Chain, sentence: Sentence, context: Context) -> Finding | None:
    """Judge `we can rewrite A as B` and `A factors as B`, and `the expression becomes B` of the problem's."""
    new, asked = chain.sides[0], context.statement.asked
    is_cued = not chain.relations and not _CUES.isdisjoint(sentence.words)
    if not (is_cued or asked) or new.ambiguous or chain.modulus:
        return None
    if not chain.whole_start or not (chain.relations or chain.whole_end):
        return None
    old = (_rewritten(chain, sentence, context) if is_cued else None) or asked
    if (
        old is None
        or old.variables != new.variables
        or (old is asked and not is_result(context.trace, chain))
    ):
        return None
    if (value := at_point(new)) is None or (whole := at_point(old)) is None or close(value, whole):
        return None
    lead = read_lead_in(context.trace, chain, sentence)
    if lead.departs or lead.substitutes or (old is asked and not _is_the_whole(chain, old, lead, context)):
        return None
    if not _is_false(Link(Chain([old, new], ["="]), 0, sentence, old, "=", new), context):
        return None
    return Finding("rewriting", "unchecked", sentence, new.start, new.end).fail(old.value, proved=True)


def _is_false(link: Link, context: Context) -> bool:
    """Whether two expressions differ on every fair reading."""
    if context.is_modular(link.sentence):
        return False
    if not link.variables:
        return judge(link, "", context).verdict == "refuted"
    claim = Equation(link)
    may_be_tied = context.has_unread(claim) or is_tied_in_words(claim, context)
    if (may_be_tied and not is_near_identity(link.left, link.right)) or may_hold_in_part(claim, context):
        return False
    return fails_throughout(claim, context)


def _rewritten(chain: Chain, sentence: Sentence, context: Context) -> Node | None:
    """The expression just before the chain, if the words say that the chain is another form of it."""
    before = context.chains[-1] if context.chains else None
    if not before or before.relations or before.start < sentence.start or chain.start > before.end + REACH:
        return None
    if _LISTS.match(context.trace.text, chain.end, chain.end + REACH):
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
        2 * _nodes(new) > _nodes(asked)
        and not lead.mentions
        and ("like" in lead.words) == ("terms" in lead.words)
    )
    if not ("expression" in lead.words or is_whole):
        return False
    sides = [asked, *(side for earlier in context.chains for side in earlier.sides[-2:])]
    pieces = (at_point(part) for side in sides for part in side.walk() if part.variables == new.variables)
    return not any(piece is not None and close(size(piece), size(at_point(new))) for piece in pieces)


def _nodes(node: Node) -> int:
    return sum(1 for _ in node.walk())
