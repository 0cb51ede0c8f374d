"""Other readings of a claim between numbers that is false as written. If one holds, it is only doubted.

Each side is read in the ways that its form, or the words around it, license. The two values are then
compared as they are, on another scale, or modulo the length of a cycle.
"""

import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from typing import Any

from rafs.derivation.checks.claim import NumericClaim
from rafs.derivation.checks.context import Context
from rafs.derivation.checks.conventions import integers_in, names_a_base
from rafs.derivation.checks.named_numbers import HEADINGS, has_named_numbers
from rafs.derivation.checks.precision import is_next_to, is_rough, may_be_rounded
from rafs.derivation.checks.running_totals import is_running_total
from rafs.derivation.checks.scales import CLOCK, MONTHS, moduli, scales
from rafs.derivation.passage import Link
from rafs.maths import Node, Number, close, is_exact, parse, size
from rafs.maths.arithmetic import apply
from rafs.maths.words import singular, word_set

SEARCH_COST = 100
"""What it takes from the work budget to try each base that is named."""
MAX_REWRITTEN = 200
"""Characters of a side that is parsed again in another notation."""
NAMED_WITHIN = 200
"""Characters around a claim, about a sentence, in which a base that it uses may be named."""
SCALE_ERROR = 0.02
"""The share by which a converted number may be off, having been rounded to two or three digits."""
ORDERS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge}

_ANYWHERE = None
_ESTIMATES = word_set("about approximately approx around roughly nearly almost round rounded rounding sf sig")
_ASKS_ESTIMATE = word_set("nearest estimate estimated estimating approximate significant")
_UNSIGNED = word_set(
    "loss debt deficit owes owe owed below under absolute magnitude difference decrease drop fall short"
    " shortfall overdrawn apart gap distance bc bce"
)
_CHANGES = word_set(
    "increase decrease off discount more less growth gain loss rise drop change markup profit up"
)
_SCORES = word_set("score scores scored marks mediant record team won beat win wins goals odds vote split")
_DATES = MONTHS | word_set("date dates day days week weeks")
_OWN_RULES = word_set("floating float excel spreadsheet joke synergy")
_CYCLE_WORDS = word_set(
    "permutation permutations cycle cycles transposition transpositions group composing s"
)
_CYCLES = re.compile(r"(?:\(\d{2,9}\) ?)+(?:\^\S+)?")
_UNKNOWN_X = re.compile(r"(?<![\d)] )(?<![\w)])x(?![a-z]| ?[$(]| \d)")

_NUMBER = r"[\d,.]++"
# The words that license a notation, a pattern for it, and the same in the usual notation.
_NOTATIONS = [
    (cues, re.compile(pattern), usual)
    for cues, pattern, usual in (
        (_ANYWHERE, r"\b(\d+)-(\d+/\d+)\b", r"(\1+\2)"),  # 2-1/2 cups
        (_ANYWHERE, r"(?<=\d)\.(?=\d{3}\b)", ""),  # 1.200 €
        (_ANYWHERE, r"(\d\.\d*)\((\d+)\)", r"\1\\overline{\2}"),  # 0.1(6)
        (
            _ANYWHERE,
            rf"{_NUMBER} ?(?:[*x×]|\\times|\\cdot) ?10(?:\^\S+|[⁻⁰¹²³⁴-⁹]+)",
            r"(\g<0>)",
        ),  # 6 / 3 * 10^8
        (_ANYWHERE, r"^([^/]+)/([^/]+)$", r"(\1)/(\2)"),  # 12 - 4 / 6 - 2, where a fraction bar was
        (_ANYWHERE, r"/([^-+/]+)", r"/(\1)"),  # 1 + 9 * 8 / 3 * 2
        (
            _ANYWHERE,
            rf"^([^()*/x×]+[-+] ?\$?{_NUMBER})( ?(?:[*/x×÷]) ?\$?{_NUMBER})$",
            r"(\1)\2",
        ),  # on a calculator
        (_ANYWHERE, r"^(?:√|sqrt )([^()√]+)$", r"√(\1)"),
        (_ANYWHERE, r"^(\d+) ?[-–] ?(\d+)$", r"\2 - \1 + 1"),  # 10-19, both ends counted
        (_ANYWHERE, rf"({_NUMBER}) ?([-+]) ?({_NUMBER} ?\\?%)", r"\1 * (1 \2 \3)"),  # 80 + 10%
        (CLOCK, r"^(\d\d?)[-–](\d\d?)$", r"(\2 - \1) mod 12"),  # 9-5
        (CLOCK, r"^(\d\d?)[-–](\d\d?)$", r"(\2 - \1) mod 24"),
        (CLOCK | {"minutes"}, r"\b(\d\d?)\.?([0-5]\d)\b", r"(\1 * 60 + 1\2 - 100)"),  # 1.45 and 1430
        (_ANYWHERE, r"(?<=[x×*]) ?10(-?\d\d?)\b", r" 10^(\1)"),  # 5 x 103, with its superscript lost
        (_SCORES, r"^(\d+)/(\d+) ?\+ ?(\d+)/(\d+)$", r"(\1 + \3) / (\2 + \4)"),  # marks out of a total
        (_SCORES, r"^(\d+)[-–/](\d+)$", r"\1 + \2"),
        (_SCORES, r"^(\d+)[-–](\d+)$", r"\1 / (\1 + \2)"),
    )
]


def _day_of_year(month: int, day: int) -> int:
    return date(2001, month, day).timetuple().tm_yday


_Operations = Mapping[str, Callable[..., Any]]
# The words that license a system, and the operations that differ in it.
_SYSTEMS: tuple[tuple[frozenset[str], _Operations], ...] = (
    (word_set("xor bitwise nim python java exclusive"), {"+": operator.xor, "^": operator.xor}),
    (word_set("boolean logic logical gate idempotent"), {"+": operator.or_, "*": operator.and_}),
    (word_set("parallel"), {"+": lambda a, b: a * b / (a + b)}),
    (word_set("quadrature vectors"), {"+": math.hypot}),
    (word_set("tropical"), {"+": min, "*": operator.add}),
    (word_set("tropical"), {"+": max, "*": operator.add}),
    (
        word_set("concatenate concatenating concatenation concatenated string strings"),
        {"+": lambda a, b: int(f"{a}{b}"), "*": lambda a, b: int(str(a) * min(b, 9))},
    ),
    (word_set("truncating truncates python java"), {"/": operator.floordiv}),
    (_DATES, {"/": _day_of_year, "+": lambda a, b: (a + b - 1) % 365 + 1}),
)


def alternative_reading(link: Link, worked: Node, stated: Node, context: Context) -> str | None:
    """The kind of reading on which the false link between `worked` and `stated` is true, if there is one."""
    claim = NumericClaim(link, worked, stated, context)
    is_equality = link.relation not in ORDERS and link.relation != "≠"
    if is_equality and is_running_total(claim):
        return "running total"
    if (
        _is_rounded(claim)
        if is_equality
        else any(part.places > 1 for part in claim.parts) and _is_rounded(claim)
    ):
        return "rounding"
    if is_equality and _is_rescaled(claim):
        return "percent" if any(part.op == "%" for part in claim.parts) else "units"
    if has_named_numbers(claim):
        return "units"
    if _has_own_rules(claim) or (is_equality and _is_congruent(claim, claim.value, claim.claimed)):
        return "notation"
    for value, claimed in _readings(claim):
        if value is not None and claimed is not None and _holds(claim, value, claimed):
            return "notation"
    return None


def _readings(claim: NumericClaim) -> Iterator[tuple[Number | None, Number | None]]:
    """The values of the two sides, on each other reading that is licensed."""
    link, sides = claim.link, (claim.worked, claim.stated)
    sources = [claim.source(side)[:MAX_REWRITTEN] for side in sides]
    for cues, pattern, usual in _NOTATIONS:
        if any(map(pattern.search, sources)) and (cues is _ANYWHERE or claim.mentions(cues)):
            value, claimed = (_value(pattern.sub(usual, source)) for source in sources)
            yield from ((value, claimed), (value, claim.claimed), (claim.value, claimed))
    for cues, operations in _SYSTEMS:
        if claim.mentions(cues):
            yield _value_in(claim.worked, operations), _value_in(claim.stated, operations)
    for base in _bases(claim):
        numerals = {"number": lambda digits, base=base: apply("base", (digits, base))}
        value, claimed = (_value_in(side, numerals) for side in sides)
        yield from ((value, claimed), (value, claim.claimed), (claim.value, claimed))
    if link.relation not in ORDERS and claim.says(_UNSIGNED):  # `50 - 80 = 30 in debt`
        yield size(claim.value), claim.claimed
    if claim.stated.op == "%" and claim.says(_CHANGES):  # `80 / 100 = 20% off`
        yield size(claim.value - 1), size(claim.claimed)
    if claim.context.trace.text.startswith("!", claim.stated.end):  # No exclamation, after all.
        yield claim.value, apply("!", (claim.claimed,))
    if 3 in claim.context.conventions.integers or claim.says({"take", "taking", "using"}):  # π taken for 3
        yield _value_in(claim.worked, {"constant": int}), claim.claimed
    if (
        claim.worked is link.left
    ):  # A dash that is no list marker, or one after a heading that is no minus sign.
        if signed := claim.context.signed(link):
            yield signed.left.value, claim.claimed
        if any(singular(word) in HEADINGS for word in claim.context.lead(link.left).split()[-1:]):
            yield _value(re.sub(r"^\d+ ?[-–]", "", sources[0])), claim.claimed


def _value(source: str) -> Number | None:
    tree = parse(source, maths="\\" in source)
    return tree and tree.value


def _value_in(node: Node, operations: _Operations) -> Number | None:
    """The tree's value where these operations, or readers of its leaves, replace the usual ones."""
    if node.op == "base" or (not node.args and node.op not in operations):
        return node.value
    values: list[Any] = [_value_in(arg, operations) for arg in node.args] or [node.value]
    if None in values:
        return None
    try:
        return operations[node.op](*values) if node.op in operations else apply(node.op, values)
    except (ArithmeticError, TypeError, ValueError):
        return None


def _holds(claim: NumericClaim, value: Number, claimed: Number) -> bool:
    """Whether the link is true if its sides have these values."""
    if compare := ORDERS.get(claim.link.relation):
        return not isinstance(value, complex) and not isinstance(claimed, complex) and compare(value, claimed)
    if claim.link.relation == "≠":
        return not close(value, claimed)
    is_near = claimed == claim.claimed and size(value - claimed) < SCALE_ERROR * size(value)
    return close(value, claimed) or (is_near and is_next_to(value, claim.stated))


def _is_rounded(claim: NumericClaim) -> bool:
    if claim.link.relation == "≈" and is_rough(claim.worked, claim.stated):
        return True
    is_estimate = (
        "≈" in claim.link.chain.relations or claim.says(_ESTIMATES) or claim.mentions(_ASKS_ESTIMATE)
    )
    givens = claim.context.conventions.givens
    return may_be_rounded(claim.worked, claim.stated, is_estimate=is_estimate, givens=givens)


def _is_rescaled(claim: NumericClaim) -> bool:
    ratio = apply("/", (claim.claimed, claim.value))
    if ratio is None:
        return False
    return any(size(scale - 1) > SCALE_ERROR > size(ratio / scale - 1) for scale in scales(claim))


def _is_congruent(claim: NumericClaim, value: Number, claimed: Number) -> bool:
    gap = size(value - claimed)
    if not isinstance(gap, int) and is_exact(gap) and claim.context.is_modular(claim.link.sentence):
        return isinstance(claimed, int)  # An inverse, or a quotient with its remainder dropped.
    return any(
        gap % m == 0 if isinstance(gap, int) else close(gap / m, round(gap / m)) for m in moduli(claim)
    )


def _bases(claim: NumericClaim) -> set[int]:
    """Those in which the claim's numerals may be written."""
    if not (claim.context.conventions.has_bases or names_a_base(claim.nearby[-NAMED_WITHIN:])):
        return set()
    usual = set() if any(part.op == "base" for part in claim.parts) else {2, 3, 8, 16}
    return usual | claim.context.conventions.integers | integers_in(claim.link.sentence.lower)


def _has_own_rules(claim: NumericClaim) -> bool:
    """Whether the signs have a meaning that we cannot work out."""
    conventions, operations = claim.context.conventions, {part.op for part in claim.parts}
    if not operations.isdisjoint(conventions.own_operators) or claim.says(_OWN_RULES):
        return True
    if imaginary := sum(part.name == "i" for part in claim.parts):  # An index, or an unknown: `3i + 2 = 8`.
        return not conventions.is_complex or (
            imaginary == 1 and operations <= {"constant", "number", "neg", *"+-*"}
        )
    if any(part.op == "%" for part in claim.parts):  # `5 + 20% * 5`, `25% + $5`
        added = (part.args for part in claim.parts if part.op in ("+", "-"))
        if any((a.op == "%") != (b.op == "%") for a, b in added):
            return True
    if "binom" in operations and claim.says({"vector", "vectors"}):
        return True
    source = claim.source(claim.worked)
    if _CYCLES.fullmatch(source) and claim.source(claim.stated)[0] == "(" and claim.mentions(_CYCLE_WORDS):
        return True
    if re.search(r"\dx\d", source) and _UNKNOWN_X.search(claim.nearby):  # `3x1 - 7x2 = 0`
        return True
    # The base may be the unknown, or a column's carry may be left unsaid.
    is_costly = "^" not in operations and "base" not in operations or any(part.places for part in claim.parts)
    return bool(_bases(claim)) and (is_costly or not claim.context.try_spend(SEARCH_COST))
