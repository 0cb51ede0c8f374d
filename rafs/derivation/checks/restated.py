"""One quantity with two values: an expression that is carried on in the next formula, and changes there."""

import re

from rafs.derivation.checks.connectives import VERBS, Connective, read_connective
from rafs.derivation.checks.context import Context
from rafs.derivation.checks.equations import Equation
from rafs.derivation.checks.finding import Finding, false
from rafs.derivation.checks.identity import absorbs_a_constant
from rafs.derivation.checks.near_miss import is_near_identity
from rafs.derivation.checks.numeric import judge
from rafs.derivation.passage import Link, Sentence
from rafs.maths import Chain, Node, at_point, close, size
from rafs.maths.words import word_set

MAX_LABEL = 60
"""Characters of a label, with its markup."""
_LISTS = re.compile(r"[\s$\\)]{0,9}(?:,|,? ?and)[\s$\\(]{0,9}")
_ENDS_HEADING = re.compile(r"[ $\\)*]{0,9}:")
_MORE_NUMBERS = re.compile(r"(?:, \d{1,9}){2}")
_EXPANDS = word_set("expand expands expanding distribute distributing multiply multiplying")
_OPERATOR = re.compile(r"(?:\\times|\\cdot|[×+/]|\d ?\*) ?(?:\\text\{ ?)?$")


def check(chain: Chain, sentence: Sentence, context: Context) -> Finding | None:
    """Compare the chain's first side with the last side of the chain before."""
    before = context.chains[-1]
    if before.sides[-1].literal or not before.whole_end or not _may_carry_on(before, chain):
        return None
    is_named = chain.continues or bool(chain.label)
    nearby = context.trace.sentences[max(sentence.index - 1, 0) : sentence.index + 1]
    if not is_named and all(VERBS.isdisjoint(one.words) for one in nearby):
        return None
    between = read_connective(context.trace.text, before.end, chain.start, label=chain.label, opens=is_named)
    if between is None:
        return None
    if not between.hesitates or (chain.sides[0].literal and not between.dismisses):
        between = between.without_pauses()  # A new formula after `Wait.` may be a correction.
    is_offered = between.simplifies and between.gives_result
    if is_named:
        is_offered = between.is_bare or between.leads_on or between.mostly_transforms
        is_offered = is_offered and _is_under_way(before, chain, context)
    elif not (is_offered or (between.mostly_transforms and between.gives_result and not before.relations)):
        return None
    old, new = before.sides[-1], chain.sides[0]
    if (not old.variables and None in (old.value, new.value)) or not _differ(old, new):
        return None
    pair = Chain([old, new], [between.relation], before.whole_start, chain.whole_start)
    pair.whole_end &= bool(chain.relations) or chain.whole_end
    link = Link(pair, 0, sentence, old, between.relation, new)
    verdict = (
        false(link, "", None, proved=between.relation == "=") if old.variables else judge(link, "", context)
    )
    if verdict.verdict == "confirmed":
        return None
    finding = Finding("restated", "unchecked", sentence, new.start, new.end)
    if not (is_offered or is_named) and old.variables:
        is_offered = is_near_identity(old, new)
    is_offered &= not (chain.continues and between.words and _ends_a_list(context))
    is_offered &= bool(chain.label) or not _starts_anew(chain, between, context)
    is_offered &= all(part.op != "call" for part in old.walk())  # Its value may be known from elsewhere.
    is_offered &= not (old.variables and absorbs_a_constant(Equation(link), context))
    proved = is_offered and verdict.verdict == "refuted" and (is_named or not _resumes(new, context))
    return finding.fail(verdict.value, proved=proved)


def _starts_anew(chain: Chain, between: Connective, context: Context) -> bool:
    """Whether the chain may carry on something other than the chain before.

    That one may be part of a heading, as in `Put back u = 3x:`, or the last of some pieces that are now
    gathered or listed. Only expanding makes an expression longer.
    """
    if _ENDS_HEADING.match(between.text) and chain.continues:
        return True
    old, new = context.chains[-1].sides[-1], chain.sides[0]
    if new.literal:
        return bool(_MORE_NUMBERS.match(context.trace.text, new.end))
    is_longer = sum(1 for _ in new.walk()) > sum(1 for _ in old.walk())
    return is_longer and between.has_break and bool(between.words) and _EXPANDS.isdisjoint(between.words)


def _ends_a_list(context: Context) -> bool:
    """Whether the chain before is the last of some facts, as in `2^2 = 4, 2^3 = 4 * 2. So: = ...`."""
    if len(context.chains) < 2 or not context.chains[-2].relations:
        return False
    return bool(_LISTS.fullmatch(context.trace.text, context.chains[-2].end, context.chains[-1].start))


def _resumes(new: Node, context: Context) -> bool:
    """Whether the chain before only worked out a piece, and this is the whole expression again."""
    *earlier, before = context.chains
    if any(not chain.sides[-1].literal and _agree(chain.sides[-1], new) for chain in earlier):
        return True
    return bool(before.relations) and not _differ(new, before.sides[-1])


def _agree(first: Node, second: Node) -> bool:
    a, b = at_point(first), at_point(second)
    return a is not None and b is not None and close(a, b)


def _may_carry_on(before: Chain, chain: Chain) -> bool:
    """Whether the first ends on an expression still to be worked out, and the second opens with its like."""
    old, new = before.sides[-1], chain.sides[0]
    if not old.args or old.variables != new.variables or before.modulus or chain.modulus:
        return False
    if not set(before.relations) <= {"=", "≈"} or (new.variables and not new.args):
        return False
    if chain.label or chain.continues:
        return chain.continues or chain.label.lower() == before.label.lower()
    is_equation = bool(before.relations) and bool(before.sides[0].args and before.sides[0].variables)
    return not chain.relations and not is_equation


def _is_under_way(before: Chain, chain: Chain, context: Context) -> bool:
    """Whether the earlier chain is working that an `=` could carry on, or a label take up again."""
    if chain.label:  # `Total = 24 + x` and `Total = 5x` are two facts, to be equated.
        label_start = context.trace.text.rfind(before.label, max(before.start - MAX_LABEL, 0), before.start)
        if _OPERATOR.search(context.trace.text, max(label_start - MAX_LABEL, 0), max(label_start, 0)):
            return False  # `8 * red pens = 1 * 40` gives no value to `red pens`.
        return sum(part.op == "variable" for part in before.sides[-1].walk()) != 1
    lead = context.trace.text[max(before.start - 12, 0) : before.start].rstrip(" &")
    return bool(before.relations or before.continues) or lead.endswith(("\n", "\\[", "$$", "}"))


def _differ(old: Node, new: Node) -> bool:
    """Whether the new expression is neither the old one nor a piece of it."""
    value = at_point(new)
    if value is None or (whole := at_point(old)) is None or close(value, whole):
        return False
    pieces = (at_point(part) for part in old.walk() if part is not old and part.args)
    return not any(piece is not None and close(size(piece), size(value)) for piece in pieces)
