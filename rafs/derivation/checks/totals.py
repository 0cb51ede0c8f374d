"""Totals of tables and bullet lists, and the line items of a bill, such as `4 pens at $3 each: $12`."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding
from rafs.derivation.checks.givens import values_in
from rafs.derivation.checks.part import Part
from rafs.derivation.checks.phrases import END, PhraseResult, phrase
from rafs.maths import Chain, Exact, Node, size
from rafs.maths.arithmetic import apply
from rafs.maths.words import OPERATOR_WORDS

MAX_ITEMS = 8
"""The longest list whose total can be refuted: every subset of its items is tried as a fair reading."""
MAX_ROWS = 50
"""Rows above a total that are read."""
_TOTAL_ROW = re.compile(r"\n[ \t]*+(?:([-*•|]) ?)?[ *]*+(?:Grand )?[Tt]otal\**+ ?[:|=]([^\n]*+)")
_AMOUNT = (
    r"[ *]*+(?:\\?\$)?(?P<number>\d{1,3}(?:,\d{3}){1,4}|\d{1,12})(?P<places>\.\d{1,6})?"
    r"(?P<unit>%| [a-z]++)?[ *.]*+"
)
_CELL = re.compile(_AMOUNT)
_ITEM = re.compile(rf"[ \t]*+[-*•] [^\n]{{0,200}}[:=→]{_AMOUNT}")
_RULE = re.compile(r"[-|: \t]++")


def check(part: Part, context: Context) -> Iterator[Finding]:
    """A finding for each number on a row called `Total` that has a column or a list of numbers above it."""
    trace = context.trace
    if "otal" not in trace.text:
        return
    done = max(trace.text.rfind("\n", 0, part.start), 0)
    for row in _TOTAL_ROW.finditer(trace.text, part.start, part.end):
        above = trace.text[done : row.start()].rsplit("\n", MAX_ROWS)[::-1]
        done = row.end()
        if row[1] == "|":
            yield from _columns(row, above, context)
        elif stated := _CELL.fullmatch(trace.text, *row.span(2)):
            bullets = _while_marked(above, ("- ", "* ", "• "))
            yield from _judge([_ITEM.fullmatch(line) for line in bullets], stated, context)


def _while_marked(lines: list[str], marks: tuple[str, ...]) -> list[str]:
    """The lines up to the first that has none of these marks."""
    return lines[: next((at for at, line in enumerate(lines) if not line.lstrip().startswith(marks)), None)]


def _columns(row: re.Match[str], above: list[str], context: Context) -> Iterator[Finding]:
    lines = [line for line in _while_marked(above, ("|",)) if not _RULE.fullmatch(line)]
    table = [line.split("|")[2:] for line in lines[:-1]]  # Less the heading, and each row's label.
    start = row.start(2)
    cells = row[2].split("|")
    if any(len(other) != len(cells) for other in table):
        return
    for column, cell in enumerate(cells):
        if stated := _CELL.fullmatch(context.trace.text, start, start + len(cell)):
            yield from _judge([_CELL.fullmatch(other[column]) for other in table], stated, context)
        start += len(cell) + 1


def _amount(match: re.Match[str]) -> Fraction:
    return Fraction(match["number"].replace(",", "") + (match["places"] or ""))


def _judge(items: list[re.Match[str] | None], stated: re.Match[str], context: Context) -> Iterator[Finding]:
    trace = context.trace
    sentence = trace.sentence_at(stated.start("number"))
    read = [item for item in items if item and item["unit"] == stated["unit"]]
    if sentence is None or len(read) < max(len(items), 2):
        return
    amounts, claimed = [_amount(item) for item in read], _amount(stated)
    total = sum(amounts, Fraction())
    finding = Finding("total", "confirmed", sentence, stated.start("number"), stated.end())
    if total == claimed:
        yield finding
    elif len(amounts) <= MAX_ITEMS and not _has_other_reading(amounts, claimed, bool(stated["places"])):
        # The total may also take in a number from before the list.
        is_proved = context.try_spend(stated.start() // 10) and size(claimed - total) not in values_in(
            f"{context.problem.text} {trace.text[: stated.start()]}"
        )
        yield finding.fail(total, proved=is_proved)


def _has_other_reading(amounts: list[Fraction], claimed: Fraction, is_rounded: bool) -> bool:
    """Whether the total leaves items out, takes some away, multiplies or averages them, or is rounded."""
    total = sum(amounts, Fraction())
    if not total / 2 < claimed < total * 2 or min(amounts) <= claimed <= max(amounts):
        return True
    if size(total - claimed) <= Fraction(len(amounts), 100) * is_rounded or claimed == math.prod(amounts):
        return True
    parts = {sum(some) for count in range(1, len(amounts)) for some in combinations(amounts, count)}
    return not parts.isdisjoint({claimed, (total - claimed) / 2, claimed - total})


def _line_item(count: Chain, words: str, price: Chain, result: Chain) -> PhraseResult | None:
    stated: Node = result.sides[0]
    if count.relations or price.relations or not OPERATOR_WORDS.isdisjoint(words.split()):
        return None
    right = apply("*", (count.sides[0].value or 0, price.sides[0].value or 0))
    in_money = all(node.literal and node.unit[:1] == "$" for node in (stated, price.sides[0]))
    if not in_money or not isinstance(right, Exact) or stated.value is None:
        return None
    return PhraseResult(size(right - stated.value) * 100 < 1, right)


PHRASES = (
    phrase(
        "line item",
        "each →|each:|each =|each ->|each is|each cost",
        rf"(?=#)(?:^|(?<=: ))(#)((?: [a-z]+){{1,2}}) (?:at|@) (#) each ?(?:→|->|:|=|is|costs?) (#){END}",
        _line_item,
    ),
)
