"""Answers that are not expressions: choices, clock times, mixed units, numerals in a base, and phrases."""

import re
from fractions import Fraction

from rafs.maths.answers.keys import Key, unordered
from rafs.maths.answers.question import Question
from rafs.maths.answers.spelling import plain_text
from rafs.maths.answers.units import compound_measure
from rafs.maths.words import spelled_numbers

EMPTY_SET: Key = ("set", unordered([]))

_CHOICE = re.compile(
    r"(?:(?i:option|choice|opción|opção|alternativa)(?: |\\?_)?)?"
    r"(?:\( ?(?P<bracketed>[A-Ja-j])(?: ?\)|$)|(?P<bare>[A-Ja-j])(?:[).:](?= |$)|(?=\.\d)|$))"
    r"(?P<rest>[ :.].*)?"
)
_MORE_CHOICES = re.compile(r"\( ?[A-J] ?\)|^ ?(?:or|and)\b")
_CHOICES = re.compile(
    r"(?:(?i:options?|choices?) )?(?:\(? ?[A-J] ?\)?(?:[ ,;&和]|and\b|[ye] |et |und )*+){2,10}"
)
_CLOCK = re.compile(
    r"(?P<hour>[01]?\d|2[0-4])(?: ?: ?(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?"
    r" ?(?:(?P<half>[ap])\.? ?m|(?P<oclock>o'clock))?",
    re.IGNORECASE | re.ASCII,
)
_NUMERAL = re.compile(
    r"(?P<sign>-?)(?P<digits>\d[\dA-F]{0,199}|[A-F][\dA-F]{1,199})(?:\.(?P<part>[\dA-F]{1,50}))?"
    r"(?: ?_ ?| \(?(?:in )?base )(?P<base>\d\d?)\)?",
    re.ASCII,
)
_NOTHING = re.compile(r"none|(?:the )?empty set|no (?:real )?(?:solution|root)s?")


def choice_letter(text: str, question: Question) -> str | None:
    """The capital of an answer such as `B`, `(B) 25` or `option B`. A small letter needs options to match."""
    match = _CHOICE.fullmatch(text)
    if not match or _MORE_CHOICES.search(match["rest"] or ""):
        return None
    letter: str = match["bracketed"] or match["bare"]
    return letter.upper() if letter.isupper() or letter.upper() in question.options() else None


def choice_letters(text: str, question: Question) -> list[str]:
    """The letters of `BD`, `B, D` or `(B) and (D)`, where the problem lists these as options."""
    if not _CHOICES.fullmatch(text):
        return []
    letters, options = re.findall(r"[A-J](?![a-z])", text), question.options()
    is_an_option = text in map(plain_text, options.values())  # Such as the side `BD`.
    is_choice = len(letters) == len(options.keys() & letters) and not is_an_option
    return letters if is_choice and not question.wants_order() else []


def notation_key(text: str, question: Question) -> Key | None:
    """The key of an answer in one of these notations, or `None`."""
    if clock := _CLOCK.fullmatch(text):
        return _clock_key(clock, question)
    if numeral := _NUMERAL.fullmatch(text):
        return _numeral_key(numeral, question)
    words = text.lower()
    if parts := compound_measure(words):
        return ("measure", *parts)
    if _NOTHING.fullmatch(words):
        return EMPTY_SET
    if words[:1].isalpha():
        return next((value for value, *place in spelled_numbers(words) if place == [0, len(words)]), None)
    return None


def _clock_key(clock: re.Match[str], question: Question) -> Key | None:
    """A time on the 24-hour clock. What could be one is one, unless the problem asks for a ratio."""
    half = (clock["half"] or "").lower()
    if not (half or clock["oclock"]) and (not clock["minute"] or question.wants_ratio()):
        return None
    hour = int(clock["hour"])
    if half or (0 < hour < 12 and question.is_afternoon()):
        hour = hour % 12 + (0 if half == "a" else 12)
    return ("time", hour, int(clock["minute"] or 0), int(clock["second"] or 0))


def _numeral_key(numeral: re.Match[str], question: Question) -> Key | None:
    """The digits where the problem sets the base, and otherwise the value."""
    part = numeral["part"] or ""
    digits, base = numeral["digits"] + part, int(numeral["base"])
    if not max(int(digit, 16) for digit in digits) < base <= 16 or base < 2:
        return None
    if digits.isdigit() and question.wants_digits():
        base = 10
    value = Fraction(int(numeral["sign"] + digits, base), base ** len(part))
    return value if part else value.numerator
