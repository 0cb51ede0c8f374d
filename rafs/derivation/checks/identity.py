"""A false identity: an expression that is expanded, factored or simplified into a different one.

`(x + 1)^2 = x^2 + 5` may as well be an equation to solve. So it is refuted only if its shape or its
place in a chain shows a rewriting, and nothing later is derived from it.
"""

import cmath
import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.equations import EXACT, ROUNDED, Equation
from rafs.derivation.checks.finding import Finding, false, unchecked
from rafs.derivation.checks.lead_in import is_result, opens_a_list, read_lead_in
from rafs.derivation.checks.near_miss import is_near_identity, was_written
from rafs.derivation.checks.premises import MAX_GATHERED, fails_throughout
from rafs.derivation.passage import Link
from rafs.maths import Node, Point, at_point, close, probe
from rafs.maths.expand import expanded
from rafs.maths.words import word_set

FAR = 1e7
"""At this many times the arbitrary point, only the terms of the highest degree count."""
EXPANSION_COST = 5000
"""What multiplying out an expression takes from the work budget, so that a short trace gets four at most."""
MAX_ORDER = 12
"""Roots of unity are tried up to this order."""
_REWRITES = word_set(
    "expand expands expanding expanded expansion factor factors factoring factored factorize factorizing"
    " factorization simplify simplifies simplifying simplified rewrite rewriting rewritten distribute"
    " distributing combine combining becomes identity"
)
_EQUATES = word_set(
    "equation equations equate equating equal solve solving set setting condition substitute substituting"
    " theorem law want need when if suppose"
)
_CONSTRAINS = word_set("root roots zeros triangle")
"""Words by which a problem ties its letters together without an equation."""
_DROPS_TERMS = word_set(
    "small neglect neglecting negligible ignore ignoring approximately perpendicular orthogonal anticommute"
    " since because given"
)
"""Words that may give a reason why a product, once multiplied out, lacks a term."""
_INTEGRATES = word_set("int integral integrate antiderivative differential")
_NOT_ALGEBRAIC = frozenset(["call", "floor", "ceil", "abs", "mod", "min", "max", "±", "∓"])
_LINEAR = frozenset(["+", "-", "*", "/", "neg", "number", "variable"])
_COLON = re.compile(r"[\s$\\)]{0,9}:[\s$\\(\[]{0,9}")
_SOLVES = re.compile(r"\bsolv(?:e|ing)\b(?! the (?:quadratic|cubic)(?: equation)? [$\\])")
"""Words that go on to solve the last equation, as against a factor that they name."""
_INVERSES = frozenset(["arcsin", "arccos", "arctan"])


def check(link: Link, context: Context) -> Finding | None:
    """Judge an equation between two expressions that does not follow from earlier ones."""
    left, right = link.left, link.right
    if link.relation != "=" or link.chain.modulus or not left.args or left.variables != right.variables:
        return None
    equation = context.equation(link)
    if not equation.is_evaluable or not equation.operations.isdisjoint(_NOT_ALGEBRAIC):
        return None
    chain, words = link.chain, link.sentence.words
    if len(chain.sides) == 2 and (_spells_out_latest(link, context) or opens_a_list(context.trace, chain)):
        return None
    is_inner = link.position > 0 or chain.continues or bool(chain.label)
    is_announced = not _REWRITES.isdisjoint(words) and _EQUATES.isdisjoint(words)
    is_alike = _same_leading_terms(equation)
    is_near = not is_alike and _DROPS_TERMS.isdisjoint(words) and is_near_identity(left, right)
    is_scaled = _is_scaled(equation)
    is_likely = is_inner or is_announced or is_alike or is_near or is_scaled or len(chain.sides) > 2
    if not (is_likely or _is_working(equation, is_alike, context)):
        return None
    is_free = not any(_may_constrain(other, equation) for other in context.related(equation))
    is_free = is_free and not is_tied_in_words(equation, context)
    if is_inner:
        proved = is_alike or (is_free and len(equation.point) == 1)
        proved = proved or (is_free and is_near and _is_unconstrained(equation, context))
    elif len(chain.sides) > 2:
        ends_open = (
            len(equation.point) == 1 and bool(chain.sides[-1].variables) and _EQUATES.isdisjoint(words)
        )
        proved = is_free and (is_announced or (ends_open and bool(equation.solutions)))
        if is_free and (is_alike or is_near) and chain.sides[-1].variables:
            proved = proved or _EQUATES.isdisjoint(words)
    else:
        is_rewritten = is_scaled or (is_alike and _is_expanded(left) != _is_expanded(right))
        if is_near:  # One side is multiplied out or factored, where an equation would bring in more terms.
            is_rewritten |= _is_expanded(right) and not _is_expanded(left)
            is_rewritten |= _is_expanded(left) and not _is_expanded(right) and right.op in ("*", "^")
        proved = is_rewritten and _EQUATES.isdisjoint(words)
    proved = proved or not is_likely or (link.whole and _is_working(equation, is_alike, context))
    is_decimal = equation.tolerance > EXACT and close(*equation.values, ROUNDED)
    proved = (
        proved
        and context.is_unambiguous(equation)
        and not is_decimal
        and not context.is_modular(link.sentence)
        and not _holds_with_dash_as_minus(link, context)
    )
    return false(link, "identity", None, proved=proved and not may_hold_in_part(equation, context))


def _holds_with_dash_as_minus(link: Link, context: Context) -> bool:
    """Whether it is true if the dash that opens its line is a sign, as in `- 5x + 3x = -2x`."""
    signed = context.signed(link)
    return signed is not None and (reread := Equation(signed)).is_evaluable and reread.is_identity


def _spells_out_latest(link: Link, context: Context) -> bool:
    """Whether it is the last equation in other terms, as in `OA^2 = OB^2: h^2 = (h - 3)^2`."""
    before = context.latest
    if before is None or not (before.right.variables and before.variables.isdisjoint(link.variables)):
        return False
    return bool(_COLON.fullmatch(context.trace.text, before.link.chain.end, link.chain.start))


def _is_working(equation: Equation, is_alike: bool, context: Context) -> bool:
    """Whether it carries on a calculation, and is false even given all that was stated of its unknowns."""
    link = equation.link
    if not is_alike and (context.has_unread(equation) or is_tied_in_words(equation, context)):
        return False
    if link.position:
        lead = read_lead_in(context.trace, link.chain, link.sentence)
        is_offered = lead.simplifies or _is_of_one_form(equation)
        is_claimed = bool(link.right.args) and not lead.supposes
        return is_claimed and fails_throughout(equation, context, everywhere=not is_offered)
    is_carried_on = len(link.chain.sides) > 2 and bool(link.chain.sides[-1].variables and link.right.args)
    if not (is_carried_on or is_result(context.trace, link.chain)):
        return False
    is_new_form = is_alike or is_carried_on
    if not (is_new_form or (was_written(link.left, context) and not was_written(link.right, context))):
        return False
    lead = read_lead_in(context.trace, link.chain, link.sentence)
    is_offered = lead.simplifies and lead.words.isdisjoint(["equation", "sides"])
    return is_offered and not lead.supposes and fails_throughout(equation, context)


def is_tied_in_words(equation: Equation, context: Context) -> bool:
    """Whether the problem may say in words what its unknowns are, as in `let r be a root of`."""
    if _CONSTRAINS.isdisjoint(context.problem.words):
        return False
    return "triangle" in context.problem.words or not context.statement.letters.isdisjoint(equation.variables)


def _is_unconstrained(equation: Equation, context: Context) -> bool:
    """Whether nothing that was stated of its unknowns, however far back, might make it true."""
    stated = [context.stated(name, MAX_GATHERED) for name in equation.variables]
    return all(some is not None and not any(_may_constrain(one, equation) for one in some) for some in stated)


def _is_of_one_form(equation: Equation) -> bool:
    """Whether the sides have one denominator, or one degree but the first: linear ones are often equated."""
    if equation.left.op == equation.right.op == "/":
        first, second = (side.args[1] for side in (equation.left, equation.right))
        if first.variables and close(at_point(first), at_point(second)):
            return True
    left, right = _far_values(equation)
    if not (left and right):
        return left is None and right is None  # Both grow exponentially.
    is_linear = equation.operations <= _LINEAR and abs(left) < FAR**1.5
    return not is_linear and bool(FAR**-0.25 < abs(left / right) < FAR**0.25)


def _far_values(equation: Equation) -> tuple[Any, Any]:
    far = Point()
    far.update({name: value * FAR for name, value in equation.point.items()})
    return probe(equation.left, far), probe(equation.right, far)


def recheck(findings: Sequence[Finding], context: Context) -> list[Finding]:
    """The findings, with each false identity judged again now that the whole trace is known.

    One that the trace goes on to solve was an equation, and becomes `unchecked`. One that stays refuted
    gets the right expansion for its `expected`.
    """
    if all(finding.kind != "identity" or finding.verdict == "confirmed" for finding in findings):
        return list(findings)
    bases, sources = set(), set()
    for finding in reversed(findings):
        link, basis = finding.link, finding.basis
        if (
            link
            and basis
            and finding.kind != "model"
            and (link in bases or not _keeps_its_subject(link, basis))
        ):
            bases.add(basis)
            if link.chain is not basis.chain:
                sources.add(basis.chain)

    def rechecked(finding: Finding) -> Finding:
        link = finding.link
        if finding.verdict == "confirmed" or link is None:
            return finding
        following = context.trace.sentences[link.sentence.index + 1 : link.sentence.index + 2]
        is_solved = len(link.chain.sides) == 2 and any(_SOLVES.search(one.lower) for one in following)
        if link in bases or (link.chain in sources and not link.position) or is_solved:
            return unchecked(link)
        if finding.verdict == "refuted" and context.try_spend(EXPANSION_COST):
            return replace(finding, expected=_right_expansion(link))
        return finding

    return [rechecked(finding) if finding.kind == "identity" else finding for finding in findings]


def _keeps_its_subject(link: Link, basis: Link) -> bool:
    """Whether the link only works on the right side of its basis, as against solving it."""
    old, new = at_point(basis.left), at_point(link.left)
    is_kept = old is not None and new is not None and close(old, new)
    return is_kept and link.chain is not basis.chain and bool(link.right.variables)


def _right_expansion(link: Link) -> str | None:
    is_factoring = _is_expanded(link.left) and not _is_expanded(link.right)
    right = expanded(link.right if is_factoring else link.left)
    return f"{right} on the left" if right and is_factoring else right


def may_hold_in_part(equation: Equation, context: Context) -> bool:
    """Whether it may be true where its letters are meant: for acute angles, even `n`, roots of unity."""
    if "unity" in context.problem.words or ("unity" in context.trace.words and _holds_at_unity(equation)):
        return True
    if any(part.name == "pi" for part in equation.parts) and _differs_by_turns(equation):
        return True
    if not equation.variables.isdisjoint("Cc") and absorbs_a_constant(equation, context):
        return True
    powers = (part.args for part in equation.parts if part.op == "^")
    if any(base.op == "neg" and exponent.variables for base, exponent in powers):
        return True
    if not equation.operations.isdisjoint(_INVERSES):
        return True
    return "sqrt" in equation.operations and bool(equation.holds(Point(sign=1), "", EXACT))


def _differs_by_turns(equation: Equation) -> bool:
    """Whether the sides are one family of angles, as `2πk + 2π` and `2πk` are."""
    gap, other = equation.residuals if equation.is_evaluable else (0, None)
    return other is not None and close(gap, other) and close(gap / cmath.pi, round(gap.real / cmath.pi))


def absorbs_a_constant(equation: Equation, context: Context) -> bool:
    """Whether it holds but for a constant of integration, as `3(x^2 + C) = 3x^2 + C` does."""
    if _INTEGRATES.isdisjoint(context.problem.words) and "∫" not in context.problem.text:
        return False
    point = Point(sign=1)
    point.update(equation.point, C=0.0, c=0.0)
    return bool(equation.residual(point) == 0)


def _holds_at_unity(equation: Equation) -> bool:
    point = Point()
    for order in range(3, MAX_ORDER + 1):
        point.update(dict.fromkeys(equation.point, cmath.rect(1, 2 * cmath.pi / order)))
        if equation.residual(point) == 0:
            return True
    return False


def _may_constrain(other: Equation, equation: Equation) -> bool:
    """Whether the earlier equation might make this one true, in a way that we have not tried."""
    if other.link.relation not in "=≈" or other.left.op == "call" or other.link.chain is equation.link.chain:
        return False
    if len(equation.point) == 1 and (other.name or (len(other.point) == 1 and other.solutions)):
        return False  # Its solutions were tried, or it only gives one unknown in terms of others.
    return other.name is None or other.name in equation.point


def _same_leading_terms(equation: Equation) -> bool:
    """Whether the sides have the same terms of the highest degree, and that degree is at least 2."""
    left, right = _far_values(equation)
    least = FAR**0.75 if equation.left.op == "sqrt" else FAR**1.5
    return left is not None and right is not None and abs(left) > least and close(left, right, 1e-4)


def _is_scaled(equation: Equation) -> bool:
    """Whether one side is a constant times the other. As an equation, that would only say that both are 0."""
    if not equation.right.args:
        return False
    point = Point(1)
    (a, b), c, d = equation.values, probe(equation.left, point), probe(equation.right, point)
    return bool(a and b and c and d) and not close(a, c) and close(a * d, b * c)


def _is_expanded(node: Node) -> bool:
    factors = (arg for part in node.walk() if part.op in ("*", "^") for arg in part.args)
    return not any(factor.op in ("+", "-") and factor.variables for factor in factors)
