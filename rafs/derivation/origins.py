"""Finds where a number came from: an earlier value, another form of one, common knowledge, or nowhere."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate
from operator import attrgetter

from rafs.derivation.passage import Sentence
from rafs.derivation.quantities import noun, topic
from rafs.derivation.values import CALCULATED, Use, Value, key, size
from rafs.maths import Node, Real
from rafs.maths.words import MULTIPLES, singular, word_set
from rafs.similarity import dice

Form = Callable[[Real], Real]
Candidate = tuple[Value, Form | None]
"""A value that a number may stand for, as it is or in another form."""

RECENT = 10
"""How many of the latest values a number with no working may be inferred from."""
MAX_CONTEXT_WORDS = 60
"""A longer sentence is about too much to tell which of two equal numbers it means."""
ALWAYS_KNOWN = frozenset([0, 1, 2, 100])
_KNOWN_WITH = {
    60: "minute hour second mph degrees equilateral",
    3600: "seconds",
    24: "day hour",
    7: "week weekly",
    14: "weeks fortnight",
    5: "weekday friday nickel pentagon",
    52: "weeks deck cards",
    30: "month april june september november degrees",
    31: "month january march july august october december",
    28: "february",
    365: "year",
    12: "month monthly year annual dozen inches foot feet clock",
    4: "month weeks quarter quarterly quart legs wheels square quadratic discriminant sphere",
    3: "yard teaspoons tricycles triangle cube cubed cone pyramid sphere",
    6: "die dice cube hexagon legs",
    8: "cups pints ounces octagon legs",
    16: "ounces cups tablespoons",
    128: "gallon",
    36: "yard",
    10: "dime decade millimeters mm digit decimal",
    25: "quarter",
    1000: "grams kilograms kg kilometers kilometres km liters litres ml thousand",
    2000: "ton",
    5280: "feet",
    1760: "yards",
    1440: "minutes",
    90: "angle degrees circ",
    180: "angle degrees circ",
    360: "angle degrees circ",
}
"""The words, in the singular or the plural, beside which a number goes without saying."""
_KNOWN = {
    number: frozenset(form for word in words.split() for form in (word, singular(word), f"{word}s"))
    for number, words in _KNOWN_WITH.items()
}
_CONVERSIONS = {factor: _KNOWN[factor] for factor in (60, 3600, 24, 7, 12, 16, 1000)} | {
    100: word_set("cents cm")
}
_COINS = {
    0.25: word_set("quarter quarters"),
    0.1: word_set("dime dimes"),
    0.05: word_set("nickel nickels"),
    0.01: word_set("penny pennies"),
}
_ROUNDINGS: tuple[Form, ...] = (
    *(partial(round, ndigits=places) for places in (2, 1, 3, 4)),
    round,
    math.floor,
    math.ceil,
)


def is_common_knowledge(number: Real, *vocabularies: frozenset[str]) -> bool:
    """Whether a reader would supply this number unasked, given the words around it."""
    cues = _KNOWN.get(number) if isinstance(number, int) else _COINS.get(float(number))
    return number in ALWAYS_KNOWN or (cues is not None and any(cues & words for words in vocabularies))


def is_incidental(value: Value) -> bool:
    """Whether a number is spelled out in passing, as in `the two boys`, which a solution seldom needs."""
    return value.node.op == "spelled" and not _is_multiplier(value)


def _is_multiplier(value: Value) -> bool:
    """Such as `twice`, `half`, `20%` or `3 times`."""
    node = value.node
    if node.op == "spelled":
        offset = value.sentence.start
        if value.sentence.lower[node.start - offset : node.end - offset] in MULTIPLES:
            return True
    is_share = value.origin == "given" and not node.places and 0 < (value.number or 0) < 1
    return is_share or node.unit.startswith("times")


def _restates(value: Value, other: Value) -> bool:
    """Whether a given repeats an earlier one's number and noun, as `the 20 pens` does `20 red pens`."""
    if value.origin != "given" or other.index >= value.index or value.number != other.number:
        return False
    return value.quantity.counts in {other.quantity.counts, *other.quantity.complement}


def _forms(value: Value) -> Iterator[Form]:
    """The other ways in which a value gets written."""
    number = value.number
    assert number is not None
    if number < 0:
        yield size
    if isinstance(number, int):
        if number > 1 and _is_multiplier(value):  # If Ann has 4 times Bo's, Bo has 1/4 of Ann's.
            yield lambda x: 1 / Fraction(x) if x else 0
        if value.node.unit.startswith(("percent", "cent")):
            yield from (
                lambda x: x / Fraction(100),
                lambda x: 1 + x / Fraction(100),
                lambda x: 1 - x / Fraction(100),
            )
        return
    if value.origin != "given":
        yield from _ROUNDINGS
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
        self._topics: dict[Sentence, frozenset[str]] = {}
        self.exact: dict[Real, list[Value]] = {}
        self.forms: dict[Real, list[tuple[Value, Form]]] = {}
        self.parts: dict[Real, tuple[Value, Node]] = {}
        """Intermediate results and coefficients, with the value whose working holds them."""
        self.used: set[Value] = set()
        self.inferred_from: set[Value] = set()
        self.recent: list[Value] = []

    def copy(self) -> "Origins":
        """An index of the same values that can grow without changing this one."""
        other = Origins()
        other.exact = {number: values.copy() for number, values in self.exact.items()}
        other.forms = {number: forms.copy() for number, forms in self.forms.items()}
        other.parts = self.parts.copy()
        other.used, other.recent = self.used.copy(), self.recent.copy()
        other.inferred_from = self.inferred_from.copy()
        return other

    def add(self, value: Value) -> None:
        assert value.number is not None
        self.exact.setdefault(key(value.number), []).append(value)
        for form in _forms(value):
            self.forms.setdefault(key(form(value.number)), []).append((value, form))
        if value.origin != "known" or value.number not in ALWAYS_KNOWN:
            self.recent.append(value)

    def has(self, node: Node) -> bool:
        """Whether the node only states a whole number that an earlier value has."""
        return node.literal and isinstance(node.value, int) and node.value in self.exact

    def has_unused_given(self, number: Real) -> bool:
        """Whether the problem gives this number in digits, and no calculation has taken it yet."""
        same = self.exact.get(number, ())[:RECENT]
        return any(one.origin == "given" and not is_incidental(one) and one not in self.used for one in same)

    def find(self, node: Node, sentence: Sentence, *, operator: str = "") -> Use | None:
        """The earlier value that a stated real number stands for, as it is or in another form.

        Args:
            node: The stated number.
            sentence: The sentence that states it.
            operator: `*` for a factor, `/` for a divisor, and otherwise `""`.
        """
        if node.value is None or isinstance(node.value, complex):
            return None
        number = key(node.value)
        same = self.exact.get(number, ())
        if len(same) == 1 and operator != "/":  # The usual case, with nothing to choose from.
            return Use(node, same[0], sentence)
        found: list[Candidate] = [(value, None) for value in same[-RECENT:]]
        # A divisor may be the problem's `half`, though a 2 is there too.
        if number in self.forms and (not found or operator == "/"):
            forms = self.forms[number][-RECENT:]
            if found or (operator and number in ALWAYS_KNOWN):  # The 2 of `x / 2` is no rounding of 2.4.
                forms = [form for form in forms if form[0].origin == "given"]
            found += forms
        if not found:
            return None
        value, via = found[0] if len(found) == 1 else self._best(found, node, sentence, operator)
        return Use(node, value, sentence, via)

    def _best(self, found: list[Candidate], node: Node, sentence: Sentence, operator: str) -> Candidate:
        """Which of several equal values fits best, or else the last. Each clue counts about the same."""
        if sentence not in self._topics:
            self._topics[sentence] = topic(sentence.words if len(sentence.words) <= MAX_CONTEXT_WORDS else ())
        context, written = self._topics[sentence], noun(node.unit)

        def rank(candidate: Candidate) -> tuple[float, int]:
            value, via = candidate
            if value.origin == "known" or (value.origin != "given" and value.sentence.announces_check):
                return -1, value.index
            quantity = value.quantity
            if quantity.is_definite and any(
                other not in self.used and _restates(value, other) for other, _ in found
            ):
                return -2, value.index
            fit = 0 if context.isdisjoint(quantity.about) else 2 * dice(context, quantity.about)
            if value not in self.used:  # A result is worked out in order to be used, but a given may be idle.
                fit += 2.5 if value.origin in CALCULATED else 1 if is_incidental(value) else 1.5
            if written and quantity.counts:
                fit += 1 if written == quantity.counts else -0.5
            if _is_multiplier(value):
                is_reciprocal = via is not None and (value.number or 0) * (node.value or 0) == 1
                fit += 1.5 if is_reciprocal else 1 if operator == "*" and not via else -1
            return fit, value.index

        return max(found, key=rank)

    def infer(self, number: Real) -> tuple[str, *tuple[Value, ...]] | None:
        """An operation on two recent values that gives this number, on unused ones if there is a choice.

        Failing that, it may be the total of all the latest values that are not yet used.
        """
        recent: dict[Real, Value] = {}
        for value in filter(attrgetter("number"), self.recent[-RECENT:]):
            same = recent.get(own := key(value.number or 0))
            if same is None or self._is_taken(same) or not self._is_taken(value):
                recent[own] = value
        target, found = float(number), []
        for a, first in reversed(recent.items()):
            if not a or not target:
                continue
            needs = ("+", target - a), ("-", a - target), ("*", target / a), ("/", a / target)
            for op, b in needs:
                second = recent.get(key(b))
                if second is not None and (second is not first or op == "*"):
                    found.append((op, first, second))
        best = max(found, key=lambda one: len(set(one[1:]) - self.used - self.inferred_from), default=None)
        inferred = best or self._total(target)
        self.inferred_from.update(inferred[1:] if inferred else ())
        return inferred

    def _is_taken(self, value: Value) -> bool:
        return value in self.used or value in self.inferred_from

    def _total(self, target: float) -> tuple[str, *tuple[Value, ...]] | None:
        unused = [one for one in self.recent[-RECENT:] if not self._is_taken(one)]
        totals = accumulate(float(value.number or 0) for value in reversed(unused))
        count = next((at for at, total in enumerate(totals, 1) if at > 2 and math.isclose(total, target)), 0)
        return ("+", *unused[-count:]) if count else None

    def convert(self, number: Real, words: frozenset[str]) -> tuple[str, Value, int] | None:
        """A recent value, and a factor that the words make known, which give this number in another unit."""
        factors = [factor for factor, cues in _CONVERSIONS.items() if not cues.isdisjoint(words)]
        for value in reversed(self.recent[-RECENT:] if factors else ()):
            for factor in factors:
                if value.number and key(value.number * factor) == key(number):
                    return "*", value, factor
                if value.number and key(number * factor) == key(value.number):
                    return "/", value, factor
        return None

    def counts_on(self, number: Real, ranges: Sequence[range]) -> bool:
        """Whether a number is the next in a walk through one of the problem's ranges."""
        return isinstance(number, int) and any(
            number in own and number - own.step in self.exact for own in ranges
        )
