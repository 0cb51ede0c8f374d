"""A problem as the operation network reads it: tokens, with each given in one token of its own."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rafs.derivation import Passage, Value
from rafs.derivation.quantities import Quantity, stem, topic

MAX_TOKENS = 192
"""Only the last tokens of a longer problem are read. Fewer than 1% of GSM8K's problems are longer."""
MAX_GIVENS = 24
"""The network, and features that compare a claim with each given, look at no more than these."""
_TOKEN = re.compile(r"[a-z]+|[,.?$%=]")


class TokenFeatures(NamedTuple):
    """What the network is told of each token beside its word."""

    in_question: list[bool]
    asked_about: list[bool]
    recurs: list[bool]
    capitalised: list[bool]
    position: list[float]


class Given(NamedTuple):
    """A number of the problem."""

    token: int
    sentence: int
    number: float
    quantity: Quantity


class TokenizedProblem:
    """The tokens and the givens of a problem.

    Attributes:
        words: Each token's word. Like the next four, it has one entry a token.
        starts: Where it starts in `text`.
        sentences: Its sentence, counted from 1.
        entities: Equal for the tokens of one topic word, such as a name, and otherwise the token's own.
        features: What else the network is told of it.
        givens: By the offset at which each starts, in order.
        question: The topic of the question.
    """

    def __init__(self, passage: Passage, givens: Sequence[Value]) -> None:
        self.text = passage.text
        sentences = passage.statement[-MAX_TOKENS:]
        question = passage.question
        self.question = topic(question.words if question else ())
        values = {given.node.start: given for given in givens}
        words = _words(passage, values) or {0: "?"}
        self.starts = starts = sorted(words)[-MAX_TOKENS:]
        self.words = [words[start] for start in starts]
        openings = [sentence.start for sentence in sentences]
        self.sentences = [bisect_right(openings, start) for start in starts]
        stems = [stem(word) if word.isalpha() else "" for word in self.words]
        first: dict[str, int] = {}
        self.entities = [first.setdefault(own, at) if own else at for at, own in enumerate(stems)]
        counts = Counter(filter(None, stems))
        asking = range(question.start, question.end) if question else ()
        self.features = TokenFeatures(
            in_question=[start in asking for start in starts],
            asked_about=[own in self.question for own in stems],
            recurs=[counts.get(own, 0) > 1 for own in stems],
            capitalised=[self.text[start : start + 1].isupper() for start in starts],
            position=[at / len(starts) for at in range(len(starts))],
        )
        placed = [(at, values[start]) for at, start in enumerate(starts) if start in values]
        self.givens = {
            value.node.start: Given(at, value.sentence.index, _number(value), value.quantity)
            for at, value in placed[:MAX_GIVENS]
        }


def _words(passage: Passage, givens: dict[int, Value]) -> dict[int, str]:
    """Each word by its offset. A given's word names its kind, so that the network learns no numbers."""
    sentences = set(passage.statement[-MAX_TOKENS:])
    words = {one.start + match.start(): match[0] for one in sentences for match in _TOKEN.finditer(one.lower)}
    for start, given in givens.items():
        if passage.sentence_at(start) in sentences:
            words[start] = _kind(given, passage)
    return words


def _number(given: Value) -> float:
    """`20 percent` is 0.2, as `20%` is."""
    return float(given.number or 0) / (100 if given.node.unit.startswith("percent") else 1)


def _kind(given: Value, passage: Passage) -> str:
    node, number = given.node, given.number or 0
    written = passage.source(node).lower()
    if written in ("half", "twice", "double", "triple", "thrice", "dozen", "pair"):
        return written
    if node.op == "%" or node.unit.startswith("percent"):
        return "<percent>"
    if node.unit.startswith("$"):
        return "<money>"
    return "<one>" if number == 1 else "<fraction>" if 0 < number < 1 else "<number>"
