"""Cuts a long think block down to the sentences that bear on the reply's results.

A reply that stands on its own is judged alone. Its thinking counts only where it ends, and where it reaches
one of the reply's results: in a second way, through a slip, or with no working. A search for numerals finds
those places in a small part of the time that parsing takes.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from rafs.derivation.common_knowledge import ALWAYS_KNOWN
from rafs.derivation.values import COMMON
from rafs.reading import Span
from rafs.reading.blocks import find_blocks
from rafs.reading.language import ENGLISH, SAMPLE, detect_language
from rafs.reading.markup import read_markup
from rafs.reading.values import numbers_in

MIN_CHARACTERS = 1500
"""Shorter thinking is read in full, since its excerpt would be most of it."""
ENDING = 400
"""The last characters of the thinking, in which it settles on its answer."""
LEAD = 100
"""Characters before a result's first mention that may hold the slip, or the wish, that it comes from."""
REACH = 300
"""How far a sentence is followed from a number in it."""
MAX_RESULTS, MAX_WORKINGS, MAX_PLACES = 16, 4, 40
"""The last numbers of the reply that are sought; and for each, the workings kept and the places tried."""

_NUMERAL = re.compile(r"\d++(?:,\d{3})*+(?:\.\d++)?(?:/\d++)?")
_RESULT = re.compile(rf"(?:=|≈|is(?<= is)|boxed\{{)[ \\$(]*+-?({_NUMERAL.pattern})(?! ?[-+*/^×(]|[a-z])")
_FRACTION = re.compile(r"\\[dt]?frac\{(\d++)\}\{(\d++)\}")
_BREAK = re.compile(r"\n\n|[.?] (?=[A-Z])")
_UNASKED = frozenset(map(str, ALWAYS_KNOWN))

Places = Mapping[str, Sequence[int]]
"""For each numeral, the offsets at which it is given as a result."""


def excerpt(text: str, problem: str) -> str | None:
    """A completion without the sentences of its thinking that don't bear on its reply.

    Args:
        text: A completion.
        problem: The problem.

    Returns:
        The shorter text, with the same markers and reply. `None` unless the completion has one long, closed
        think block, is in English and holds no code.

    Example:
        >>> thinking = "6 * 7 = 42. " + "Let me think. " * 500
        >>> shorter = excerpt(f"<think>{thinking}</think>6 * 7 = 42.", "Multiply 6 by 7.")
        >>> len(shorter) < 600, shorter.count("6 * 7 = 42")
        (True, 2)
    """
    markup = read_markup(text)
    before_reply = [passage for passage in markup.passages if passage.end < markup.first_reply]
    if not before_reply or markup.thinking_end != markup.first_reply:
        return None
    start, end = before_reply[-1]
    thinking = text[start:end]
    if len(thinking) < MIN_CHARACTERS or find_blocks(text) or detect_language(thinking[:SAMPLE]) != ENGLISH:
        return None
    spans = {
        *_bearing(thinking, text[end:], problem),
        _sentences(thinking, end - start - ENDING, end - start),
    }
    pieces, position = [text[:start]], 0
    for first, last in sorted(spans):
        if last > position:
            pieces += ["\n\n" * (first > position), thinking[max(first, position) : last]]
            position = last
    return "".join([*pieces, text[end:]])


def _bearing(thinking: str, reply: str, problem: str) -> Iterator[Span]:
    """Where the reply's numbers first turn up, and where its results and their operands are worked out."""
    places = defaultdict(list)
    for found in _RESULT.finditer(thinking):
        places[found[1].replace(",", "")].append(found.start(1))
    reply = _FRACTION.sub(r"\1/\2", reply)
    known = numbers_in(problem) | _UNASKED
    results = _latest(_RESULT.findall(reply))
    for number in _latest(_NUMERAL.findall(reply)):
        is_answer = number in results[:1]
        is_telling = is_answer or not (number.isdecimal() and float(number) <= COMMON)
        if is_telling and number not in known and (at := _first_mention(thinking, number)) >= 0:
            yield _sentences(thinking, at - (LEAD if is_answer or at not in places[number][:1] else 0), at)
    for result in results:
        for operands, span in _workings(thinking, result, places).items():
            yield span
            firsts = (at for operand in operands - known for at in places[operand][:1] if at < span.start)
            yield from (_sentences(thinking, at, at) for at in firsts)


def _latest(numerals: Sequence[str]) -> list[str]:
    """The last distinct ones, from the end, without their separators."""
    return list(dict.fromkeys(one.replace(",", "") for one in reversed(numerals)))[:MAX_RESULTS]


def _workings(thinking: str, result: str, places: Places) -> dict[frozenset[str], Span]:
    """The first sentence that gives this result from each set of operands."""
    workings: dict[frozenset[str], Span] = {}
    for at in places[result][:MAX_PLACES]:
        span = _sentences(thinking, at, at)
        if operands := frozenset(numbers_in(thinking[span.start : at]) - {result}):
            workings.setdefault(operands, span)
        if len(workings) == MAX_WORKINGS:
            break
    return workings


def _first_mention(text: str, numeral: str) -> int:
    """Where a numeral first stands apart from other digits, or -1."""
    end = 0
    for _ in range(MAX_PLACES):
        at = text.find(numeral, end)
        end = at + len(numeral)
        if at < 0 or not (text[at - 1 : at].isdigit() or text[end : end + 1].isdigit()):
            return at
    return -1


def _sentences(text: str, first: int, last: int) -> Span:
    """From the start of the sentence at one offset to the end of that at another."""
    start = max(first - REACH, 0)
    for found in _BREAK.finditer(text, start, first + 1):
        start = found.end()
    after = _BREAK.search(text, last, last + REACH)
    return Span(start, after.end() if after else min(last + REACH, len(text)))
