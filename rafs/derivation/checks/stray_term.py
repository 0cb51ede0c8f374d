"""A link in a chain of algebra whose sides differ by one term, as in `(x + 2)^2 - 1 = x^2 + 2x + 3 = ...`.

A false identity may still follow from what is known of its unknowns. But one term is 0 only where an unknown
is 0, so nothing else that was stated, in formulas or in words, can make this link true.
"""

import re
from collections.abc import Iterator

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.equations import EXACT, Equation
from rafs.derivation.checks.finding import Finding, false
from rafs.derivation.checks.identity import may_hold_in_part
from rafs.derivation.checks.lead_in import read_lead_in
from rafs.derivation.checks.part import Part
from rafs.derivation.passage import Link
from rafs.maths import Point
from rafs.maths.words import word_set

RATIO_ERROR = 1e-7
"""The share by which a ratio of two small differences of floats may be off."""
_ALGEBRAIC = word_set("number variable constant + - * / ^ neg sqrt")
_OTHER_RULES = word_set(
    "matrix matrices vector vectors group ring field characteristic boolean integral integrate integrating"
    " remainder parity digits digit"
)
"""Where letters need not commute, or `=` may hold only up to a constant or a multiple."""


def check(part: Part, context: Context) -> Iterator[Finding]:
    """Refute each unchecked link of a longer chain that only an unknown of 0 could make true."""
    for finding in part.findings:
        link = finding.link
        if link and len(link.chain.sides) > 2 and finding.verdict == "unchecked" and _is_working(link):
            equation = Equation(link)
            if _differs_by_a_term(equation) and _is_claimed(equation, context):
                yield false(link, "identity", None, proved=True)


def _is_working(link: Link) -> bool:
    """Whether it rewrites an expression, in a chain that ends on one."""
    left, right, chain = link.left, link.right, link.chain
    return (
        bool(left.variables and left.args and right.args and chain.sides[-1].variables)
        and left.variables == right.variables
        and set(chain.relations) == {"="}
        and not chain.modulus
    )


def _differs_by_a_term(equation: Equation) -> bool:
    """Whether left minus right is a constant times powers of the unknowns: `g(p) g(q) = g(r) g(pq/r)`."""
    if not (equation.is_evaluable and equation.operations <= _ALGEBRAIC) or equation.tolerance > EXACT:
        return False
    p, q, r, last = (Point(seed) for seed in range(4))
    last.update({name: p[name] * q[name] / r[name] for name in equation.variables})
    a, b, c, d = map(equation.residual, (p, q, r, last))
    return bool(a and b and c and d) and abs(a / c * b / d - 1) < RATIO_ERROR


def _is_claimed(equation: Equation, context: Context) -> bool:
    """Whether it is asserted of ordinary numbers, none of which the texts ever set to 0."""
    link, text = equation.link, context.trace.text
    if not context.try_spend(len(text) // 10) or context.is_modular(link.sentence):
        return False
    if any(part.unit or part.name == "pi" for part in equation.parts):  # Angles may drop whole turns.
        return False
    if not (_OTHER_RULES.isdisjoint(context.problem.words) and _OTHER_RULES.isdisjoint(link.sentence.words)):
        return False
    names = "|".join(map(re.escape, equation.variables))
    zero = re.compile(rf"(?<![a-zA-Z])(?:{names})[\s$]{{0,3}}(?:=|is|be)[\s$]{{0,3}}(?:0(?![.,]?\d)|zero)")
    if zero.search(text) or zero.search(context.problem.text) or may_hold_in_part(equation, context):
        return False
    lead = read_lead_in(context.trace, link.chain, link.sentence)
    return context.is_unambiguous(equation) and not lead.supposes
