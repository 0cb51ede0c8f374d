"""Exact checks. Each kind is one module, and one line in a table below."""

from bisect import insort
from collections.abc import Callable, Iterator, Sequence

from rafs.derivation.checks import (
    answer,
    congruence,
    consequence,
    counterexample,
    division,
    follows,
    identity,
    integers,
    lists,
    matrices,
    model,
    numeric,
    ordering,
    phrases,
    restated,
    review,
    rewriting,
    series,
    signs,
    spoken,
    substitution,
    system,
)
from rafs.derivation.checks.context import Context, across
from rafs.derivation.checks.equations import Equation
from rafs.derivation.checks.finding import Finding, Inference, unchecked
from rafs.derivation.checks.stance import Stance
from rafs.derivation.passage import Link, Passage, Sentence

__all__ = ["Finding", "run_checks"]

LinkCheck = Callable[[Link, Context], Finding | Inference | None]
"""Returns what it learned of a link, or `None` if the link is not of its kind."""

NUMBER_CHECKS: tuple[LinkCheck, ...] = (
    numeric.check,
    congruence.check,
    series.check,
    matrices.check,
    signs.check,
)
ALGEBRA_CHECKS: tuple[LinkCheck, ...] = (
    consequence.check,
    ordering.check,
    system.check,
    follows.check,
    identity.check,
    substitution.check,
    model.check,
    counterexample.check,
)
"""Tried in order on each link, without unknowns or with them. The first finding is kept, but a doubt
about algebra gives way to a later verdict."""

PHRASES = phrases.PhraseMatcher(
    *integers.PHRASES, *division.PHRASES, *lists.PHRASES, *spoken.PHRASES, *review.PHRASES
)
"""For claims that are made in words."""


def run_checks(problem: Passage, trace: Passage, part: Sequence[Sentence]) -> list[Finding]:
    """A finding for every claim of one part of a trace, its thinking or its reply, in order."""
    context = Context(problem, trace)
    for sentence in problem.sentences:
        for link in () if "example" in sentence.words else problem.links(sentence):
            _remember(link, context, is_given=True)
    findings: list[Finding] = []
    for sentence in part:
        if sentence.chains:
            findings += _check_sentence(sentence, context)
    findings = review.revise(part, identity.recheck(findings, context), context)
    if part is trace.reply and (wrong := answer.check(context, findings)):
        findings = [finding for finding in findings if finding.link is None or finding.link is not wrong.link]
        insort(findings, wrong, key=lambda finding: finding.sentence.index)
    return list(map(Stance(context).weigh, findings))


def _check_sentence(sentence: Sentence, context: Context) -> Iterator[Finding]:
    links = context.trace.links(sentence)
    has_number = False
    for chain in sentence.chains:
        first = chain.sides[0]
        has_number = has_number or chain.sides[-1].value is not None or first.op == "tuple"
        if first.op == "variable" and not chain.relations:
            continue
        stands_alone = not chain.relations or chain.label or chain.continues
        finding = restated.check(chain, sentence, context) if stands_alone and context.chains else None
        if first.args and not first.literal and (finding is None or finding.doubted):
            finding = rewriting.check(chain, sentence, context) or finding
        if finding:
            yield finding
        for _ in chain.relations:
            finding, premise = _judge(link := next(links), context)
            if premise:
                context.add_premise(link, premise, confirmed=finding.verdict == "confirmed")
            if chain.sides[0].variables or link.left.variables or link.right.variables:
                is_false = finding.verdict == "refuted" or (finding.doubted and finding.kind == "identity")
                _remember(link, context, is_false=is_false)
            yield finding
        if chain.relations or (first.args and not first.literal):
            context.chains.append(chain)
    if has_number and not PHRASES.words.isdisjoint(sentence.words):
        yield from PHRASES.find(sentence)


def _judge(link: Link, context: Context) -> tuple[Finding, Equation | None]:
    """The first finding on the link, and the equation that it is drawn from if a check found one."""
    premise, doubt, is_algebra = None, None, link.left.variables or link.right.variables
    for check in ALGEBRA_CHECKS if is_algebra else NUMBER_CHECKS:
        if (result := check(link, context)) is None:
            continue
        if isinstance(result, Inference):
            premise, result = result
        if result and result.doubted and is_algebra:
            doubt = doubt or result
        elif result:
            return result, premise
    return doubt or unchecked(link), premise


def _remember(link: Link, context: Context, *, is_given: bool = False, is_false: bool = False) -> None:
    """Keep the link's equation, and at the end of `x = a = b`, also `x = b`."""
    if link.relation not in "=≈<>≤≥" or link.chain.modulus:
        return
    chain, equations = link.chain, []
    if link.left.variables or link.right.variables:
        equations.append(Equation(link, is_given=True) if is_given else context.equation(link))
    is_last = 0 < link.position == len(chain.relations) - 1
    if is_last and chain.sides[0].variables and set(chain.relations) <= {"=", "≈"}:
        ends = across(chain.sides[0], link, "≈" if "≈" in chain.relations else "=")
        equations.append(Equation(ends, is_given=is_given))
    for equation in equations:
        if not equation.is_evaluable:
            context.unread |= equation.variables
        elif not equation.is_identity:
            context.remember(equation, is_false=is_false)
