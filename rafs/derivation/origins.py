"""Finds where a number came from: an earlier value, another form of one, common knowledge, or nowhere."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from rafs.derivation.values import Value, key, size
from rafs.maths import Node, Real
from rafs.maths.words import word_set

Form = Callable[[Real], Real]

RECENT = 10
"""How many of the latest values a number with no working may be inferred from."""
ALWAYS_KNOWN = frozenset([0, 1, 2, 100])
_KNOWN_WITH = {
    60: "minute minutes hour hours second seconds mph degrees equilateral",
    3600: "seconds",
    24: "day days hour hours",
    7: "week weeks weekly",
    14: "weeks fortnight",
    5: "weekday weekdays friday nickel nickels pentagon",
    52: "weeks deck cards",
    30: "month months degrees",
    31: "month months",
    365: "year years",
    12: "month months monthly year years annual dozen dozens inches foot feet clock",
    4: "month weeks quarter quarters quarterly quarts legs wheels square quadratic discriminant sphere",
    3: "yard yards triangle cube cubed cone pyramid sphere",
    6: "die dice cube hexagon",
    8: "cups ounces octagon",
    16: "ounces",
    10: "dime dimes decade digit digits decimal",
    25: "quarters",
    1000: "grams kilograms kg kilometers km liters ml thousand",
    2000: "ton tons",
    5280: "feet",
    90: "angle angles degrees circ",
    180: "angle angles degrees circ",
    360: "angle angles degrees circ",
}
_KNOWN = {number: word_set(words) for number, words in _KNOWN_WITH.items()}


def is_common_knowledge(number: Real, *vocabularies: frozenset[str]) -> bool:
    """Whether a reader would supply this number unasked, given the words around it."""
    cues = _KNOWN.get(number) if isinstance(number, int) else None
    return number in ALWAYS_KNOWN or (cues is not None and any(cues & words for words in vocabularies))


def _forms(value: Value) -> Iterator[Form]:
    """The other ways in which a value gets written."""
    number = value.number
    assert number is not None
    if number < 0:
        yield size
    if isinstance(number, int):
        if value.node.unit.startswith(("percent", "cent")):
            yield from (
                lambda x: x / Fraction(100),
                lambda x: 1 + x / Fraction(100),
                lambda x: 1 - x / Fraction(100),
            )
        return
    if value.origin != "given":
        yield from (
            lambda x: round(x, 2),
            lambda x: round(x, 1),
            lambda x: round(x, 3),
            lambda x: round(x, 4),
        )
        yield from (round, math.floor, math.ceil)
    if value.node.op == "%" or 0 < number < 1:
        yield from (lambda x: x * 100, lambda x: 1 - x, lambda x: 1 + x)
    if value.node.op == "%":
        yield from (lambda x: 100 - x * 100, lambda x: 100 + x * 100)
    elif value.origin == "given" and isinstance(number, Fraction) and not value.node.places:
        top, bottom = number.numerator, number.denominator
        yield lambda x: top / x if x else 0
        if top > 1:
            yield lambda x: x * bottom


class Origins:
    """The values so far, by number."""

    def __init__(self) -> None:
        self.exact: dict[Real, list[Value]] = {}
        self.forms: dict[Real, tuple[Value, Form]] = {}
        self.parts: dict[Real, tuple[Value, Node]] = {}
        """Intermediate results and coefficients, with the value whose working holds them."""
        self.used: set[Value] = set()
        self.recent: list[Value] = []

    def copy(self) -> "Origins":
        """An index of the same values that can grow without changing this one."""
        other = Origins()
        other.exact = {number: values.copy() for number, values in self.exact.items()}
        other.forms, other.parts = self.forms.copy(), self.parts.copy()
        other.used, other.recent = self.used.copy(), self.recent.copy()
        return other

    def add(self, value: Value) -> None:
        assert value.number is not None
        self.exact.setdefault(key(value.number), []).append(value)
        for form in _forms(value):
            self.forms[key(form(value.number))] = value, form
        if value.origin != "known":
            self.recent.append(value)

    def find(self, number: Real) -> Value | None:
        """The latest value with this number, preferring one that no formula has used yet."""
        values = self.exact.get(key(number))
        if not values:
            return None
        for value in reversed(values[-RECENT:]):
            if value not in self.used:
                return value
        return values[-1]

    def infer(self, number: Real) -> tuple[str, Value, Value] | None:
        """An operation on two recent values that gives this number."""
        recent = {key(value.number): value for value in self.recent[-RECENT:] if value.number}
        target = float(number)
        for a, first in reversed(recent.items()):
            if not a or not target:
                continue
            needs = ("+", target - a), ("-", a - target), ("*", target / a), ("/", a / target)
            for op, b in needs:
                second = recent.get(key(b))
                if second is not None and (second is not first or op == "*"):
                    return op, first, second
        return None
