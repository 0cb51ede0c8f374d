"""Writes a trace's numerals as English does, so that its answer can be found in any language."""

import re

from rafs.maths.answers.spelling import half_width
from rafs.reading.language import ENGLISH, detect_language, separators
from rafs.reading.localised import find_marks, rewritten

_MAY_DIFFER = re.compile(r"[0-9](?:\{?\\?,\}?\d|[. ]\d{3}(?!\d))")
_PADDING = re.compile(r"(?<![\d.,:])0++(?=[1-9]\d*+\.\d)|(?<![\d.,:])0+(?=0\.\d)")


def with_english_numerals(text: str, problem: str) -> str:
    """The text with half-width characters and a decimal point, and with every offset unchanged.

    A text with too few words to tell follows the problem's language. Zeros pad a number that grew shorter.
    """
    text = half_width(text)
    if (" the " in text and " the " in problem) or not _MAY_DIFFER.search(text):
        return text
    own = detect_language(text)
    language = own
    if own == ENGLISH:
        language = detect_language(problem if " the " in text else f"{problem} {text}")
    if language == ENGLISH:
        return text
    decimal = separators(own if " the " in text else language).decimal
    marks = find_marks(text, language, decimal=decimal)
    return rewritten(text, [mark for mark in marks if mark.kind in ("numeral", "decimal")])


def unpadded(answer: str) -> str:
    """An answer from `with_english_numerals`, without the zeros that kept its place."""
    return _PADDING.sub("", answer)
