"""The numbers that a solution may use without being given them, such as the 60 minutes of an hour."""

from rafs.maths import Real
from rafs.maths.words import singular, word_set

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


def is_common_knowledge(number: Real, *vocabularies: frozenset[str]) -> bool:
    """Whether a reader would supply this number unasked, given the words around it."""
    cues = _KNOWN.get(number) if isinstance(number, int) else _COINS.get(float(number))
    return number in ALWAYS_KNOWN or (cues is not None and any(cues & words for words in vocabularies))


def conversion_factors(words: frozenset[str]) -> list[int]:
    """The factors between units that these words call to mind."""
    return [factor for factor, cues in _CONVERSIONS.items() if not cues.isdisjoint(words)]
