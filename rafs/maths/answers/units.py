"""The unit that an answer states, which its key leaves out."""

import re
from typing import NamedTuple

from rafs.maths.answers.spelling import plain_text
from rafs.maths.words import UNITS, singular

# Spellings beyond those that the working is read with, each after its name there.
_SPELLINGS = """
    millimeter millimetre 毫米; centimeter centímetro centimètre zentimeter 厘米; meter metro mètre 米;
    kilometer kilómetro quilômetro kilomètre 千米 公里; gram gramo grama gramme gramm 克;
    kilogram kilogramo quilograma kilogramme kilogramm 千克 公斤; liter litro 升; milliliter millilitre 毫升;
    second segundo seconde sekunde sekunden 秒; minute minuto minuten 分钟;
    hour hora heure stunde stunden 小时; day día dia jour tage 天;
    degree °; radian rad; cent ¢; euro €; pound £
"""
_NAMES = {spelling: name for spelling, (kind, name) in UNITS.items() if kind != "group"} | {
    spelling: line.split()[0] for line in _SPELLINGS.split(";") for spelling in line.split()
}
_LADDERS = ("day hour minute second", "yard foot inch", "pound ounce")
_SPEEDS = {"mph": "miles/h", "kph": "km/h", "kmh": "km/h"}
_POWERS = {"square": 2, "sq": 2, "squared": 2, "平方": 2, "²": 2, "2": 2} | dict.fromkeys(
    ("cubic", "cu", "cubed", "立方", "³", "3"), 3
)
_NAME = r"[^\W\d_²³]++|[°¢€£]"
_UNIT = re.compile(
    rf"(?P<before>(?:square|sq|cubic|cu)\.? |平方|立方)?(?P<name>{_NAME})\.?"
    r"(?: ?\^? ?(?P<after>[23²³]|squared|cubed)(?!\w))?"
    rf"(?: ?(?:/|per ) ?(?P<per>{_NAME}))?"
)
_CURRENCY = re.compile(r"\s*+\\?([$€£]) ?[\d.,]++(?!.*\$)")
_VALUE = re.compile(r"(?:\w ?= ?)?(?:[-+\d.,/ ()^√π]|\\(?:[dt]?frac|sqrt|pi|times|cdot))++")
_COUNT = re.compile(r"(\d{1,9}) ?([a-z]++)\.?")
_COMPOUND = re.compile(rf"{_COUNT.pattern}(?:,? (?:and )?{_COUNT.pattern})++")
_DEGREES = re.compile(r"\^ ?\{?\\circ\}?|\\degree")


class Unit(NamedTuple):
    """Such as square meters, or miles per hour."""

    name: str
    power: int = 1
    per: str | None = None


def stated_unit(text: str) -> Unit | None:
    """The unit of the quantity that the text starts with, if it is a known unit of measure."""
    plain = plain_text(_DEGREES.sub("°", text)).lower()
    value = _VALUE.match(plain.lstrip("\\€£"))
    rest = value.string[value.end() :] if value else ""
    for word, spelled in _SPEEDS.items():
        rest = rest.replace(word, spelled)
    if (found := _UNIT.match(rest)) and (name := _name(found["name"])):
        # `5 in total` states no inches, and `5 feet 2 inches` has two units.
        is_word = found["name"] == "in" and rest[found.end() :].strip(" .")
        if is_word or re.match(r",? ?(?:and )?\d", rest[found.end() :]):
            return None
        power = _POWERS.get((found["before"] or found["after"] or "").strip(". "), 1)
        return Unit(name, power, _name(found["per"] or ""))
    currency = _CURRENCY.match(text)
    return Unit(_NAMES[currency[1]]) if currency else None


def compound_measure(text: str) -> tuple[tuple[int, str], ...] | None:
    """The counts and units of a text such as `3 h 45 min`, or `None` if it is anything else."""
    if not _COMPOUND.fullmatch(text):
        return None
    parts = tuple((int(count), _name(word) or "") for count, word in _COUNT.findall(text))
    units = " ".join(unit or "?" for _, unit in parts)
    return parts if any(units in ladder for ladder in _LADDERS) else None


def units_differ(first: str, second: str) -> bool:
    """Whether both texts state a unit, and not the same one. `miles` may be short for `miles per day`."""
    if second.isdigit() or not (b := stated_unit(second)) or not (a := stated_unit(first)):
        return False
    return (a.name, a.power) != (b.name, b.power) or (a.per != b.per and None not in (a.per, b.per))


def _name(word: str) -> str | None:
    return _NAMES.get(word) or _NAMES.get(singular(word))
