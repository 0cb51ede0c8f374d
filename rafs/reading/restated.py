"""Reads an answer that is given in two units, such as "150 cents, or $1.50", as one."""

import re
from fractions import Fraction
from typing import NamedTuple

from rafs.maths.units import conversion_factor
from rafs.maths.words import UNITS
from rafs.reading.found import FoundAnswer
from rafs.reading.phrases import question_of
from rafs.reading.spans import Span, trimmed

REACH = 60
"""Characters on either side of an answer in which its other form is looked for."""

_NAMES = {spelling: name for spelling, (_, name) in UNITS.items() if spelling.isalpha()}
_NAMES |= {f"{spelling}s": name for spelling, name in _NAMES.items() if len(spelling) > 1}
_STYLING = re.compile(r"\\(?:text\w*|mathrm|boxed)|\\[()\[\],; ]|\\(?=\$)|[{}*~]")
_NUMBER = r"(?<![\w.,/^:-])(?:\d{1,3}(?:,\d{3})++|\d++)(?:\.\d++|/[1-9]\d*+)?+"
_SPELLING = rf"(?:{'|'.join(_NAMES)})\b(?! *(?:[\^/]|per\b))"
_PART = re.compile(rf"({_NUMBER}) *({_SPELLING})|\$ *({_NUMBER})(?! *{_SPELLING})")
_FORM = rf"(?:{_PART.pattern})(?:,? +(?:and +)?{_NUMBER} *{_SPELLING})*+"
_CONNECTOR = re.compile(r"\bor\b|\(")
# It is slow to compile and seldom needed, so that is left to its first use.
_TWO_FORMS = rf"(?P<first>{_FORM})[ ,$]*+(?:\(?or\b|\()[ $]*?(?P<second>{_FORM})"
_ASKED = re.compile(r"\b(?:many|number of|in) (?:more |fewer |total )?(?=([a-z]++))")


class _Form(NamedTuple):
    """One way to write a measure. `3 h 45 min` has two parts."""

    span: Span
    parts: list[tuple[Fraction, str]]

    def size_in(self, wanted: str) -> Fraction | None:
        size = Fraction(0)
        for amount, unit in self.parts:
            if (factor := conversion_factor(((unit, 1),), ((wanted, 1),))) is None:
                return None
            size += amount * factor
        return size


def in_one_unit(text: str, found: FoundAnswer, problem: str) -> FoundAnswer:
    """Of two forms of one measure, the one in the unit that the question asks for.

    If it asks for neither, an answer that spans both is the first. Forms that differ at all are a hedge,
    which stays as it is.

    Example:
        >>> text = "240 cm, or 2.4 m"
        >>> in_one_unit(text, FoundAnswer(text, Span(0, 16), marked=True), "How many meters?").text
        '2.4'
    """
    forms = _forms_around(text, found.span)
    if not forms:
        return found
    first, second = forms
    _, unit = first.parts[0]
    size = first.size_in(unit)
    if not size or size != second.size_in(unit):
        return found
    asked = {_NAMES.get(word) for word in _ASKED.findall(question_of(problem).lower())}
    wanted = [form for form in forms if len(form.parts) == 1 and form.parts[0][1] in asked]
    spanned = [
        form for form in forms if found.span.start < form.span.end and form.span.start < found.span.end
    ]
    if len(spanned) == 1 and (spanned[0] in wanted or not wanted):
        return found
    span = (wanted or forms)[0].span
    return found._replace(text=" ".join(_unstyled(text[span.start : span.end]).split()), span=span)


def _forms_around(text: str, answer: Span) -> list[_Form]:
    """The two forms that are joined by "or" or a bracket, and hold the whole answer between them."""
    offset = max(answer.start - REACH, 0)
    if answer.end - answer.start > REACH * 2 or not _CONNECTOR.search(text, offset, answer.end + REACH):
        return []
    near = _unstyled(text[offset : answer.end + REACH])
    start, end = trimmed(near, answer.start - offset, answer.end - offset, " $)")
    for match in re.finditer(_TWO_FORMS, near):
        if match.start() <= start < end <= match.end():
            return [_form(near, Span(*match.span(name)), offset) for name in ("first", "second")]
    return []


def _form(near: str, written: Span, offset: int) -> _Form:
    """The span of a form with one part leaves out the unit after it, as that of any other answer does."""
    parts = list(_PART.finditer(near, *written))
    end = parts[0].end(1) if len(parts) == 1 and parts[0][1] else written.end
    measures = [
        (Fraction((part[1] or part[3]).replace(",", "")), _NAMES[part[2] or "dollar"]) for part in parts
    ]
    return _Form(Span(offset + written.start, offset + end), measures)


def _unstyled(text: str) -> str:
    """The text with spaces for its LaTeX and Markdown styling, so that every offset stays."""
    return _STYLING.sub(lambda styling: " " * len(styling[0]), text)
