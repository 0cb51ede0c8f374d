"""Reads the unit of measure from the words after a number. pint knows how units convert."""

import re
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from rafs.maths.words import UNITS, singular

_CALENDAR = frozenset(["day", "week", "month", "year", "decade", "century"])
"""A day may be a working day, and a month has no fixed length, so these convert to nothing."""
_COINS = {"dollar": 100, "cent": 1, "penny": 1, "nickel": 5, "dime": 10, "quarter": 25}
_SPEEDS = {"mph": ("mile", "hour"), "kph": ("kilometer", "hour")}
_UNSURE = frozenset(["ton", "euro", "degree", "radian", "dozen", "pair"])
"""A ton has three sizes and a degree two meanings."""
_POWERS = {"square": 2, "sq": 2, "cubic": 3, "^ 2": 2, "^ 3": 3, "²": 2, "³": 3}
_ONE = r"(?:(square|sq|cubic) )?([a-z$]+)(?: (\^ [23]|[²³]))?"
_UNIT = re.compile(rf"{_ONE}(?: (?:/|per|an?|each) {_ONE})?")

Unit = tuple[tuple[str, int], ...]
"""Names of units, each with its power: `(("mile", 1), ("hour", -1))`."""


class Measure(NamedTuple):
    """A unit's size in base units, and the power of each dimension in it."""

    scale: Fraction
    dimensions: frozenset[tuple[str, int]]


def read_unit(words: str) -> Unit | None:
    """Read the unit that some words start with.

    Args:
        words: The words after a number, from `Node.unit`.

    Returns:
        The unit, or `None` if they start with no unit of measure, or with a rate of something else.

    Example:
        >>> read_unit("miles per hour on average")
        (('mile', 1), ('hour', -1))
    """
    if not (match := _UNIT.match(words)):
        return None
    unit: list[tuple[str, int]] = []
    for sign, (before, word, after) in ((1, match.groups()[:3]), (-1, match.groups()[3:])):
        if not word:
            continue
        _, name = UNITS.get(singular(word), ("", ""))
        if not name or name in _UNSURE or word == "in":
            return None
        power = sign * _POWERS.get(before or after, 1)
        unit += zip(_SPEEDS.get(name, (name,)), (power, -power), strict=False)
    return tuple(unit)


def measure(unit: Unit, *, convert: bool = True) -> Measure:
    """The size and the dimensions of a unit. Without `convert`, each name is a dimension of its own."""
    scale, powers = Fraction(1), dict[str, int]()
    for name, power in unit:
        size, dimensions = _base(name) if convert else (Fraction(1), {name: 1})
        scale *= size**power
        for dimension, exponent in dimensions.items():
            powers[dimension] = powers.get(dimension, 0) + exponent * power
    return Measure(scale, frozenset(item for item in powers.items() if item[1]))


@cache
def _base(name: str) -> tuple[Fraction, dict[str, int]]:
    if name in _COINS:
        return Fraction(_COINS[name]), {"[money]": 1}
    if name in _CALENDAR:
        return Fraction(1), {name: 1}
    quantity = _registry().Quantity(Fraction(1), name).to_root_units()
    return Fraction(quantity.magnitude), {key: int(power) for key, power in quantity.dimensionality.items()}


@cache
def _registry() -> Any:
    import pint  # It takes half a second to load, which most traces never need.

    return pint.UnitRegistry(non_int_type=Fraction)
