"""Checks that read the whole trace, once each link has a finding."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from rafs.derivation.checks import (
    ambiguity,
    calculus,
    carried,
    clock,
    coordinates,
    digit_ranges,
    digits,
    doubts,
    enumeration,
    factors,
    givens,
    named,
    nearest,
    stray_term,
    totals,
    units,
)
from rafs.derivation.checks.context import Context
from rafs.derivation.checks.conventions import names_a_base
from rafs.derivation.checks.finding import Finding
from rafs.derivation.checks.part import Part
from rafs.derivation.passage import Sentence

TraceCheck = Callable[[Part, Context], Iterator[Finding]]
"""Yields new findings. One that has a link takes the place of that link's finding."""

TRACE_CHECKS: tuple[TraceCheck, ...] = (
    named.check,
    doubts.check,
    ambiguity.check,
    carried.check,
    givens.check,
    nearest.check,
    units.check,
    clock.check,
    totals.check,
    calculus.check,
    stray_term.check,
)
PHRASES = (
    *coordinates.PHRASES,
    *digits.PHRASES,
    *digit_ranges.PHRASES,
    *enumeration.PHRASES,
    *factors.PHRASES,
    *totals.PHRASES,
    *units.PHRASES,
)
"""Further claims in words. `revise` drops those that the problem's own conventions may excuse."""
_IN_BASE_TEN = ("spoken", "digits")


def revise(sentences: Sequence[Sentence], findings: list[Finding], context: Context) -> list[Finding]:
    """The findings, with those of the checks on the whole trace in their places."""
    if not sentences:
        return findings
    findings = [
        one
        for one, before in zip(findings, [None, *findings], strict=False)
        if one.link or _stands(one, before, context)
    ]
    part = Part(sentences, findings)
    added = [finding for check in TRACE_CHECKS for finding in check(part, context)]
    if not added:
        return findings
    better = {(one.link.chain, one.link.position): one for one in added if one.link}
    for at, finding in enumerate(findings):
        if finding.link and (new := better.pop((finding.link.chain, finding.link.position), None)):
            findings[at] = finding if finding.verdict == "refuted" else replace(new, link=finding.link)
    findings += [*better.values(), *(one for one in added if not one.link)]
    return sorted(findings, key=lambda finding: finding.sentence.index)


def _stands(finding: Finding, before: Finding | None, context: Context) -> bool:
    """Whether to keep a finding. A phrase knows only its own sentence, so it may fault a fair claim."""
    if finding.verdict == "confirmed":
        return True
    if context.conventions.solves_for_i and "i" in finding.sentence.words:
        return False
    if finding.kind == "enumeration":
        return not enumeration.is_struck_out(finding, context.trace)
    if finding.kind == "units":
        return not units.is_defined_by(context.problem, finding.sentence)
    if finding.kind not in _IN_BASE_TEN:
        return True
    if before and before.kind == "restated" and before.sentence is finding.sentence:  # The same claim.
        return False
    is_modular = finding.kind != "digits" and context.is_modular(finding.sentence)
    return not (is_modular or context.conventions.has_bases or names_a_base(finding.sentence.lower))
