"""Picks out the value that a sentence states."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rafs.maths.words import CARDINALS
from rafs.reading.sentences import DISPLAY, INLINE
from rafs.reading.spans import Span, trimmed
from rafs.reading.words import ANNOUNCING, CIRCUMSTANTIAL, CONCLUDING, EXPLAINING, SUBORDINATING

MAX_SENTENCE = 2_000
"""Characters at the end of a sentence that are searched for its value."""

_VOTES = {
    "result": 5.0,  # 3 * 4 = 12
    "emphasised": 4.0,  # **12**
    "just worked out": 2.5,  # the result of the sentence before
    "announced": 2.0,  # is 12
    "drawn": 1.0,  # 5 + 6 = 11, so he is 12
    "circumstantial": -1.0,  # in 12 days
    "given": -1.5,  # the problem has it
    "aside": -2.0,  # because 12 were left
    "adjective": -2.0,  # the 12th, a 12-foot pole
    "denied": -3.0,  # not 12
    "symbolic": -5.0,  # $x$
    "bracketed": -3.0,  # (12 a day)
    "spelled": -4.0,  # twelve
    "operand": -4.5,  # 12 + 3
    "superseded": -6.0,  # a result with another after it
}
"""What the words around a value say for or against its being the answer."""

_DRAWING = CONCLUDING.union(ANNOUNCING)
_LEAST_VOTES = -4.0
"""A value with fewer votes is no answer, even if it is the only one."""
_LEAST_PART = _VOTES["given"]
"""A part of an answer may happen to equal a given, but has nothing more against it."""

# A dollar sign opens maths only if the next one can close it; otherwise it is money.
_DOLLARS = (
    r"\$(?![\d,.]++\s++[A-Za-z]{2})(?:[^$\\\n]|\\.)++(?<![\s=(*+/-])\$(?![\d<])"
    r"|\$[ ][^$\n]++(?<=[ ])\$(?![ ]?[\d<])"
)
_NUMBER = r"(?:\d{1,3}(?:,\d{3})++(?!\d)|\d++)(?:\.\d++)?|\.\d++"
_NUMBERS = re.compile(rf"(?:{_NUMBER})(?:/\d++)?")
_FACTOR = rf"(?:(?:{_NUMBER})(?:π|[a-z](?![A-Za-zà-öø-ÿ'.-]))?|π|√\(?\d++\)?|sqrt\(\d++\))"
_BOUND = r"[-+−]?(?:[\d./]++|∞|[Ii]nf(?:inity)?)"
_BRACKETED = rf"(?!\[\d{{1,3}}(?:,\d{{3}})++\])[(\[]{_BOUND}(?:,\s?{_BOUND})++[)\]]"
_LARGER = r"\d++[ ]?(?:h|hrs?|hours?|min(?:ute)?s?|ft|feet)"
_SMALLER = r"\d++[ ]?(?:min(?:ute)?s?|s|sec(?:ond)?s?|inch(?:es)?|in(?![ ]\w))\b"
_PLAIN = rf"""(?<![^\W\u3040-\u9fff\uac00-\ud7a3])(?<![.^])(?:(?<![\d)]\s)[-−])?(?:\\?[$€£])?(?:
      \d{{1,2}}:\d\d(?![\d:])(?:\s?[AaPp]\.?[Mm]\b)?
    | {_LARGER}(?:(?:,(?![ ]{_SMALLER}[ ][a-z]))?[ ](?:and[ ])?{_SMALLER}){{1,2}}
    | \\[dt]?frac\{{[^{{}}]++\}}\{{[^{{}}]++\}}
    | {_BRACKETED}(?:[ ]?(?:or|U|∪)[ ]?{_BRACKETED})*+
    | (?:\d++[ ](?=\d++/\d))?{_FACTOR}(?:(?:[/^:]|[ ]or[ ]\$?)?{_FACTOR})*+
      (?:\\?%|°|[万亿]|[ ](?:billion|mill[oó]n(?:es)?|milh(?:ão|ões)|[Mm]illion(?:en)?))?
)"""
_ITEM = re.compile(
    rf"(?P<formula>{DISPLAY}|{INLINE}|{_DOLLARS})|<<[^<>]*+>>|(?P<plain>{_PLAIN})"
    r"|(?P<word>equal[ ]to|\\?[A-Za-zÀ-ÖØ-öø-ÿ][A-Za-zÀ-ÖØ-öø-ÿ']*+(?:(?<=ty)-[a-z]++)?|[是为共得有剩每第])"
    r"|(?P<sign>[=≈:,()+×÷/-]|(?<!\*)\*(?!\*))",
    re.VERBOSE,
)
_EQUALS = ("=", "≈", "\\approx", "\\equiv", "equals", "equal to")
_OPERATORS = ("+", "-", "*", "×", "÷", "/", "x", "\\times", "\\cdot", "\\div", "plus", "minus", "divided")
_STRUCTURE = re.compile(r"\\[A-Za-z]+|\\.|[{}=≈]")
_OPENER = re.compile(r"\\[(\[]")
_CONJUNCTION = re.compile(r"[,;和]|\b(?:and|y|e|et|und)\b")
_REST_OF_CLAUSE = re.compile(r"[^\n,;.。，]{1,40}")
_ADJECTIVE = re.compile(r"st\b|nd\b|rd\b|th\b|-[A-Za-z]")


class _Value(NamedTuple):
    span: Span
    traits: set[str]

    @property
    def votes(self) -> float:
        return sum(_VOTES[trait] for trait in self.traits)


def stated_value(text: str, sentence: Span, problem: str) -> Span | None:
    """The value that a sentence is about: the one with the most votes, and the last of equals."""
    values = _weighed_values(text, sentence, problem)
    results = [
        one
        for one in values
        if "result" in one.traits or ("drawn" in one.traits and "given" not in one.traits)
    ]
    for value in results[:-1]:
        value.traits.add("superseded")
    votes, best = max(((value.votes, value.span) for value in values), default=(0.0, None))
    return best if votes >= _LEAST_VOTES else None


def stated_parts(text: str, sentence: Span, problem: str) -> list[Span]:
    """The values of a sentence that lists several, such as "9 hens and 5 goats"; otherwise nothing."""
    parts = [value.span for value in _weighed_values(text, sentence, problem) if value.votes >= _LEAST_PART]
    is_list = all(_CONJUNCTION.search(text, a.end, b.start) for a, b in pairwise(parts))
    return parts if is_list and len(parts) > 1 else []


def with_unit(text: str, value: Span) -> str:
    """A value with the rest of its clause, which starts with its unit if it has one."""
    rest = _REST_OF_CLAUSE.match(text, value.end)
    return text[value.start : value.end] + (rest[0] if rest else "")


def numbers_in(text: str) -> set[str]:
    """The numbers that a text writes in digits."""
    return {number.replace(",", "") for number in _NUMBERS.findall(text)}


def _weighed_values(text: str, sentence: Span, problem: str) -> list[_Value]:
    """The values of a sentence, with the traits that the problem and the sentence before give them too."""
    start = max(sentence.start, sentence.end - MAX_SENTENCE)
    values = list(_values(text, start, sentence.end))
    if not values:
        return values
    last_result = text[max(0, start - MAX_SENTENCE // 5) : start].rpartition("=")[2][:40]
    sources = {"just worked out": last_result, "given": problem[-MAX_SENTENCE:]}
    numbers = {trait: set(_NUMBERS.findall(source)) for trait, source in sources.items()}
    for span, traits in values:
        written = text[span.start : span.end].lstrip("\\$€£").rstrip("\\%")
        traits.update(trait for trait in numbers if written in numbers[trait])
    return values


def unwrapped(text: str, span: Span) -> Span:
    """The span without the emphasis, closing marks and maths delimiters around it.

    It may start inside a formula, as after the label of `\\[ \\text{Answer:} 6 \\]`.
    """
    start, end = trimmed(text, *span, " \t\r\n*`∴")
    cell_edge = "|" if text.count("|", start, end) == 1 else ""
    end = start + len(text[start:end].rstrip(f" \t\r\n*`.,;。✓✔✅∎{cell_edge}"))
    item = _ITEM.match(text, start, end)
    if item and item.lastgroup == "formula" and item.end() == end:
        return _inside(text, Span(start, end))
    if text.endswith(("\\]", "\\)"), start, end) and not _OPENER.search(text, start, end):
        return trimmed(text, start + (text[start] == "}"), end - 2, " \t\r\n.")
    return Span(start, end)


def _values(text: str, start: int, end: int) -> Iterator[_Value]:
    """Each number and formula, with the traits that its neighbours give it."""
    items = [item for item in _ITEM.finditer(text, start, end) if item.lastgroup]
    written = ["", *(item[0].lower() for item in items), ""]
    wants_equation = "equation" in written
    clause, depth, seen, concluded = "", 0, False, False
    for item, before, this, after in zip(items, written, written[1:], written[2:], strict=False):
        if item.lastgroup in ("formula", "plain") or this.partition("-")[0] in CARDINALS:
            span, solved = Span(*item.span()), False
            if item.lastgroup == "formula":
                span = _inside(text, span)
                result = _result(text, span)
                span, solved = span if wants_equation and before in ("is", ":") else result, result != span
            operand = before in _OPERATORS or after in _OPERATORS or after == "="
            condition = solved and (before in CIRCUMSTANTIAL or before in SUBORDINATING)
            explains = seen and (depth > 0 or clause in EXPLAINING)
            is_result = (solved or (before in _EQUALS and not operand)) and not (condition or explains)
            traits = {
                "result": is_result,
                "emphasised": text.endswith("**", 0, item.start()),
                "announced": before in ANNOUNCING or before == ":",
                "circumstantial": before in CIRCUMSTANTIAL,
                "aside": bool(clause) and not is_result,
                "adjective": bool(_ADJECTIVE.match(text, item.end())),
                "symbolic": item.lastgroup == "formula" and text[span.start : span.end].isalpha(),
                "denied": before == "not",
                "bracketed": depth > 0,
                "spelled": item.lastgroup == "word",
                "operand": operand,
                "drawn": concluded and before in _DRAWING and not (clause or operand or depth),
            }
            if text[span.start : span.end] not in ("", "\\boxed{}"):
                seen = seen or not (traits["symbolic"] or traits["spelled"])
                yield _Value(span, {trait for trait, holds in traits.items() if holds})
        elif this in SUBORDINATING:
            clause = this
        elif this in (",", ":") or this in CONCLUDING:
            clause, concluded = "", concluded or (seen and this in CONCLUDING)
        elif this in ("(", ")"):
            depth = max(0, depth + (1 if this == "(" else -1))


def _inside(text: str, formula: Span) -> Span:
    width = 2 if text[formula.start] == "\\" or text[formula.start + 1] == "$" else 1
    start, end = trimmed(text, formula.start + width, formula.end - width, " \t\r\n.,;")
    return Span(start, end - text.endswith("\\", start, end))  # What is left of a closing `\,`.


def _result(text: str, formula: Span) -> Span:
    """What follows a formula's last equals sign. A list such as `x = 1, y = 2` stays whole."""
    depth, start = 0, formula.start
    for sign in _STRUCTURE.finditer(text, *formula):
        depth += (sign[0] == "{") - (sign[0] == "}")
        if depth == 0 and sign[0] in _EQUALS:
            if start > formula.start and ", " in text[start : sign.start()]:
                return formula
            start = sign.end()
    closer = text.find("\\end{", start, formula.end)
    inside_environment = closer >= 0 and "\\begin{" not in text[start:closer]
    return trimmed(text, start, closer if inside_environment else formula.end, " \t\r\n.,&")
