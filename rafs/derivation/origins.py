"""Finds where a number came from: an earlier value, another form of one, or an unwritten step."""

import math
from collections.abc import Callable, Container, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate, product

from rafs.derivation.common_knowledge import ALWAYS_KNOWN, conversion_factors
from rafs.derivation.passage import Sentence
from rafs.derivation.quantities import noun, topic
from rafs.derivation.values import CALCULATED, Use, Value, key, size
from rafs.maths import Node, Real
from rafs.maths.words import MULTIPLES
from rafs.similarity import dice

Form = Callable[[Real], Real]
Candidate = tuple[Value, Form | None]
"""A value that a number may stand for, as it is or in another form."""
Inference = tuple[str, *tuple[Value, ...]]
"""An operator and its operands."""

RECENT = 10
"""How many of the latest values a number with no working may be inferred from."""
MAX_CONTEXT_WORDS = 60
"""A longer sentence is about too much to tell which of two equal numbers it means."""
_ROUNDINGS: tuple[Form, ...] = (
    *(partial(round, ndigits=places) for places in (2, 1, 3, 4)),
    round,
    math.floor,
    math.ceil,
)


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

    def find(
        self, node: Node, sentence: Sentence, *, operator: str = "", beside: Container[Value] = ()
    ) -> Use | None:
        """The earlier value that a stated real number stands for, as it is or in another form.

        Args:
            node: The stated number.
            sentence: The sentence that states it.
            operator: `*` for a factor, `/` for a divisor, and otherwise `""`.
            beside: The values that the same formula has taken already.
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
        value, via = found[0] if len(found) == 1 else self._best(found, node, sentence, operator, beside)
        return Use(node, value, sentence, via)

    def _best(
        self, found: list[Candidate], node: Node, sentence: Sentence, operator: str, beside: Container[Value]
    ) -> Candidate:
        """Which of several equal values fits best. Each clue counts about the same."""
        written = noun(node.unit)

        def rank(candidate: Candidate) -> tuple[float, int]:
            value, via = candidate
            if value.origin == "known" or (value.origin != "given" and value.sentence.announces_check):
                return -1, value.index
            quantity = value.quantity
            if quantity.is_definite and any(
                other not in self.used and _restates(value, other) for other, _ in found
            ):
                return -2, value.index
            fit = 2 * self._likeness(sentence, value) - (value in beside)
            if value not in self.used:  # A result is worked out in order to be used, but a given may be idle.
                is_needed = value.origin == "given" and not is_incidental(value)
                fit += 2.5 if value.origin in CALCULATED else 2 if is_needed else 1.5
            if written and quantity.counts:
                fit += 1 if written == quantity.counts else -0.5
            if _is_multiplier(value):
                is_reciprocal = via is not None and (value.number or 0) * (node.value or 0) == 1
                fit += 1.5 if is_reciprocal else 1 if operator == "*" and not via else -1
            is_next = value.origin == "given" and value not in self.used  # Givens tend to be taken in order.
            return fit, -value.index if is_next else value.index

        return max(found, key=rank)

    def infer(
        self, number: Real, sentence: Sentence, *, least_unused: int = 0, operand: Value | None = None
    ) -> Inference | None:
        """An operation on two recent values that gives this number, or else the total of the unused ones.

        Of several, it takes that with the most unused operands, and then that which the sentence is about.

        Args:
            number: The result, which was stated with no working.
            sentence: The sentence that states it.
            least_unused: How many unused operands it takes to outweigh another account of the number.
            operand: A value that must be among the operands.
        """

        def unused(one: Inference) -> int:
            return len({value for value in one[1:] if not self.is_taken(value)})

        def rank(one: Inference) -> tuple[int, float]:
            return unused(one), sum(self._likeness(sentence, value) for value in one[1:])

        target = float(number)
        found = [one for one in self._operations(target) if operand is None or operand in one[1:]]
        found = [one for one in found if unused(one) >= least_unused] if least_unused else found
        inferred = max(found, key=rank) if found[1:] else found[0] if found else None
        inferred = inferred or (None if least_unused else self._total(target))
        self.inferred_from.update(inferred[1:] if inferred else ())
        return inferred

    def _operations(self, target: float) -> Iterator[Inference]:
        """Each operation on two recent values that gives the target, on the latest values first."""
        recent: dict[Real, list[Value]] = {}
        for value in self.recent[-RECENT:] if target else ():
            if value.number and (own := key(value.number)):
                recent.setdefault(own, []).insert(0, value)
        for a, firsts in reversed(recent.items()):
            for op, b in ("+", target - a), ("-", a - target), ("*", target / a), ("/", a / target):
                if seconds := recent.get(key(b)):
                    pairs = product(firsts, seconds)
                    yield from ((op, *pair) for pair in pairs if pair[0] is not pair[1] or op == "*")

    def _likeness(self, sentence: Sentence, value: Value) -> float:
        """How far a sentence is about the same things as a value, from 0 to 1."""
        if sentence not in self._topics:
            self._topics[sentence] = topic(sentence.words if len(sentence.words) <= MAX_CONTEXT_WORDS else ())
        context, about = self._topics[sentence], value.quantity.about
        return 0 if context.isdisjoint(about) else dice(context, about)

    def is_taken(self, value: Value) -> bool:
        """Whether a calculation has used it, written or not."""
        return value in self.used or value in self.inferred_from

    def _total(self, target: float) -> Inference | None:
        unused = [one for one in self.recent[-RECENT:] if not self.is_taken(one)]
        totals = accumulate(float(value.number or 0) for value in reversed(unused))
        count = next((at for at, total in enumerate(totals, 1) if at > 2 and math.isclose(total, target)), 0)
        return ("+", *unused[-count:]) if count else None

    def convert(self, number: Real, words: frozenset[str]) -> tuple[str, Value, int] | None:
        """A recent value, and a factor that the words make known, which give this number in another unit."""
        factors = conversion_factors(words)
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
