"""Tables of English words that carry mathematical meaning."""

import re
from collections.abc import Iterator
from fractions import Fraction


def word_set(words: str) -> frozenset[str]:
    """A table written as running text."""
    return frozenset(words.split())


_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_TEENS = "sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PARTS = "third fourth fifth sixth seventh eighth ninth tenth"

CARDINALS = {word: n for n, word in enumerate(f"{_ONES} {_TEENS}".split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), start=2)
}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
PARTS = {"half": 2, "quarter": 4} | {word: n for n, word in enumerate(_PARTS.split(), start=3)}
MULTIPLES = {
    word: n
    for n, words in {
        2: "twice double doubled doubles pair couple",
        3: "thrice triple tripled triples",
        4: "quadruple quadrupled",
    }.items()
    for word in words.split()
}

# Units that convert into one another, by what they measure. Each spelling maps to its first one.
_MEASURES = {
    "time": "second sec s, minute min, hour hr h, day, week, month, year yr, decade, century",
    "length": "inch inche in, foot feet ft, yard yd, mile mi, millimeter mm, centimeter centimetre cm,"
    " meter metre m, kilometer kilometre km",
    "mass": "ounce oz, pound lb, ton, milligram mg, gram g, kilogram kilo kg",
    "volume": "teaspoon tsp, tablespoon tbsp, cup, pint, quart, gallon, milliliter ml, liter litre l",
    "money": "dollar $ usd buck, cent, penny pennie, nickel, dime, quarter, euro",
    "angle": "degree, radian",
    "speed": "mph, kph",
    "group": "dozen, pair",
}
UNITS = {
    spelling: (kind, unit.split()[0])
    for kind, units in _MEASURES.items()
    for unit in units.split(",")
    for spelling in unit.split()
}

# Beside a formula, these words do arithmetic of their own, so the formula is not the whole claim.
OPERATOR_WORDS = word_set(
    "times plus minus than divided multiplied twice double triple half third thirds quarter quarters fourth"
    " fourths fifth fifths tenth tenths squared cubed root power percent percentage dozen dozens hundred"
    " hundreds thousand thousands million millions billion trillion tens ones remainder modulo mod base"
    " choose factorial negative over out reciprocal am pm"
)
# A phrase that ends with one of these leads into what comes next, so it is not a unit: `1 or -1`.
LEADING_WORDS = word_set(
    "and or but to is are was were be of by from with at on for than as then so if when where since because"
    " that the a an gives get equals becomes yields us thus hence therefore while not implies means"
)
FUNCTION_WORDS = word_set(
    "a an the of in on at to for from by with and or but so if is are was were be been it its he she they"
    " his her their them we our you i this that these those there then than as per each every has have had"
    " will would can do does did not which who what how many much more s"
)


_LETTERS_ONLY = bytes(byte if bytes([byte]).islower() else ord(" ") for byte in range(256))


def lower_words(text: str) -> list[str]:
    """The runs of the letters a to z. Translating bytes is several times as fast as a regular expression."""
    return text.encode("ascii", "replace").translate(_LETTERS_ONLY).decode().split()


def singular(word: str) -> str:
    """A crude stem, enough to match `boxes` with `box`."""
    if len(word) > 2 and word[-1] == "s" and word[-2] != "s":
        if word.endswith("ies"):
            return word[:-3] + "y"
        if word.endswith(("scarves", "loaves", "calves", "shelves", "wolves")):
            return word[:-3] + "f"
        return word[:-2] if word.endswith(("xes", "ches", "shes", "sses", "oes")) else word[:-1]
    return word


_CARDINAL = f"(?:{'|'.join(sorted(CARDINALS, key=len, reverse=True))})"
_SPELLED = re.compile(
    rf"\b(?:(?P<whole>{_CARDINAL}(?:[- ]{_CARDINAL})?)\b(?: (?P<scale>{'|'.join(SCALES)}))?"
    rf"(?:[- ](?P<part>{'|'.join(PARTS)})s?)?|(?P<alone>half|dozen|{'|'.join(MULTIPLES)})"
    rf"|an? (?P<one_part>{'|'.join(PARTS)})|an? (?P<one_scale>{'|'.join(SCALES)}))\b"
)
NUMBER_WORDS = frozenset({*CARDINALS, *SCALES, *PARTS, *MULTIPLES})


def spelled_numbers(text: str) -> Iterator[tuple[int | Fraction, int, int]]:
    """Each number that lower-case `text` spells out (`fifty-four`, `two thirds`, `twice`), with its place."""
    for match in _SPELLED.finditer(text):
        value: int | Fraction = 1
        if match["whole"]:
            value = sum(CARDINALS[word] for word in match["whole"].replace("-", " ").split())
        for word in match.group("scale", "part", "alone", "one_part", "one_scale"):
            if word in PARTS:
                value = Fraction(value, PARTS[word])
            elif word:
                value *= SCALES.get(word) or MULTIPLES[word]
        yield value, match.start(), match.end()
