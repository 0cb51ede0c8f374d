"""Other readings of a claim between numbers that is false as written. If one holds, it is only doubted.

Each side is read in the ways that its form, or the words around it, license. The two values are then
compared as they are, rounded, on another scale, or modulo the length of a cycle.
"""

import operator
import re
from collections.abc import Iterator

from rafs.derivation.checks.claim import NumericClaim
from rafs.derivation.checks.context import Context
from rafs.derivation.checks.conventions import integers_in, names_a_base
from rafs.derivation.checks.named_numbers import follows_heading, has_named_numbers
from rafs.derivation.checks.notations import NOTATIONS, SYSTEMS, numerals, value_in, value_of
from rafs.derivation.checks.precision import LATE_DIGITS, is_next_to, is_rough, may_be_rounded
from rafs.derivation.checks.running_totals import is_running_total
from rafs.derivation.checks.scales import CARRIES, moduli, scales
from rafs.derivation.passage import Link
from rafs.maths import Node, Number, close, is_exact, size
from rafs.maths.arithmetic import apply
from rafs.maths.words import word_set

SEARCH_COST = 100
"""What it takes from the work budget to try the bases that are named."""
MAX_BASE = 20
"""A base that is left unnamed is seldom larger."""
MAX_REWRITTEN = 200
"""Characters of a side that is parsed again in another notation."""
NAMED_WITHIN = 200
"""Characters around a claim, about a sentence, in which a base that it uses may be named."""
SCALE_ERROR = 0.02
"""The share by which a converted number may be off, having been rounded to two or three digits."""
ORDERS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge}

_ESTIMATES = word_set("about approximately approx around roughly nearly almost round rounded rounding sf sig")
_ASKS_ESTIMATE = word_set("nearest estimate estimated estimating approximate significant")
_UNSIGNED = word_set(
    "loss lost debt deficit owes owe owed below under absolute magnitude difference decrease drop fall short"
    " shortfall overdrawn apart gap distance bc bce"
)
_CHANGES = word_set(
    "increase decrease off discount more less growth gain loss rise drop change markup profit"
)
_OWN_RULES = word_set("floating float excel spreadsheet")
_LINEAR = frozenset(["constant", "number", "neg", "+", "-", "*"])
_PERMUTES = word_set("permutation permutations cycle cycles transposition transpositions group composing s")
_CYCLES = re.compile(r"(?:\(\d{2,9}\) ?)+(?:\^\S+)?")
_NEXT_NUMBER = re.compile(r"\D{1,30}(\d{1,9})")
_UNKNOWN_X = re.compile(r"(?<![\d)] )(?<![\w)])x(?![a-z]| ?[$(]| \d)")


def alternative_reading(link: Link, worked: Node, stated: Node, context: Context) -> str | None:
    """The kind of reading on which the false link between `worked` and `stated` is true, if there is one."""
    claim = NumericClaim(link, worked, stated, context)
    is_equality = link.relation not in ORDERS and link.relation != "≠"
    if is_equality and is_running_total(claim):
        return "running total"
    if (is_equality or any(part.places > 1 for part in claim.parts)) and _is_rounded(claim):
        return "rounding"
    if _adds_percent(claim) or (is_equality and _is_rescaled(claim)):
        return "percent" if "%" in claim.operations else "units"
    if has_named_numbers(claim):
        return "units"
    if _has_own_rules(claim) or (is_equality and (_is_congruent(claim) or _leaves_carry_unsaid(claim))):
        return "notation"
    others = (values for values in _readings(claim) if values != (claim.value, claim.claimed))
    return "notation" if any(_holds(claim, *values) for values in others) else None


def _readings(claim: NumericClaim) -> Iterator[tuple[Number | None, Number | None]]:
    """The values of the two sides, on each other reading that is licensed."""
    link, context, sides = claim.link, claim.context, (claim.worked, claim.stated)
    sources = [source if len(source := claim.source(side)) <= MAX_REWRITTEN else "" for side in sides]
    rewritten = [
        [notation.value(source) for source in sources]
        for notation in NOTATIONS
        if any(map(notation.pattern.search, sources)) and (not notation.cues or claim.mentions(notation.cues))
    ]
    rewritten += [[value_in(side, numerals(base)) for side in sides] for base in _bases(claim)]
    for value, claimed in rewritten:  # A notation may be used on one side, or on both.
        yield from ((value, claimed), (value, claim.claimed), (claim.value, claimed))
    for cues, operations in SYSTEMS:
        if claim.mentions(cues):
            yield value_in(claim.worked, operations), value_in(claim.stated, operations)
    if link.relation not in ORDERS and claim.says(_UNSIGNED):  # `50 - 80 = 30 in debt`
        yield size(claim.value), claim.claimed
    if claim.stated.op == "%" and claim.says(_CHANGES):  # `80 / 100 = 20% off`
        yield size(claim.value - 1), size(claim.claimed)
    if context.trace.text.startswith("!", claim.stated.end):  # A factorial, and no exclamation.
        yield claim.value, apply("!", (claim.claimed,))
    if isinstance(claim.value, int) and context.trace.text.startswith(",", claim.stated.end):
        groups = f"{claim.value:,}"  # `872 * 272 = 237,` breaks off.
        yield int(groups.partition(",")[0]), claim.claimed
    if 3 in context.conventions.integers or claim.says({"take", "taking", "using"}):  # π taken for 3
        yield value_in(claim.worked, {"constant": int}), claim.claimed
    if claim.worked.op in ("+", "-") and any(part.unit.startswith(("°", "deg")) for part in claim.parts):
        yield value_in(claim.worked, {"constant": lambda _: 180}), claim.claimed  # `π - 60° = 120°`
    if claim.worked.op in ("floor", "ceil") and not isinstance(claim.claimed, int):  # `⌊5/2⌋ = 2.5 → 2`
        yield from [(claim.worked.args[0].value, claim.claimed)] if _goes_on_to_value(claim) else []
    if _is_quotient_and_remainder(claim):
        yield claim.claimed, claim.claimed
    if claim.worked is link.left and (signed := context.signed(link)):  # The line `- 5 + 3 = -2`
        yield signed.left.value, claim.claimed
    if claim.worked is link.left and follows_heading(claim):  # `Day 1 - 5 + 3 = 8`
        yield value_of(re.sub(r"^\d+ ?[-–]", "", sources[0])), claim.claimed


def _is_quotient_and_remainder(claim: NumericClaim) -> bool:
    """`200 / 60 = 3 hours + 20 minutes` and `17 / 5 = 3 + 2` add on what is left over."""
    if claim.worked.op != "/" or claim.stated.op != "+":
        return False
    total, divisor, whole, rest = (part.value for part in (*claim.worked.args, *claim.stated.args))
    return isinstance(total, int) and isinstance(divisor, int) and divmod(total, divisor) == (whole, rest)


def _goes_on_to_value(claim: NumericClaim) -> bool:
    """Whether the next number after the stated one is the right value."""
    found = _NEXT_NUMBER.match(claim.context.trace.text, claim.stated.end)
    return found is not None and int(found[1]) == size(claim.value)


def _bases(claim: NumericClaim) -> set[int]:
    """Those in which the claim's numerals may be written."""
    if not (claim.context.conventions.has_bases or names_a_base(claim.nearby[-NAMED_WITHIN:])):
        return set()
    usual = set() if "base" in claim.operations else {2, 3, 8, 16}
    usual |= set(range(2, MAX_BASE + 1)) if _is_long_sum(claim) else set()
    return usual | claim.context.conventions.integers | integers_in(claim.link.sentence.lower)


def _holds(claim: NumericClaim, value: Number | None, claimed: Number | None) -> bool:
    """Whether the link is true if its sides have these values."""
    if value is None or claimed is None:
        return False
    if compare := ORDERS.get(claim.link.relation):
        return not isinstance(value, complex) and not isinstance(claimed, complex) and compare(value, claimed)
    if claim.link.relation == "≠":
        return not close(value, claimed)
    is_near = claimed == claim.claimed and size(value - claimed) < SCALE_ERROR * size(value)
    is_short = value == -claim.value and any(part.places > 1 for part in claim.worked.walk())
    is_short = is_short or (claim.link.relation == "≈" and size(value - claimed) < LATE_DIGITS * size(value))
    return close(value, claimed) or (is_near and (is_short or is_next_to(value, claim.stated)))


def _is_rounded(claim: NumericClaim) -> bool:
    link = claim.link
    if link.relation == "≈" and is_rough(claim.worked, claim.stated):
        return True
    is_estimate = "≈" in link.chain.relations or claim.says(_ESTIMATES) or claim.mentions(_ASKS_ESTIMATE)
    givens = claim.context.conventions.givens
    return may_be_rounded(claim.worked, claim.stated, is_estimate=is_estimate, givens=givens)


def _is_rescaled(claim: NumericClaim) -> bool:
    ratio = apply("/", (claim.claimed, claim.value))
    if ratio is None:
        return False
    return any(size(scale - 1) > SCALE_ERROR > size(ratio / scale - 1) for scale in scales(claim))


def _is_congruent(claim: NumericClaim) -> bool:
    gap = size(claim.value - claim.claimed)
    if isinstance(gap, int):
        return any(isinstance(modulus, int) and gap % modulus == 0 for modulus in moduli(claim))
    if is_exact(gap) and claim.context.is_modular(claim.link.sentence):
        return isinstance(claim.claimed, int)  # An inverse, or a quotient with its remainder dropped.
    return any(close(gap / modulus, round(gap / modulus)) for modulus in moduli(claim))


def _leaves_carry_unsaid(claim: NumericClaim) -> bool:
    """`5 + 6 = 12` in a column of digits: `n` rows carry at most `n - 1`, and a borrow takes 1."""
    if claim.operations not in ({"+", "number"}, {"-", "number"}) or not claim.mentions(CARRIES):
        return False
    digits, gap = [part.value for part in claim.worked.walk() if not part.args], claim.claimed - claim.value
    carries = [-1] if claim.worked.op == "-" else range(1, len(digits))
    return gap in carries and all(digit in range(10) for digit in digits)


def _adds_percent(claim: NumericClaim) -> bool:
    """`80 + 10% = 88`: a share of something that is left unsaid is added to a number."""
    added = (part.args for part in claim.parts if part.op in ("+", "-"))
    return any((first.op == "%") != (second.op == "%") for first, second in added)


def _has_own_rules(claim: NumericClaim) -> bool:
    """Whether the signs have a meaning that we cannot work out."""
    context, operations, source = claim.context, claim.operations, claim.source(claim.worked)
    if not operations.isdisjoint(context.conventions.own_operators) or claim.says(_OWN_RULES):
        return True
    exponents = (part.args[1] for part in claim.parts if part.op == "^")
    if any(part.unit.startswith("°") for exponent in exponents for part in exponent.walk()):  # `e^{i 90°}`
        return True
    if count := sum(part.name == "i" and part.value == 1j for part in claim.parts):
        is_unknown = count == 1 and operations <= _LINEAR  # `3i + 2 = 8`
        is_unknown = is_unknown or context.conventions.solves_for_i
        return is_unknown or not (context.conventions.is_complex or claim.mentions({"complex"}))
    if "binom" in operations and claim.says({"vector", "vectors"}):
        return True
    if _CYCLES.fullmatch(source) and claim.source(claim.stated)[:1] == "(" and claim.mentions(_PERMUTES):
        return True
    if re.search(r"\dx\d", source) and any(map(_UNKNOWN_X.search, (claim.nearby, context.problem.text))):
        return True  # `3x1 - 7x2 = 0`, or `2x2 = 1` with its superscript lost.
    # The base may be the unknown, or a column's carry may be left unsaid.
    is_open = operations.isdisjoint({"^", "base"}) or any(part.places for part in claim.parts)
    if not _bases(claim):
        return False
    return (is_open and not _is_long_sum(claim)) or not context.try_spend(SEARCH_COST)


def _is_long_sum(claim: NumericClaim) -> bool:
    """Whether it only adds or subtracts whole numbers, one of them too large to be a column's digit."""
    numbers = [part.value for part in claim.worked.walk() if part.op == "number"]
    is_sum = claim.operations <= {"+", "-", "number"} and not any(part.places for part in claim.parts)
    return is_sum and any(isinstance(number, int) and number > MAX_BASE for number in numbers)
