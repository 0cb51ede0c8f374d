"""The scales and cycles on which a result may be stated, though the work leaves them unsaid."""

import math
import re
from collections.abc import Iterator

from rafs.derivation.checks.claim import NumericClaim
from rafs.derivation.checks.conventions import integers_in, speaks_of_a_modulus, stated_moduli
from rafs.maths import Node, close, size
from rafs.maths.words import SCALES, UNITS, singular, word_set

# Units that one sum may pass between, each with its size in the smallest.
_SIZES: tuple[dict[str, float], ...] = (
    {"second": 1, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800, "year": 31_536_000},
    {"day": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365},
    {"year": 1, "decade": 10, "century": 100},
    {"inch": 1, "foot": 12, "yard": 36, "mile": 63_360},
    {"millimeter": 1, "centimeter": 10, "meter": 1000, "kilometer": 10**6},
    {"centimeter": 1, "inch": 2.54},
    {"kilometer": 1, "mile": 1.609},
    {"ounce": 1, "pound": 16, "ton": 32_000},
    {"pound": 1, "kilogram": 2.205},
    {"teaspoon": 1, "tablespoon": 3, "cup": 48},
    {"ounce": 1, "cup": 8, "pint": 16, "quart": 32, "gallon": 128},
    {"cent": 1, "dollar": 100},
    {"cent": 1, "euro": 100},
    {"pence": 1, "pound": 100},
    {"kph": 1, "mph": 1.609, "meter/second": 3.6},
    {"degree": 1, "turn": 360, "revolution": 360, "rotation": 360},
    {"bit": 1, "byte": 8},
    {"": 1, "pair": 2, "dozen": 12, "doz": 12, "score": 20, "gross": 144, "ream": 500},
    {"": 1, "hectare": 10**4, "ha": 10**4, "lakh": 10**5, "crore": 10**7, "acre": 43_560},
)
_PREFIXES = [base**power for base in (1000, 1024) for power in range(1, 5)]
_POWER = re.compile(r"\b(?:square|sq|cubic)\b|\^ ?(?:\{ )?[23]")
_PERCENT = word_set("percent percentage cents pct pp points")
_LARGE = word_set("thousand thousands million millions billion billions trillion lakh lakhs crore crores")

MONTHS = word_set(
    "january february march april june july august september october november december"
    " jan feb mar apr jun jul aug sep sept oct nov dec"
)
CLOCK = word_set("clock pm noon midnight morning afternoon evening night shift arrives arrival departs hours")
_WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday weekday")
CARRIES = word_set("carry carrying carried borrow borrowing regroup regrouping column")
_WORD_SIZES = {2**bits for bits in (4, 8, 16, 32, 64)}
# The words that name a cycle, and its lengths.
_CYCLES = (
    (CLOCK, {12, 24}),
    (_WEEKDAYS, {7}),
    (MONTHS | {"date", "calendar"}, {12, 28, 29, 30, 31}),
    (word_set("caesar cipher alphabet"), {26}),
    (word_set("bearing heading compass coterminal rotation rotates angle"), {360}),
    (word_set("bit bits byte bytes unsigned signed overflow overflows register"), _WORD_SIZES),
    (CARRIES | {"digit"}, {10}),
    (word_set("digital nines"), {9}),
)
_USUAL_MODULI = {2, 10, 12, 100, 1000}
"""For parity, a clock, and the last few digits."""
MAX_SMALL_MODULUS = 10
"""One this small divides many gaps by chance, so it excuses only a result that is reduced by it."""
_WRAPS = word_set("wrap wraps wrapping circular cyclic odometer seat seats seated")


def scales(claim: NumericClaim) -> Iterator[float]:
    """The factors by which the stated result may differ from the work: `45 * 4 = 3 hours`."""
    if "%" in claim.operations or claim.says(_PERCENT):
        yield from (100, 0.01, 1e4)
    if any(part.unit.startswith("$") for part in claim.parts) and claim.mentions({"cents"}):
        yield from (100, 0.01)
    if claim.says({"basis", "bps"}):
        yield 1e4
    if any(part.unit.startswith(("°", "deg", "rad")) or part.name == "pi" for part in claim.parts):
        yield from (180 / math.pi, math.pi / 180)
    yield from (scale for word, scale in SCALES.items() if claim.says({word, f"{word}s"}))
    worked = {unit for part in claim.worked.walk() for unit in _units(part.unit)}
    stated = {unit for part in claim.stated.walk() for unit in _units(part.unit)}
    if stated - worked or claim.mentions(_LARGE):
        yield from (scale for prefix in _PREFIXES for scale in (prefix, 1 / prefix))
    dimensions = (1, 2, 3) if _POWER.search(claim.stated.unit) else (1,)
    for sizes in _SIZES:
        for unit in sizes.keys() & stated - worked:
            others = [1] if "" in sizes else sizes.values()
            yield from ((other / sizes[unit]) ** power for other in others for power in dimensions)


def is_converted(old: Node, new: Node) -> bool:
    """Whether the new number is the old measure in another unit, as 200 is `$2` in cents."""
    if old.value is None or new.value is None:
        return False
    units = {unit for part in old.walk() for unit in _units(part.unit.replace("$", "dollar "))}
    factors = (
        sizes[unit] / other for sizes in _SIZES for unit in sizes.keys() & units for other in sizes.values()
    )
    return any(factor != 1 and close(old.value * factor, new.value) for factor in factors)


def _units(phrase: str) -> list[str]:
    """The first few words after a number, each unit by its one name, and a speed as one word."""
    stems = map(singular, phrase.replace(" per ", " / ").split()[:4])
    names = " ".join(UNITS[stem][1] if stem in UNITS else stem for stem in stems)
    speeds = names.replace("kilometer / hour", "kph").replace("mile / hour", "mph")
    return speeds.replace("meter / second", "meter/second").split()


def moduli(claim: NumericClaim) -> Iterator[float]:
    """The numbers modulo which the claim may be meant: `22 + 5 = 3` on a clock, `5 + 4 = 2` in Z_7."""
    context, sentence = claim.context, claim.link.sentence
    if any(part.unit.startswith(("°", "deg")) for part in claim.parts):
        yield 360
    elif any(part.unit.startswith("rad") or part.name == "pi" for part in claim.parts):
        yield from [2 * math.pi] if size(claim.value - claim.claimed) < 3 * math.pi else []
    if written := [part.args[1].value for part in claim.parts if part.op == "mod"]:
        yield from (modulus for modulus in written if isinstance(modulus, int) and modulus)
        return
    yield from stated_moduli(claim.nearby)
    named = context.conventions.integers | integers_in(sentence.lower)
    if context.is_modular(sentence):
        reduced = min(size(claim.value), size(claim.claimed))
        yield from (one for one in context.moduli(sentence) if reduced < one or one > MAX_SMALL_MODULUS)
        is_said = speaks_of_a_modulus(sentence.lower, sentence.words) or context.conventions.has_modulus
        yield from (one for one in (named if is_said else set()) | _USUAL_MODULI if reduced < one)
    lengths = {length for cues, cycle in _CYCLES if claim.mentions(cues) for length in cycle}
    lengths |= named if claim.mentions(_WRAPS) else set()
    yield from (length for length in lengths if _is_wrapped(claim, length))


def _is_wrapped(claim: NumericClaim, length: int) -> bool:
    """Whether the work runs off the end of the cycle, and the result lies on it."""
    if not (isinstance(claim.value, int) and isinstance(claim.claimed, int)):
        return False
    if claim.worked.op not in ("+", "-") and length not in (9, 10, *_WORD_SIZES):
        return False  # Hours and dates are added, and not multiplied.
    is_signed = length in _WORD_SIZES and 2 * abs(claim.claimed) <= length
    return (0 <= claim.claimed <= length or is_signed) and not 0 < claim.value < length // (1 + is_signed)
