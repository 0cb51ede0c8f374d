"""Reads the unit from the words after a number, and converts between units with pint."""

import math
import re
from collections import Counter
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from rafs.maths.words import FUNCTION_WORDS, NUMBER_WORDS, OPERATOR_WORDS, UNITS, singular, word_set

_FAMILIES = (
    {"cent": 1, "penny": 1, "nickel": 5, "dime": 10, "quarter": 25, "dollar": 100},
    {"second": 1, "minute": 60, "hour": 3600},
    {"inch": 1, "foot": 12, "yard": 36},
    {"centimeter": 1, "meter": 100, "kilometer": 100_000},
    {"cup": 1, "pint": 2, "quart": 4, "gallon": 16},
)
"""Sizes of the coins, which pint lacks, and of the commonest units, which spares most traces its loading."""
_UNFIXED = word_set("day week month year decade century ton euro degree radian dozen pair")
"""These convert to nothing: a day may be a working day, a ton has three sizes and a degree two meanings."""
_SPEEDS = {"mph": ("mile", "hour"), "kph": ("kilometer", "hour")}
_POWERS = {"square": 2, "sq": 2, "cubic": 3, "2": 2, "3": 3}
_ONE = r"(?:(square|sq|cubic) )?([a-z$]+)(?: \^ ?(?:\{ )?([23])\b(?: \})?)?"
_UNIT = re.compile(rf"{_ONE}(?:(?:(?: of [a-z]+)? (?:/|per|each|every)| an?) {_ONE})?")
_ENDS_UNIT = word_set("/ per each every and or but so then is are was were which")
"""After the unit, these bring in a further rate, or a clause to which the next number belongs."""

Unit = tuple[tuple[str, int], ...]
"""Names of units or of things counted, each with its power: `(("mile", 1), ("hour", -1))`."""


@lru_cache(maxsize=1024)
def read_unit(words: str) -> Unit | None:
    """Read the unit that some words start with.

    Args:
        words: The words after a number, from `Node.unit`.

    Returns:
        The unit, or `None` if the words name none, change the number (`2 dozen`) or run on.

    Example:
        >>> read_unit("miles per hour on average")
        (('mile', 1), ('hour', -1))
    """
    match, listed = _UNIT.match(words), words.split()
    if not match or not (OPERATOR_WORDS.isdisjoint(listed) and NUMBER_WORDS.isdisjoint(listed)):
        return None
    if "^" in (rest := words[match.end() :]) or not _ENDS_UNIT.isdisjoint(rest.split()):
        return None
    unit: list[tuple[str, int]] = []
    for sign, (before, word, after) in ((1, match.groups()[:3]), (-1, match.groups()[3:])):
        if word in FUNCTION_WORDS:
            return None
        if word:
            name, power = UNITS.get(singular(word), ("", singular(word)))[1], _POWERS.get(before or after, 1)
            unit += zip(_SPEEDS.get(name, (name,)), (sign * power, -sign * power), strict=False)
    return tuple(unit)


def conversion_factor(unit: Unit, wanted: Unit) -> Fraction | None:
    """Find how many of one unit make another.

    Args:
        unit: The unit to convert from.
        wanted: The unit to convert to.

    Returns:
        The size of `unit` in `wanted`, or `None` if they measure different things.

    Example:
        >>> conversion_factor(read_unit("square yards"), read_unit("square feet"))
        Fraction(9, 1)
    """
    powers = Counter[str]()
    for name, power in (*unit, *((name, -power) for name, power in wanted)):
        powers[name] += power
    left = {name: power for name, power in powers.items() if power}
    factor = Fraction(1)
    for sizes in _FAMILIES:
        members = {name: power for name, power in left.items() if name in sizes}
        if not sum(members.values()):
            factor *= math.prod(Fraction(sizes[name]) ** left.pop(name) for name in members)
    kinds = [UNITS[name][0] if name in UNITS and name not in _UNFIXED else "" for name in left]
    if not left:
        return factor
    if not {"", "money"}.isdisjoint(kinds) or (
        len(set(kinds)) == len(kinds) and {*kinds} != {"length", "volume"}
    ):
        return None
    rest: Any = math.prod(_registry().Quantity(Fraction(1), name) ** power for name, power in left.items())
    return factor * Fraction(rest.to_root_units().magnitude) if rest.dimensionless else None


@cache
def _registry() -> Any:
    import pint  # It takes half a second to load.

    return pint.UnitRegistry(non_int_type=Fraction)
