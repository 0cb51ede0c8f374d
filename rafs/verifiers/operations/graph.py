"""A trace's arithmetic as a graph of binary operations on the problem's givens, free of all notation."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec import Struct

from rafs.derivation import Use, Value
from rafs.derivation.resolver import real
from rafs.maths import Node
from rafs.maths.words import UNITS
from rafs.verifiers.operations.problem import Given, TokenizedProblem

OPERATIONS = ("a+b", "a*b", "a-b", "b-a", "a/b", "b/a")
"""`a` is the operand whose last given comes earlier in the problem."""
CONSTANTS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 30, 52, 60, 100, 180, 360, 365, 1000)
"""Numbers that solutions bring in from common knowledge."""
SHARED_LEAVES = (*map(str, CONSTANTS), "unknown", "fact")
"""The leaves that every problem has. One stands for all unknown numbers, and one for all rarer facts."""
MAX_OPERATIONS = 48
MAX_DEPTH = 24
"""Past these limits a result is an unknown, which bounds the network's work on a long trace."""
_UNKNOWN, _FACT = map(SHARED_LEAVES.index, ("unknown", "fact"))
_SYMBOLS = {"+": (0, 0), "*": (1, 1), "-": (2, 3), "/": (4, 5)}


class Term(Struct, eq=False):
    """A given, a constant, a fact, an unknown, or an operation on two terms."""

    number: float
    leaf: int = -1
    """For a leaf, its index among the givens, then `SHARED_LEAVES`."""
    pair: "tuple[Term, Term] | None" = None
    operation: int = -1
    depth: int = 0
    givens: int = 0
    """A bit for each given that it rests on."""
    last: Given | None = None
    """The one of them that comes last in the problem."""
    counts: str = ""
    is_sum: bool = True
    """It is made of leaves by adding and subtracting alone."""


class PairFeatures(NamedTuple):
    """How two operands stand to each other."""

    same_term: bool
    share_givens: bool
    cover_all_givens: bool
    givens_covered: float
    adjacent: bool
    a_larger: bool
    b_larger: bool
    a_divisible: bool
    b_divisible: bool
    a_below_one: bool
    b_below_one: bool
    tidy_product: bool
    size_gap: float
    same_noun: bool
    other_noun: bool
    unconverted: bool
    same_sentence: bool = False
    next_sentence: bool = False
    a_per_b: bool = False
    b_per_a: bool = False
    same_owner: bool = False
    same_complement: bool = False
    b_refers_to_a: bool = False
    a_refers_to_b: bool = False
    shared_words: float = 0
    best_match: bool = False
    better_match_elsewhere: bool = False


def results(a: float, b: float) -> tuple[float, ...]:
    """What each of `OPERATIONS` gives."""
    return a + b, a * b, a - b, b - a, a / b if b else math.inf, b / a if a else math.inf


class OperationGraph:
    """The terms of one problem. Equal operations on equal operands are one term."""

    def __init__(self, problem: TokenizedProblem) -> None:
        self.problem = problem
        self.givens = {
            start: Term(given.number, at, givens=1 << at, last=given, counts=given.quantity.counts)
            for at, (start, given) in enumerate(problem.givens.items())
        }
        self.constants: dict[float, Term] = {
            number: Term(number, len(self.givens) + at) for at, number in enumerate(CONSTANTS)
        }
        self.facts: dict[float, Term] = {}
        """Common knowledge that is too rare to be learned number by number, such as the feet in a mile."""
        self.operations: dict[tuple[tuple[Term, Term], int], Term] = {}
        self._unknowns: dict[float, Term] = {}
        self._limit = 0
        self._rounded: Term | None = None
        self._written: set[tuple[int, object]] = set()

    @property
    def pairs(self) -> list[tuple[Term, Term]]:
        """The distinct pairs of operands, in the order of their first operations."""
        return [*dict.fromkeys(pair for pair, _ in self.operations)]

    def add(self, values: Sequence[Value], rounded: Value | None = None) -> dict[Value, list[Term]]:
        """Add a trace's values, in order, and return the operations of each, with its result last."""
        self._limit = len(self.operations) + MAX_OPERATIONS
        self._written = {
            (use.source.index, use.node.value) for value in values for use in value.uses if use.via
        }
        terms: dict[Value, Term] = {}
        made: dict[Value, list[Term]] = {}
        for value in values:
            if value.formula is not None:
                made[value] = []
                operands = {use.node: self._operand(use, terms, made[value]) for use in value.uses}
                terms[value] = self._read(value.formula, operands, made[value])
        self._rounded = terms.get(rounded) if rounded else None
        return made

    def apply(self, pair: tuple[Term, Term], operation: int) -> Term:
        """The term for an operation on a pair that is in `order`."""
        if (pair, operation) not in self.operations:
            a, b = pair
            self.operations[pair, operation] = Term(
                results(a.number, b.number)[operation],
                pair=pair,
                operation=operation,
                depth=1 + max(a.depth, b.depth),
                givens=a.givens | b.givens,
                last=b.last or a.last,
                counts=_counts(a, b, operation),
                is_sum=a.is_sum and b.is_sum and OPERATIONS[operation][1] in "+-",
            )
        return self.operations[pair, operation]

    @staticmethod
    def order(first: Term, second: Term) -> tuple[Term, Term]:
        """Two operands in an order that does not depend on how they were written. A constant comes last."""
        keys = [(term.givens or math.inf, term.depth, term.number) for term in (first, second)]
        return (first, second) if keys[0] <= keys[1] else (second, first)

    def leaf(self, value: Value) -> Term:
        """The leaf for a value that no formula gives."""
        if value.origin == "given" and value.node.start in self.givens:
            return self.givens[value.node.start]
        number = float(value.number or 0)
        if value.origin == "known" and number and number not in self.constants:
            return self.facts.setdefault(number, Term(number, len(self.givens) + _FACT))
        return self._number(number, is_constant=value.origin in ("known", "nowhere"))

    def describe(self, a: Term, b: Term) -> PairFeatures:
        """The features of a pair that is in `order`."""
        covered = (a.givens | b.givens).bit_count() / max(len(self.givens), 1)
        measures = [UNITS[term.counts][0] for term in (a, b) if term.counts in UNITS]
        _, product, _, _, quotient, inverse = results(a.number, b.number)
        rounded = self._rounded.number if self._rounded else None
        features = (
            a is b,
            bool(a.givens & b.givens),
            covered == 1,
            covered,
            bool(a.givens << 1 & b.givens),
            a.number > b.number,
            b.number > a.number,
            _is_whole(quotient) or quotient == rounded,
            _is_whole(inverse) or inverse == rounded,
            0 < a.number < 1,
            0 < b.number < 1,
            _is_whole(product),
            min(3, abs(math.log10(abs(quotient) + 1e-3))),  # In this order, a NaN gives 3.
            bool(a.counts) and a.counts == b.counts,
            bool(a.counts and b.counts) and a.counts != b.counts,
            len(measures) == 2 and measures[0] == measures[1] and a.counts != b.counts,
        )
        if a.last is None or b.last is None or a.last is b.last:
            return PairFeatures(*features)
        first, second = a.last.quantity, b.last.quantity
        about = second.about
        shared = len(first.about & about)
        rivals = (
            len(given.quantity.about & about)
            for at, given in enumerate(self.problem.givens.values())
            if not (a.givens | b.givens) >> at & 1 and given.quantity.counts == first.counts
        )
        best_rival = max(rivals, default=0)
        return PairFeatures(
            *features,
            same_sentence=a.last.sentence == b.last.sentence,
            next_sentence=a.last.sentence + 1 == b.last.sentence,
            a_per_b=bool(first.per) and first.per == b.counts,
            b_per_a=bool(second.per) and second.per == a.counts,
            same_owner=bool(first.owner & second.owner),
            same_complement=bool(first.complement & second.complement),
            b_refers_to_a=bool(first.owner & second.complement),
            a_refers_to_b=bool(first.complement & second.owner),
            shared_words=min(shared, 4) / 2,
            best_match=shared > best_rival,
            better_match_elsewhere=best_rival > shared,
        )

    def _number(self, number: float, *, is_constant: bool) -> Term:
        if is_constant and number in self.constants:
            return self.constants[number]
        return self._unknowns.setdefault(number, Term(number, len(self.givens) + _UNKNOWN))

    def _operand(self, use: Use, terms: dict[Value, Term], made: list[Term]) -> tuple[Term, bool]:
        """The term that a written number stands for, and whether it is written as that term's reciprocal."""
        term = terms.get(use.source) or self.leaf(use.source)
        if use.via is None or (stated := real(use.node)) is None or not term.number:
            return term, False
        written = float(stated)
        for scale in (1, 100):  # 0.8 and 80 both come from 20%.
            for share in (term.number, term.number / 100):
                for symbol, number in (("-", 1 - share), ("+", 1 + share)):
                    if math.isclose(written, scale * number) and not math.isclose(number, share):
                        return self._combine(symbol, self.constants[1], term, made), False
        if math.isclose(written * term.number, 1):
            return term, written != 1
        fraction = use.source.number
        if use.source.origin != "given" or not isinstance(fraction, Fraction) or fraction.numerator == 1:
            return term, False
        # In `x * 2 / 3`, the 2 stands for the whole of a given two thirds, and the 3 adds nothing.
        if written not in (fraction.numerator, fraction.denominator):
            return term, False
        if not {(use.source.index, part) for part in fraction.as_integer_ratio()} <= self._written:
            return self._number(written, is_constant=True), False
        return self.constants[1] if written == fraction.denominator else term, False

    def _read(self, formula: Node, operands: dict[Node, tuple[Term, bool]], made: list[Term]) -> Term:
        """The term of a formula, built from its leaves up."""
        nodes, stack = [], [formula]
        while stack:
            nodes.append(node := stack.pop())
            if node not in operands and not node.literal:
                stack += node.args
        read = dict(operands)
        for node in reversed(nodes):
            if node in read:
                continue
            if node.op not in _SYMBOLS or node.literal:
                number = float(real(node) or 0)
                read[node] = self._number(number, is_constant=node.literal), False
                continue
            (first, first_flipped), (second, second_flipped) = (read[arg] for arg in node.args)
            symbol = node.op
            if first_flipped and symbol == "*":
                first, second, second_flipped = second, first, True
            if second_flipped and symbol in "*/":  # Dividing by 2 is taking the problem's half.
                symbol = "*" if symbol == "/" else "/"
            read[node] = self._combine(symbol, first, second, made), False
        return read[formula][0]

    def _combine(self, symbol: str, first: Term, second: Term, made: list[Term]) -> Term:
        """An operation, unless it only changes notation, as multiplying by 1 or a percentage by 100 does."""
        one, hundred = self.constants[1], self.constants[100]
        if symbol in "*/" and second in (one, hundred):
            return first
        if symbol == "*" and first in (one, hundred):
            return second
        if symbol in "+-" and first is hundred:
            first = one
        pair = self.order(first, second)
        operation = _SYMBOLS[symbol][pair[0] is not first]
        is_new = (pair, operation) not in self.operations
        if is_new and (len(self.operations) >= self._limit or max(first.depth, second.depth) >= MAX_DEPTH):
            return self._number(results(pair[0].number, pair[1].number)[operation], is_constant=False)
        made.append(term := self.apply(pair, operation))
        return term


def _is_whole(number: float) -> bool:
    return abs(math.remainder(number, 1)) < 1e-6 if math.isfinite(number) else False


def _counts(a: Term, b: Term, operation: int) -> str:
    """What a result counts: a sum what its parts do, and a product what its price or its rate does."""
    if OPERATIONS[operation][1] in "+-":
        return a.counts or b.counts
    if OPERATIONS[operation][1] == "/":
        top, bottom = (a, b) if OPERATIONS[operation] == "a/b" else (b, a)
        return (
            (bottom.last.quantity.per if bottom.last else "") if top.counts == bottom.counts else top.counts
        )
    named = [term for term in (b, a) if term.counts not in ("", "percent")]
    rates = [term for term in named if term.counts == "dollar" or (term.last and term.last.quantity.per)]
    return next((term.counts for term in (*rates, *named)), "")
