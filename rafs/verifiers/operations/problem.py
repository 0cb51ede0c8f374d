"""A problem as the operation network reads it: tokens, with each given in one token of its own."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rafs.derivation import Passage, Value
from rafs.derivation.quantities import Quantity, stem, topic

MAX_TOKENS = 160
"""Only the last tokens of a longer problem are read. Fewer than 1% of GSM8K's problems are longer."""
MAX_GIVENS = 16
"""The network, and features that compare a claim with each given, look at no more than these."""
_TOKEN = re.compile(r"[a-z]+|[,.?$%=]")


class TokenFeatures(NamedTuple):
    """What the network is told of a token beside its word."""

    in_question: bool
    asked_about: bool
    recurs: bool
    capitalised: bool
    position: float


class Token(NamedTuple):
    word: str
    start: int
    sentence: int
    entity: int
    """Equal for the tokens of one topic word, such as a name, and otherwise the token's own."""
    features: TokenFeatures


class Given(NamedTuple):
    """A number of the problem."""

    token: int
    sentence: int
    number: float
    quantity: Quantity


class TokenizedProblem:
    """The tokens and the givens of a problem.

    Attributes:
        givens: By the offset at which each starts, in order.
        question: The topic of the question.
    """

    def __init__(self, passage: Passage, givens: Sequence[Value]) -> None:
        self.text = passage.text
        sentences = passage.statement[-MAX_TOKENS:]
        question = passage.question
        self.question = topic(question.words if question else ())
        values = {given.node.start: given for given in givens}
        words = list(_words(passage, values))[-MAX_TOKENS:] or [("?", 0)]
        counts = Counter(stem(word) for word, _ in words)
        starts = [sentence.start for sentence in sentences]
        entities: dict[str | int, int] = {}
        self.tokens = [
            Token(
                word,
                start,
                bisect_right(starts, start),
                entities.setdefault((word.isalpha() and stem(word)) or at, at),
                TokenFeatures(
                    in_question=question is not None and question.start <= start < question.end,
                    asked_about=stem(word) in self.question,
                    recurs=word.isalpha() and bool(stem(word)) and counts[stem(word)] > 1,
                    capitalised=self.text[start : start + 1].isupper(),
                    position=at / len(words),
                ),
            )
            for at, (word, start) in enumerate(words)
        ]
        placed = [(at, values[start]) for at, (_, start) in enumerate(words) if start in values]
        self.givens = {
            value.node.start: Given(at, value.sentence.index, _number(value), value.quantity)
            for at, value in placed[:MAX_GIVENS]
        }


def _words(passage: Passage, givens: dict[int, Value]) -> Iterator[tuple[str, int]]:
    """Each word with its offset. A given's word names its kind, so that the network learns no numbers."""
    for sentence in passage.statement[-MAX_TOKENS:]:
        found = {sentence.start + match.start(): match[0] for match in _TOKEN.finditer(sentence.lower)}
        for start in range(sentence.start, sentence.end):
            if start in givens:
                yield _kind(givens[start], passage), start
            elif start in found:
                yield found[start], start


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
