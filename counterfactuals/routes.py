"""The numbers of a problem, and routes of true arithmetic over them: drawn at random, or found by search."""

import operator
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import permutations, takewhile
from random import Random
from typing import NamedTuple

from counterfactuals.markup import NUMERAL
from rafs.maths import show
from rafs.maths.words import FUNCTION_WORDS, LEADING_WORDS, OPERATOR_WORDS, spelled_numbers

OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
USAGE = {"+": 3, "-": 2, "*": 3, "/": 3}
"""Weights for drawing an operation. Division weighs as much as the rest because it is seldom tidy."""
LARGEST = 10**6
"""Results above this are rare in word problems, and would give a built trace away."""
_NUMBER = re.compile(
    r"\\[dt]?frac(?:\{(\d+)\}|(\d))(?:\{([1-9]\d*)\}|([1-9]))|(?<![\d.^_])(?<![\^_]\{)"
    rf"(?:(\d+)/([1-9]\d*)|(?P<numeral>{NUMERAL})(?P<percent>\\?%| percent)?)"
)


class Term(NamedTuple):
    """A number as written, or an operation on two terms."""

    number: Fraction
    text: str
    unit: str = ""
    """What it counts, in the problem's word. `$` for money."""
    place: int = -1
    """Its offset in the problem, if it is a given."""
    op: str = ""
    args: tuple["Term", ...] = ()

    def walk(self) -> Iterator["Term"]:
        """Every term of the route, in the order of working."""
        for arg in self.args:
            yield from arg.walk()
        yield self

    def when(self, old: Fraction, new: Fraction) -> Fraction | None:
        """The result if the given `old` were `new`, or `None` if that divides by zero."""
        if not self.args:
            return new if self.number == old else self.number
        left, right = (arg.when(old, new) for arg in self.args)
        if left is None or right is None or (self.op == "/" and not right):
            return None
        return OPERATIONS[self.op](left, right)


def constant(number: int | Fraction, unit: str = "") -> Term:
    """A number that is not taken from the problem."""
    return Term(Fraction(number), show(number), unit)


def combine(op: str, left: Term, right: Term) -> Term:
    """One operation. Its result counts money if an operand does, and else what the left one counts."""
    number = OPERATIONS[op](left.number, right.number)
    unit = "$" if right.unit == "$" and op != "/" else left.unit or right.unit
    return Term(number, show(number), unit, op=op, args=(left, right))


@lru_cache(maxsize=64)
def numbers_in(text: str) -> tuple[Term, ...]:
    """The positive numbers of a text in order, with fractions, percentages and those spelled out.

    >>> [(term.text, term.unit) for term in numbers_in("Six pens cost $4.50, less 20%.")]
    [('6', 'pens'), ('4.50', '$'), ('20%', '')]
    """
    text = re.sub(r"\[asy\].*?\[/asy\]", lambda figure: " " * len(figure[0]), text, flags=re.DOTALL)
    # "One" is seldom a quantity: "in one week", "one of them".
    found = [(Fraction(n), show(n), start, end) for n, start, end in spelled_numbers(text.lower()) if n != 1]
    for match in _NUMBER.finditer(text):
        written = match["numeral"] or "/".join(filter(None, match.groups()))
        number = Fraction(written.replace(",", "")) / (100 if match["percent"] else 1)
        found.append((number, written + "%" * bool(match["percent"]), *match.span()))
    terms = [Term(n, written, _unit(text, start, end), start) for n, written, start, end in found if n > 0]
    return tuple(sorted(terms, key=lambda term: term.place))


def is_content_word(word: str) -> bool:
    """Whether a lower-case word may name a thing."""
    return len(word) > 2 and not any(word in s for s in (FUNCTION_WORDS, LEADING_WORDS, OPERATOR_WORDS))


def is_tidy(term: Term) -> bool:
    """Whether a writer would carry on with this result: positive, new, and no odder than its operands."""
    left, right = (arg.number for arg in term.args)
    whole = left.denominator == right.denominator == 1
    parts = 1 if whole else max(100, left.denominator * right.denominator) if "/" in term.text else 100
    return (
        0 < term.number < LARGEST
        and parts % term.number.denominator == 0
        and term.number not in (left, right)
    )


def join(left: Term, right: Term, rng: Random, *, tidy: bool = True) -> Term:
    """A random operation on two terms, in either order."""
    for op in rng.choices(list(USAGE), list(USAGE.values()), k=6):
        for a, b in ((left, right), (right, left)):
            if op != "/" or b.number:
                term = combine(op, a, b)
                if is_tidy(term) or (not tidy and "/" not in term.text):
                    return term
    return combine("+", left, right)


def random_route(leaves: Sequence[Term], rng: Random, *, chain: bool, tidy: bool = True) -> Term:
    """Join all the leaves: each to the running result in a chain, or else neighbours at random in a tree."""
    terms = list(leaves)
    while len(terms) > 1:
        at = 0 if chain else rng.randrange(len(terms) - 1)
        terms[at : at + 2] = [join(terms[at], terms[at + 1], rng, tidy=tidy)]
    return terms[0]


def bridged(start: Term, target: Fraction, rng: Random) -> Term:
    """One more operation, with whatever constant takes `start` to `target`."""
    ways = [("+", target - start.number), ("-", start.number - target)]
    if start.number and target:
        ratios = [("*", target / start.number), ("/", start.number / target)]
        ways += [(op, ratio) for op, ratio in ratios if 20 % ratio.denominator == 0 and ratio != 1]
    op, number = rng.choice([way for way in ways if way[1] >= 0])
    return combine(op, start, constant(number))


def routes_to(target: Fraction, givens: Sequence[Term], rng: Random) -> Iterator[Term]:
    """Tidy routes of up to four givens that reach the target, in random order. A given may be used twice."""
    pairs = [
        combine(op, a, b)
        for a, b in permutations(givens, 2)
        for op in OPERATIONS
        if op in "-/" or a.place < b.place
    ]
    parts = [*givens, *filter(is_tidy, pairs)]
    rng.shuffle(parts)
    by_number = {part.number: part for part in parts}
    for left in parts if target > 0 else ():
        needs = {"+": target - left.number, "-": left.number - target}
        needs |= {"*": target / left.number, "/": left.number / target}
        for op, number in needs.items():
            if (right := by_number.get(number)) and is_tidy(route := combine(op, left, right)):
                yield route


def _unit(text: str, start: int, end: int) -> str:
    if text[:start].endswith("$") and (text[:start].endswith("\\$") or not re.search(r"\\|\S\$(?!\d)", text)):
        return "$"
    following = re.match(r"\$?(?: (?:more|of|the)\b)*((?:[ -][a-z]+){0,2})", text[end:])
    words = list(takewhile(is_content_word, re.findall("[a-z]+", following[1])))
    return next((word for word in words if word.endswith("s")), words[0] if words else "")
