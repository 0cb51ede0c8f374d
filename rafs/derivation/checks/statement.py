"""What a short problem asks, where all its maths was read and its few words leave no other condition."""

import re
from functools import cached_property

from rafs.derivation.passage import Passage
from rafs.maths import Node
from rafs.maths.words import word_set

MAX_PROBLEM = 400
"""Characters. A longer problem asks more than its formulas do."""
_ASKS_FOR_VALUE = word_set(
    "what is the value of evaluate compute calculate simplify expand factor find determine express your"
    " answer as an common fraction in simplest form simplified radical lowest terms following expression"
    " product sum completely fully and without calculator using if when given that let write exact"
    " numerical equal to"
)
_ASKS_FOR_ROOT = _ASKS_FOR_VALUE | word_set(
    "solve for satisfies satisfy satisfying equation equations system such real number numbers solution true"
    " makes positive suppose be integer which"
)
_LEAST = word_set("minimum smallest least minimize")
_GREATEST = word_set("maximum largest greatest maximize")
_ASKS_FOR_EXTREME = (
    (_ASKS_FOR_ROOT - word_set("integer solution solve product sum"))
    | _LEAST
    | _GREATEST
    | word_set("possible over all nonnegative nonzero are with where so reals")
)
_MOVES_A_CURVE = re.compile(r"\b(?:translat|shift|reflect|rotat|transform|stretch|dilat|mov(?:ed|ing))")
_PROSE = re.compile(r"(?<![\\a-z])[a-z]{2,}")
_UNREAD = re.compile(r"[=<>|!]|\\[a-z]")
_DELIMITERS = re.compile(r"\\(?:displaystyle|left|right|q?quad|(?:begin|end)\{align\*?\})")


class Statement:
    """A problem's formulas, and what is asked of them. Each property is worked out on first use."""

    def __init__(self, problem: Passage) -> None:
        self.problem = problem
        self.is_short = len(problem.text) <= MAX_PROBLEM
        self.chains = [chain for sentence in problem.sentences for chain in sentence.chains]

    @cached_property
    def letters(self) -> frozenset[str]:
        """The unknowns that stand alone somewhere in it."""
        return frozenset(side.name for chain in self.chains for side in chain.sides if side.op == "variable")

    @cached_property
    def moves_a_curve(self) -> bool:
        """Whether `y = ...` may be the equation of one curve, and then of another."""
        return any(map(_MOVES_A_CURVE.match, self.problem.words))

    def says_only(self, words: frozenset[str]) -> bool:
        """Whether it has no other words than these, and no maths outside its chains."""
        text = self.problem.text
        others = (word[0] for word in _PROSE.finditer(text.lower()) if word[0] not in words)
        if not (self.is_short and all(map(self._is_product, others))):
            return False
        edges = [0, *(edge for chain in self.chains for edge in (chain.start, chain.end)), len(text)]
        rest = " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        return not _UNREAD.search(_DELIMITERS.sub(" ", rest))

    def _is_product(self, word: str) -> bool:
        """Whether the word is a product of its unknowns, such as `xy`."""
        return any(side.variables.issuperset(word) for chain in self.chains for side in chain.sides)

    @cached_property
    def asks_for_root(self) -> bool:
        """Whether it asks no more than for a value that its equations fix."""
        return self.says_only(_ASKS_FOR_ROOT)

    @cached_property
    def asked(self) -> Node | None:
        """The one expression that it asks for the value of."""
        return self._only_expression(letters=True) if self.says_only(_ASKS_FOR_VALUE) else None

    @cached_property
    def direction(self) -> int:
        """1 if it asks for a greatest value over real numbers, -1 for a least value, and else 0."""
        if not self.says_only(_ASKS_FOR_EXTREME):
            return 0
        return _LEAST.isdisjoint(self.problem.words) - _GREATEST.isdisjoint(self.problem.words)

    @cached_property
    def objective(self) -> Node | None:
        """The expression whose greatest or least value it asks for."""
        return self._only_expression(letters=False) if self.direction else None

    def _only_expression(self, *, letters: bool) -> Node | None:
        lone = [
            chain
            for chain in self.chains
            if not chain.relations and (letters or chain.sides[0].op != "variable")
        ]
        if len(lone) != 1 or not lone[0].whole_end or lone[0].modulus:
            return None
        target = lone[0].sides[0]
        return target if target.args and not target.ambiguous else None
