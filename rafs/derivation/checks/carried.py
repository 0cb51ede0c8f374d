"""A number that changes on its way: a result that is carried into a sum, or a given that is restated."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding
from rafs.derivation.passage import Passage, Sentence
from rafs.maths import Node

MIN_TERMS = 3
"""With fewer terms, too little of a sum matches the results before it to say that it collects them."""
MIN_CONTEXT = 5
"""Words around a number that must match the problem's for it to be the same given."""
REACH = 60
"""Characters on each side of a number that hold those words."""
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_PIECE = re.compile(r"[a-z]+|\d+(?:,\d{3})*(?:\.\d+)?|%")


def check(context: Context, findings: Sequence[Finding]) -> Iterator[Finding]:
    """Find sums that collect the last few results in order, but for one, which has become another number."""
    results: list[Node] = []
    for finding in findings:
        link = finding.link
        if link is None or link.chain.annotation or link.relation != "=":
            continue
        if link.left.op == "+" and not link.position and len(results) >= MIN_TERMS:
            yield from _changed_term(link.left, results, finding.sentence, context)
        if link.right is link.chain.sides[-1] and link.right.literal and not link.left.literal:
            results.append(link.right)


def _changed_term(
    total: Node, results: list[Node], sentence: Sentence, context: Context
) -> Iterator[Finding]:
    terms = []
    while total.op == "+" and not total.literal:
        total, last = total.args
        terms.append(last)
    terms = [total, *reversed(terms)]
    if not MIN_TERMS <= len(terms) <= len(results) or not all(term.op == "number" for term in terms):
        return
    changed = [
        pair for pair in zip(results[-len(terms) :], terms, strict=True) if pair[0].value != pair[1].value
    ]
    if len(changed) != 1 or not context.try_spend(len(context.trace.text) // 10):
        return
    old, new = changed[0]
    text = context.trace.text
    is_new = new.name not in _NUMBER.findall(context.problem.text + " " + text[: terms[0].start])
    if is_new and old.name not in _NUMBER.findall(text, terms[0].start):
        yield Finding("carried", "unchecked", sentence, new.start, new.end).fail(old.value, proved=False)
