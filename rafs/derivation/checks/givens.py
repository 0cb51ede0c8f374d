"""A given that the trace restates with another value, as when the problem's `30% of` becomes `20% of`."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice, takewhile
from operator import eq

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding
from rafs.derivation.checks.part import Part
from rafs.derivation.passage import Sentence
from rafs.derivation.quantities import CLAUSE_CHARACTERS, stem, topic
from rafs.maths import Exact, Node
from rafs.maths.atoms import number_value
from rafs.maths.words import spelled_numbers

MIN_RUN = 3
"""Words next to the number that must be the problem's own, in order."""
MIN_TOPIC = 2
"""Words of its clause that must be on the same topic as the given's."""
MAX_GIVENS = 20
"""The problem's numbers that are searched for, which is more than a word problem has."""
MAX_LOST = 3
"""Missing givens that are followed up. A trace that lacks more is not restating the problem."""
_DIGITS = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|\.\d+")
_WORDS = re.compile(r"[a-z]+|[%$.,:=]|\d+")
_STOPS = frozenset(".,:=")


def check(part: Part, context: Context) -> Iterator[Finding]:
    """Doubt a new number that stands in the words of a given which the trace never uses."""
    text = context.trace.text
    lost = (
        pair
        for pair in islice(_lone_numbers(context.problem.sentences), MAX_GIVENS)
        if pair[0].name not in text
    )
    for given, home in islice(lost, MAX_LOST):
        before, after = _around(given, home)
        named = list(filter(stem, filter(str.isalpha, before + after)))
        if len(about := topic(named)) < MIN_TOPIC:
            continue
        likely = (
            one for one in part.sentences if one.chains and len(one.words.intersection(named)) >= MIN_TOPIC
        )
        for number, sentence in _lone_numbers(likely):
            if number.name in context.problem.text:
                continue
            ours = _around(number, sentence)
            run = _run(before, ours[0]) + _run(after, ours[1])
            if run < MIN_RUN or len(about & topic(ours[0] + ours[1])) < MIN_TOPIC:
                continue
            if _is_swapped(given, number, context):
                finding = Finding("given", "unchecked", sentence, number.start, number.end)
                yield finding.fail(given.name, proved=False)
                return


def _lone_numbers(sentences: Iterable[Sentence]) -> Iterator[tuple[Node, Sentence]]:
    """The numbers that stand first in a formula with no relation, less any `%`."""
    for sentence in sentences:
        for chain in sentence.chains:
            node = chain.sides[0]
            if node.literal and not chain.relations:
                node = node.args[0] if node.op == "%" else node
                if node.op == "number":
                    yield node, sentence


def _around(number: Node, sentence: Sentence) -> tuple[list[str], list[str]]:
    """The words of the number's clause before it and after it, the nearest first."""
    start, end = max(number.start - sentence.start, 0), number.end - sentence.start
    before = _WORDS.findall(sentence.lower, max(start - CLAUSE_CHARACTERS // 2, 0), start)[::-1]
    after = _WORDS.findall(sentence.lower, end, end + CLAUSE_CHARACTERS // 2)
    return list(takewhile(_is_word, before)), list(takewhile(_is_word, after))


def _run(first: list[str], second: list[str]) -> int:
    """How many words the two start with in common."""
    return len(list(takewhile(bool, map(eq, first, second))))


def _is_word(piece: str) -> bool:
    return piece not in _STOPS


def _is_swapped(given: Node, number: Node, context: Context) -> bool:
    """Whether the trace has the given in no form, and the number is stated here for the first time."""
    trace = context.trace.text
    if not context.try_spend(len(trace) // 10) or not isinstance(given.value, Exact):
        return False
    if number.value in set(map(_value, _DIGITS.findall(trace, 0, number.start))):  # The quickest test.
        return False
    forms = {given.value, Fraction(given.value, 100), 1 + Fraction(given.value, 100)}
    is_new = number.value not in values_in(context.problem.text) | values_in(trace[: number.start])
    return (
        is_new and (given.unit[:1] == "$") == (number.unit[:1] == "$") and forms.isdisjoint(values_in(trace))
    )


def values_in(text: str) -> set[Exact | None]:
    """Every number that the text writes, in digits or in words."""
    spelled = {value for value, _, _ in spelled_numbers(text.lower())}
    return spelled | set(map(_value, _DIGITS.findall(text)))


def _value(digits: str) -> Exact | None:
    return number_value(digits)[0]
