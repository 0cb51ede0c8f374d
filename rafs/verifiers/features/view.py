"""What several kinds of evidence need to know about a derivation, worked out once."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import lru_cache

from rafs.derivation import WORKED, Derivation, Use, Value
from rafs.maths.words import FUNCTION_WORDS, UNITS, singular, word_set

Features = dict[str, float]
"""Evidence by name. What is left out is zero."""

MAX_GIVENS = 16
"""Evidence that compares a sentence with each given looks at no more than these."""
_EMPTY_WORDS = FUNCTION_WORDS | word_set(
    "text frac times cdot left right boxed first second next now finally calculate find determine need"
    " number amount therefore thus since let us out step means answer final"
)


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """The word's crude stem, or nothing if it says little of what a sentence is about."""
    return "" if word in _EMPTY_WORDS or len(word) < 2 else singular(word)


def topic(words: Iterable[str]) -> frozenset[str]:
    """What the words are about."""
    return frozenset(filter(None, map(stem, words)))


@lru_cache(maxsize=1 << 12)
def noun(unit: str) -> str:
    """What a number counts: `box` for `boxes of pens`, `dollar` for `$`."""
    first = unit.replace("/", " ").split()[:1]
    word = singular(first[0]) if first else ""
    return UNITS[word][1] if word in UNITS else stem(word) if word.isalpha() else ""


class View:
    """A derivation, indexed by sentence."""

    def __init__(self, derivation: Derivation) -> None:
        self.derivation = derivation
        self.sentences = derivation.passage.sentences
        self.finished = derivation.conclusion is not None
        self.topics = [topic(sentence.words) for sentence in self.sentences]
        self.problem_topics = [topic(sentence.words) for sentence in derivation.problem.sentences]
        self.problem_topic: frozenset[str] = frozenset().union(*self.problem_topics)
        self.givens = [v for v in derivation.values if v.origin == "given" and v.number is not None]
        self.own = [value for value in derivation.values if value.origin != "given"]
        self.answer_ancestors = derivation.answer_ancestors if self.finished else set(derivation.values)
        self.work = [value for value in self.own if value.origin in WORKED and value in self.answer_ancestors]

        self.values: list[list[Value]] = [[] for _ in self.sentences]
        self.mentions: list[list[Use]] = [[] for _ in self.sentences]
        self.users: dict[Value, list[Value]] = defaultdict(list)
        for value in self.own:
            self.values[value.sentence.index].append(value)
            if value in self.answer_ancestors:
                for source in dict.fromkeys(use.source for use in value.uses):
                    self.users[source].append(value)
        for mention in derivation.mentions:
            self.mentions[mention.sentence.index].append(mention)

        self.reached: set[Hashable] = {
            value.claim for value in self.answer_ancestors if value.number is not None
        }
        self.unused = [given for given in self.givens if given.claim not in self.reached][:MAX_GIVENS]

    def topic_of(self, value: Value) -> frozenset[str]:
        """What the sentence that introduces a value is about."""
        return (self.problem_topics if value.origin == "given" else self.topics)[value.sentence.index]
