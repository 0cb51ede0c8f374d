"""Other notations and other systems of arithmetic, each with the words that license it."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any, NamedTuple

from rafs.derivation.checks.scales import CLOCK, MONTHS
from rafs.maths import Node, Number, parse
from rafs.maths.arithmetic import apply
from rafs.maths.words import word_set

Operations = Mapping[str, Callable[..., Any]]


class Notation(NamedTuple):
    """A way of writing that the grammar reads otherwise."""

    pattern: re.Pattern[str]
    usual: str
    """The same, as the grammar would read it."""
    cues: frozenset[str]
    """The words that license it. With none, its form is enough."""

    def value(self, source: str) -> Number | None:
        """The value of a side that is written in this notation."""
        return value_of(self.pattern.sub(self.usual, source))


def _notation(pattern: str, usual: str, cues: frozenset[str] = frozenset()) -> Notation:
    return Notation(re.compile(pattern.replace("#", r"\$?[\d,.]++")), usual, cues)


_SCORES = word_set("score scores scored marks mediant record team won beat win wins goals odds vote split")

NOTATIONS = (
    # Numbers: 2-1/2 cups, 1.200 €, 0.1(6), a divisor of 3 * 10^8, and 5 x 103 with its superscript lost.
    _notation(r"\b(\d+)-(\d+/\d+)\b", r"(\1 + \2)"),
    _notation(r"(?<=\d)\.(?=\d{3}\b)", ""),
    _notation(r"(?<=\.)(\d*)\((\d+)\)", r"\1\\overline{\2}"),
    _notation(r"(?<![\d,.])# ?(?:[*x×]|\\times|\\cdot) ?10(?:\^[{(]?[-−+]?\d+[})]?|[⁻⁰¹²³⁴-⁹]+)", r"(\g<0>)"),
    _notation(r"(?<=[x×*]) ?10(-?\d\d?)\b", r" 10^(\1)"),
    # Lost brackets: under a fraction bar or a root, and as typed on a calculator, 10 + 20 / 2 or 80 + 10%.
    _notation(r"^([^/]+)/([^/]+)$", r"(\1) / (\2)"),
    _notation(r"/([^-+/]+)", r"/ (\1)"),
    _notation(r"^(?:√|sqrt )([^()√]+)$", r"√(\1)"),
    _notation(r"^(?:√|sqrt)(\(.*\)(?:\^2|²))$", r"√(\1)"),
    _notation(r"^([^()*/x×]+[-+] ?#(?:%| ?/ ?100)?)( ?[*/x×÷] ?#)$", r"(\1)\2"),
    # And around a negative number that is squared, where it is a measurement or the words say that it is one.
    _notation(r"^[-−](\d+\.\d+)(?=\^|²)", r"(-\1)"),
    _notation(r"^[-−](#)(?=\^|²)", r"(-\1)", word_set("deviation deviations variance discriminant")),
    # And around the product that a logarithm is taken of.
    _notation(r"^(\\?(?:log(?:_\S+)?|ln) )([^-+()]+)$", r"\1(\2)"),
    # An accountant's brackets for a loss, a percent that is also divided by 100, and % typed for ÷.
    _notation(r"(?:^|(?<=[-+] ))\((\$[\d,.]+|\d+,[\d,.]+)\)", r"(-\1)"),
    _notation(r"(?:^|(?<=[-+] ))\((#)\)", r"(-\1)", word_set("loss losses deficit income cash balance")),
    _notation(r"\\?%(?= ?/ ?100\b)", ""),
    _notation(r"(?<=\d) % (?=\d)", " / "),
    # A rate for each period of some length, as in 8 inches/4 years * 3 intervals.
    _notation(r"(?<=[a-z]) ?/ ?\d+ [a-z]+", "", word_set("interval intervals period periods")),
    # Ranges: 10-19 with both ends counted, 1990 - 2000, and the hours 9-5.
    _notation(r"^(\d+) ?[-–] ?(\d+)$", r"\2 - \1 + 1"),
    _notation(r"^([12]\d{3}) ?[-–] ?([12]\d{3})$", r"\2 - \1", word_set("year years")),
    _notation(r"^(\d\d?)[-–](\d\d?)$", r"(\2 - \1) mod 12", CLOCK),
    _notation(r"^(\d\d?)[-–](\d\d?)$", r"(\2 - \1) mod 24", CLOCK),
    # The times 1.45 and 1430, in hours.
    _notation(r"\b(\d\d?)\.([0-5]\d)\b", r"(\1 + (1\2 - 100) / 60)", CLOCK | {"minutes"}),
    _notation(r"\b(\d?\d?)([0-5]\d)\b", r"(0\1 + (1\2 - 100) / 60)", CLOCK),
    # Marks out of a total, and a score as the games played or the share won.
    _notation(r"^(\d+)/(\d+) ?\+ ?(\d+)/(\d+)$", r"(\1 + \3) / (\2 + \4)", _SCORES),
    _notation(r"^(\d+)[-–/](\d+)$", r"\1 + \2", _SCORES),
    _notation(r"^(\d+)[-–/](\d+)$", r"\1 / (\1 + \2)", _SCORES),
)


def _day_of_year(month: int, day: int) -> int:
    return date(2001, month, day).timetuple().tm_yday


SYSTEMS: tuple[tuple[frozenset[str], Operations], ...] = (
    (word_set("xor bitwise nim python java exclusive"), {"+": operator.xor, "^": operator.xor}),
    (word_set("boolean logic logical gate idempotent"), {"+": operator.or_, "*": operator.and_}),
    (word_set("truncating truncates python java multiples trailing"), {"/": operator.floordiv}),
    (word_set("parallel"), {"+": lambda a, b: a * b / (a + b)}),
    (word_set("quadrature vectors"), {"+": math.hypot}),
    (word_set("tropical"), {"+": min, "*": operator.add}),
    (word_set("tropical"), {"+": max, "*": operator.add}),
    (
        word_set("concatenate concatenating concatenation concatenated string strings"),
        {"+": lambda a, b: int(f"{a}{b}"), "*": lambda a, b: int(str(a) * min(b, 9))},
    ),
    (MONTHS | word_set("date dates day days"), {"/": _day_of_year, "+": lambda a, b: (a + b - 1) % 365 + 1}),
)
"""The words that name a system, and the operations that differ in it."""


def numerals(base: int) -> Operations:
    """The system in which each number is written in this base."""
    return {"number": lambda digits: apply("base", (digits, base))}


def value_of(source: str) -> Number | None:
    """The value of a side, from its text."""
    tree = parse(source, maths="\\" in source)
    return tree.value if tree else None


def value_in(node: Node, operations: Operations) -> Number | None:
    """The tree's value where these operations, or readers of its leaves, replace the usual ones."""
    if node.op == "base" or not (node.args or node.op in operations):
        return node.value
    values: list[Any] = [value_in(arg, operations) for arg in node.args] or [node.value]
    if None in values:
        return None
    try:
        value = operations[node.op](*values) if node.op in operations else apply(node.op, values)
    except (ArithmeticError, TypeError, ValueError):
        return None
    return None if value is None else apply("*", (value, 1))  # This keeps it within the bounds on size.
