"""Equalities between measures: conversions, rates, and sums in mixed units."""

import re
from collections.abc import Iterator
from fractions import Fraction

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding, false
from rafs.derivation.checks.part import Part
from rafs.derivation.checks.phrases import END, START, PhraseResult, phrase
from rafs.derivation.passage import Link, Passage, Sentence
from rafs.maths import Chain, Exact, Node, size
from rafs.maths.units import Unit, conversion_factor, read_unit
from rafs.maths.words import OPERATOR_WORDS, UNITS, singular, word_set

ROUGH = Fraction(1, 9)
"""How far a rule of thumb may be off, such as 2 pounds to the kilogram or a metre to the yard."""
ROUNDED = Fraction(1, 50)
"""How far a result may be off when its operands were rounded."""
_SCALE_WORDS = word_set("scale map model blueprint represents represent drawing equivalent")
_OPENS = re.compile(
    r"(?:^|[\n.:,(\[$*-]|\b(?:since|so|that|because|as|and|thus|therefore))[ $*]*$", re.IGNORECASE
)
"""What may come before a conversion, as against `3 pens at 50 cents = $1.50`."""
_LARGER_PART = re.compile(r"\d [a-z]+,? (?:and )?$")
"""What comes before the `30 minutes` of `1 hour 30 minutes`."""
_STATED_SIZE = re.compile(r"\b\d{1,9} [a-z]+ in\b|\bworth \$?[\d.]{1,9}")
LEAD = 16
"""Characters before a formula that are searched for these."""


def check(part: Part, context: Context) -> Iterator[Finding]:
    """Decide the equalities that were left open because of their units."""
    for finding in part.findings:
        if finding.kind not in ("conversion", "units") or not (link := finding.link) or link.relation != "=":
            continue
        if not (link.whole and link.right.literal and isinstance(link.right.value, Exact)):
            continue
        if wrong := _wrong_measure(link, context) or _wrong_count(link):
            yield wrong


def _wrong_measure(link: Link, context: Context) -> Finding | None:
    wanted, worked = read_unit(link.right.unit), _terms(link.left)
    if not wanted or not worked or (link.left.literal and link.position):
        return None
    lead = context.trace.text[max(link.left.start - LEAD, 0) : link.left.start]
    if _LARGER_PART.search(lead) or (
        link.left.literal and (worked[0][1] == wanted or not _OPENS.search(lead))
    ):
        return None
    right = _convert(worked, wanted)
    if right is None or _is_near(right, link.right, ROUGH if link.left.literal else ROUNDED):
        return None
    names = {name for _, unit in worked for name, _ in unit} | {name for name, _ in wanted}
    return false(link, "units", right, proved=not (link.left.literal and _sets_a_rate(names, context)))


def _terms(node: Node) -> list[tuple[Fraction, Unit]] | None:
    """The terms of a sum, each as an amount and its unit. `None` if any is not a measure or a bare number."""
    if node.literal or node.unit:
        unit = read_unit(node.unit) if node.unit else ()
        is_plain = not any(part.unit for arg in node.args for part in arg.walk())
        return (
            [(Fraction(node.value), unit)]
            if unit is not None and is_plain and isinstance(node.value, Exact)
            else None
        )
    if node.op not in ("+", "-", "*", "/") or not (first := _terms(node.args[0])):
        return None
    if not (second := _terms(node.args[1])):
        return None
    if node.op in "+-":
        return first + [(amount if node.op == "+" else -amount, unit) for amount, unit in second]
    (factor, by), sign = second[0], 1 if node.op == "*" else -1
    if len(second) > 1 or not factor:
        return None
    return [
        (amount * factor**sign, (*unit, *((name, power * sign) for name, power in by)))
        for amount, unit in first
    ]


def _convert(terms: list[tuple[Fraction, Unit]], wanted: Unit) -> Fraction | None:
    """The sum of the terms in the unit wanted, or `None` if any measures something else."""
    total = Fraction()
    for amount, unit in terms:
        if (factor := conversion_factor(unit, wanted)) is None:
            return None
        total += amount * factor
    return total


def _is_near(right: Fraction, stated: Node, share: Fraction) -> bool:
    """Whether the stated number is the right one rounded. A whole number needs no rounding."""
    gap = size(right - (stated.value or 0))
    return not gap or (
        right.denominator > 1 and gap < max(share * size(right), Fraction(1, 10**stated.places))
    )


def _sets_a_rate(names: set[str], context: Context) -> bool:
    """Whether the problem may tie these units in its own way, as a map's scale or a rest every hour does."""
    if not _SCALE_WORDS.isdisjoint(context.problem.words):
        return True
    return names <= {UNITS[word][1] for word in map(singular, context.problem.words) if word in UNITS}


def is_defined_by(problem: Passage, sentence: Sentence) -> bool:
    """Whether the problem itself says `10 cups in`, or the like, as the sentence does."""
    found = _STATED_SIZE.search(sentence.lower)
    return bool(found and found[0] in problem.text.lower())


def _wrong_count(link: Link) -> Finding | None:
    """`3 apples + 4 oranges = 8 fruits`: if either thing counted double, the sum would be larger still."""
    parts = list(link.left.walk())
    counts = [part.value for part in parts if part.op == "number" and isinstance(part.value, int)]
    if link.left.literal or len(counts) + sum(part.op == "+" for part in parts) < len(parts):
        return None
    units = [part.unit.split() for part in (*parts, link.right) if part.op == "number"]
    if any(len(words) != 1 or len(words[0]) < 3 or singular(words[0]) in UNITS for words in units):
        return None
    excess = (link.right.value or 0) - sum(counts)
    is_slip = (
        isinstance(excess, int)
        and 0 < excess < min(counts)
        and OPERATOR_WORDS.isdisjoint(link.sentence.words)
    )
    return false(link, "units", sum(counts), proved=True) if is_slip else None


def _in_one(count: Chain, small: str, large: str) -> PhraseResult | None:
    """`There are 60 minutes in an hour`."""
    stated, wanted, unit = count.sides[-1], read_unit(small), read_unit(large)
    right = conversion_factor(unit, wanted) if wanted and unit and wanted != unit else None
    if right is None or not stated.literal or large == "quarter":  # Of a game, or of an hour.
        return None
    return PhraseResult(_is_near(right, stated, ROUGH), right)


def _worth(coin: str, value: Chain, words: str) -> PhraseResult | None:
    """`A nickel is worth 5 cents`, `nickels are worth $0.05 each`."""
    stated = value.sides[0]
    wanted, unit = read_unit(stated.unit[:1] if stated.unit[:1] == "$" else words), read_unit(coin)
    right = conversion_factor(unit, wanted) if wanted and unit and stated.literal else None
    return None if right is None else PhraseResult(right == stated.value, right)


_SMALL_UNITS = word_set(
    "seconds minutes inches feet yards millimeters centimeters meters ounces pounds milligrams grams"
    " teaspoons tablespoons cups pints quarts milliliters cents pennies nickels dimes quarters"
)
_MEASURE = r"((?:square |cubic )?[a-z]+)"
_COIN = "(nickel|dime|quarter|penny)"
_PRICE = r"(#) ??(cents|dollars|)(?: \(# cents\)| #)?"

PHRASES = (
    phrase(
        "units",
        "|".join(f"{unit} in " for unit in _SMALL_UNITS),
        rf"(?=there ){START}there are (#) {_MEASURE} in (?:an?|one|each|every) {_MEASURE}{END}",
        _in_one,
    ),
    phrase("units", "is worth", rf"\b(?:a|one|each) {_COIN} is worth {_PRICE}{END}", _worth),
    phrase(
        "units",
        "nickels|dimes|quarters",
        rf"\b{_COIN}s,? (?:which )?(?:are|is) (?:worth|equal to) {_PRICE} each\b",
        _worth,
    ),
)
