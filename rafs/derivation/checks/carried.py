"""A number that changes as it is carried into a sum."""

from collections.abc import Iterator

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding
from rafs.derivation.checks.givens import values_in
from rafs.derivation.checks.part import Part
from rafs.maths import Node

MIN_TERMS = 3
"""With fewer terms, too little of a sum matches earlier numbers to say that it collects them."""


def check(part: Part, context: Context) -> Iterator[Finding]:
    """Doubt the one term in which a sum differs from the numbers that it collects.

    Those are the last few results, of which one has become a new number. Or they are the terms of the last
    sum, of which one has become its total, as in `188 + 37 + 7 + 1 = 233`, then `233 + 37 + 7 + 1`.
    """
    results: list[Node] = []
    last_terms: list[Node] = []
    last_total = None
    for finding in part.findings:
        if (link := finding.link) is None or not link.right.literal or link.chain.annotation:
            continue
        if link.left.op == "+" and len(terms := _terms(link.left)) >= MIN_TERMS:
            pair = _one_change(last_terms, terms)
            if not (pair and pair[1].value == last_total and len({term.value for term in terms}) > MIN_TERMS):
                pair = _one_change(results[-len(terms) :], terms)
                pair = pair if pair and _is_swapped(*pair, terms[0].start, context) else None
            if pair:
                old, new = pair
                doubt = Finding("carried", "unchecked", finding.sentence, new.start, new.end)
                yield doubt.fail(old.value, proved=False)
            last_terms, last_total = terms, link.right.value
        if link.right is link.chain.sides[-1] and not link.left.literal:
            results.append(link.right)


def _terms(total: Node) -> list[Node]:
    """The terms of a sum of plain numbers, or nothing."""
    terms = []
    while total.op == "+" and total.args[1].op == "number":
        total, last = total.args
        terms.append(last)
    return [total, *reversed(terms)] if total.op == "number" else []


def _one_change(earlier: list[Node], terms: list[Node]) -> tuple[Node, Node] | None:
    changed = [(old, new) for old, new in zip(earlier, terms, strict=False) if old.value != new.value]
    return changed[0] if len(changed) == 1 and len(earlier) == len(terms) else None


def _is_swapped(old: Node, new: Node, start: int, context: Context) -> bool:
    """Whether the term is in neither the problem nor the trace so far, and the result is never used."""
    text = context.trace.text
    if not context.try_spend(len(text) // 10) or text.find(new.name) < start:
        return False
    is_new = new.value not in values_in(context.problem.text) | values_in(text[:start])
    return is_new and old.value not in values_in(text[start:])
