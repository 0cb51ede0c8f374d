"""The type of a number: what it counts, what it is a rate of, and whom or what it belongs to."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from rafs.derivation.passage import Sentence
from rafs.maths import Node
from rafs.maths.words import FUNCTION_WORDS, NUMBER_WORDS, UNITS, lower_words, singular, word_set

CLAUSE_CHARACTERS = 100
"""How far from a number its clause is followed, which bounds the work in a sentence with no end."""

_GENERIC_WORDS = (
    FUNCTION_WORDS
    | NUMBER_WORDS
    | word_set(
        "text mathrm textbf frac dfrac times cdot div left right quad boxed begin end align aligned next now"
        " finally calculate compute find determine need number amount therefore thus hence since let us out"
        " step steps means answer final solve solution problem question help work get gives given know all"
        " any up into me my your here also just like some when where about"
    )
)
_CLAUSE_BREAK = re.compile(r"[,;:=] |\b(?:and|but|while|whereas|if|then|so|when)\b")
_PER = re.compile(r"(?:/ ?|\b(?:per|each|every|an?) )([a-z]+)")
_DEFINITE = re.compile(r"\b(?:the|these|those|all) $")
_EACH = re.compile(r"\b(?:each|every|per) ([a-z]+)")


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """A word's crude stem, or `""` for a word that could be in the solution of any problem."""
    return "" if word in _GENERIC_WORDS or len(word) < 2 else singular(word)


def topic(words: Iterable[str]) -> frozenset[str]:
    """The stems of the words that say what a text is about."""
    return frozenset(filter(None, map(stem, frozenset(words) - _GENERIC_WORDS)))


@lru_cache(maxsize=1 << 12)
def noun(unit: str) -> str:
    """What a number counts, from the words after it: `box` for `boxes of pens`, `dollar` for `$`."""
    first = unit.replace("/", " ").split()[:1]
    word = singular(first[0]) if first else ""
    return UNITS[word][1] if word in UNITS and word != "in" else stem(word) if word.isalpha() else ""


class Quantity(Struct, frozen=True):
    """What a number stands for.

    In "Mia buys pens at $3 per box", the 3 counts dollars, per box, and its owner is Mia, buy and pen.
    """

    counts: str
    per: str
    owner: frozenset[str]
    """The topic of its clause before the number."""
    complement: frozenset[str]
    """The topic of its clause after the number, such as the Ann of "3 more than Ann"."""
    about: frozenset[str]
    """The topic of its whole clause."""
    is_definite: bool
    """It is spoken of as known already, as in "all 3 buckets"."""


def read_quantity(node: Node, sentence: Sentence) -> Quantity:
    """Read the type of a stated number from the clause around it."""
    start, end = max(node.start - sentence.start, 0), max(node.end - sentence.start, 0)
    before = _CLAUSE_BREAK.split(sentence.lower[max(start - CLAUSE_CHARACTERS, 0) : start])[-1]
    after = _CLAUSE_BREAK.split(sentence.lower[end : end + CLAUSE_CHARACTERS], maxsplit=1)[0]
    rate = _PER.search(after) or _EACH.search(before)
    owner, complement = topic(lower_words(before)), topic(lower_words(after))
    counts = "percent" if node.op == "%" else noun(node.unit)
    per, is_definite = noun(rate[1]) if rate else "", bool(_DEFINITE.search(before[-8:]))
    return Quantity(counts, per, owner, complement, owner | complement, is_definite)
