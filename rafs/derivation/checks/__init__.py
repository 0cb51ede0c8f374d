"""Exact checks. Each kind is one module, and one line in a table below."""

from collections.abc import Callable, Iterable

from rafs.derivation.checks import algebra, congruence, numeric
from rafs.derivation.checks.finding import Context, Finding, unchecked
from rafs.derivation.passage import Link, Passage, Sentence

__all__ = ["Finding", "run_checks"]

LINK_CHECKS: tuple[Callable[[Link, Context], Finding | None], ...] = (
    numeric.check,
    congruence.check,
    algebra.check,
)
"""Tried in order on each link of a chain. The first to give a finding has the last word."""

SENTENCE_CHECKS: tuple[Callable[[Sentence, Context], Iterable[Finding]], ...] = ()
"""For claims that are made in words."""


def run_checks(problem: Passage, trace: Passage) -> list[Finding]:
    """A finding for every claim of the trace, in order."""
    context = Context(problem, trace)
    for sentence in problem.sentences:
        for link in problem.links(sentence):
            _remember(link, context)
    findings: list[Finding] = []
    for sentence in trace.sentences:
        for link in trace.links(sentence):
            verdicts = (finding for check in LINK_CHECKS if (finding := check(link, context)))
            findings.append(finding := next(verdicts, None) or unchecked(link))
            if finding.kind != "identity":
                _remember(link, context)
        for check_words in SENTENCE_CHECKS:
            findings += check_words(sentence, context)
    return findings


def _remember(link: Link, context: Context) -> None:
    if link.relation not in "=≈":
        return
    if link.variables and link.relation == "=":
        context.equations.append(link)
    name = link.chain.sides[0]
    if name.op == "variable" and link.right.value is not None:
        context.bindings[name.name] = link.right.value
