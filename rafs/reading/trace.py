"""Reads a trace into steps, sentences and a final answer."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from rafs.errors import InputError
from rafs.maths.answers.spelling import half_width
from rafs.reading.blocks import Block, find_blocks, outside_code, set_apart
from rafs.reading.boxes import Boxes
from rafs.reading.endings import ends_abruptly, stopped_short
from rafs.reading.final_answer import find_answer
from rafs.reading.found import FoundAnswer
from rafs.reading.inputs import SEPARATOR, TraceInput, checked, given_steps, trace_text
from rafs.reading.markup import Markup, read_markup
from rafs.reading.numbering import counted_labels
from rafs.reading.numerals import unpadded, with_english_numerals
from rafs.reading.parts import labelled_answer
from rafs.reading.phrases import MAX_WORDS, prose_words
from rafs.reading.qualifiers import qualified
from rafs.reading.restated import in_one_unit
from rafs.reading.run_on import run_on_start
from rafs.reading.sentences import split_sentences, with_plain_spaces
from rafs.reading.spans import Span
from rafs.reading.steps import group_steps
from rafs.reading.thinking import thinking_answer
from rafs.reading.values import unwrapped

_BARE = re.compile(r"[-\d(][^=\n]{0,200}+")
"""Inside an answer tag, this with at most a unit's name in it is the answer as it stands."""


@dataclass(frozen=True, slots=True)
class Trace:
    """A trace that has been read. Every span points into `text`."""

    text: str
    """A string at its own offsets, or the steps joined by a blank line, or the model's turn of a chat."""
    steps: tuple[Span, ...]
    sentences: tuple[Span, ...]
    """The finest units, without list markers and labels. Each lies inside one step. Text that runs on into
    another problem is in none."""
    answer: str | None
    """The final answer as written, but with English numerals; `None` if there is none, it is unreadable or
    the trace is cut off."""
    answer_span: Span | None
    cut_off: bool
    thinking_end: int
    """The offset at which the think block ends, or 0."""
    thinking_answer: FoundAnswer | None = None
    """The answer on which the think block plainly ends, if a reply follows it. It either equals `answer` or
    plainly differs: what may be a part of `answer`, its rounding or another form of it gives `None`."""
    blocks: Sequence[Block] = ()
    """The code, the tool calls and their output."""


def read_trace(
    trace: TraceInput,
    *,
    reported_answer: str | None = None,
    finish_reason: str | None = None,
    problem: str = "",
) -> Trace:
    """Read a trace, in time linear in its length.

    Args:
        trace: A string, a list of steps, or chat messages that hold the model's turn.
        reported_answer: An answer that takes the place of the one in the text.
        finish_reason: Why generation stopped, such as `"length"`. Without it, the text decides whether
            the trace was cut off.
        problem: The problem. It tells the answer from the givens, how many parts the answer has, and where
            the trace runs on into another problem.

    Returns:
        The text with its steps, its sentences and its final answer.

    Raises:
        InputError: An argument has the wrong type, or is longer than `MAX_CHARACTERS`.

    Example:
        >>> read_trace("Each pen costs 4. So 13 pens cost 13 * 4 = 52 in all.").answer
        '52'
    """
    text = trace_text(trace)
    for name, value in (("reported_answer", reported_answer), ("finish_reason", finish_reason)):
        if not isinstance(value, str | None):
            raise InputError(f"{name} must be text, not {type(value).__name__}.")
    own, markup = _own_part(text, problem)
    given = given_steps(trace)
    steps, sentences = _split(own, markup) if given is None else _split_given(own, markup, given)
    blocks = tuple(find_blocks(own))
    steps, sentences = set_apart(own, steps, sentences, blocks, regroup=given is None)
    plain, prose = with_english_numerals(own, problem), outside_code(sentences, blocks)
    found, unclosed = _final_answer(plain, markup, prose, problem)
    reported = bare_answer(checked(reported_answer or "", "reported answer"))

    cut_off = stopped_short(finish_reason)
    if cut_off is None:
        has_ended = len(own) < len(text) or not sentences
        broken = unclosed or (not has_ended and ends_abruptly(plain, sentences, found, problem))
        cut_off = not reported and (markup.still_thinking or broken)
    answer, span = None, None
    found = found and qualified(plain, in_one_unit(plain, found, problem), problem)
    if reported and not cut_off:
        answer, span = reported, found.span if found and found.text == reported else None
    elif found and not cut_off:
        answer, span = found.text if plain is own else unpadded(found.text), found.span
    thought = None
    if markup.thinking_end and sentences and sentences[-1].start >= markup.thinking_end:
        thought = thinking_answer(plain, prose[: bisect_left(prose, (markup.thinking_end,))], answer, problem)
    return Trace(
        text, tuple(steps), tuple(sentences), answer, span, cut_off, markup.thinking_end, thought, blocks
    )


def split_text(text: str) -> tuple[list[Span], list[Span]]:
    """The steps and the sentences of a text that has no answer to find, such as a problem."""
    return _split(text, read_markup(text))


def bare_answer(text: str) -> str:
    """The answer in a text that may be no more than the answer."""
    if not text or text.isalnum():
        return text
    markup = read_markup(text)
    _, sentences = _split(text, markup)
    found, _ = _final_answer(half_width(text), markup, sentences, "")
    worked = prose_words(text) >= MAX_WORDS or (len(sentences) > 1 and "=" in text)
    return found.text if found and (found.marked or worked) else text.strip()


def _own_part(text: str, problem: str) -> tuple[str, Markup]:
    """The text up to where it runs on into another problem, and its markup."""
    markup = read_markup(text)
    if (end := run_on_start(text, markup, problem)) is not None:
        shortened = read_markup(text[:end])
        if not shortened.still_thinking:
            return text[:end], shortened
    return text, markup


def _split(text: str, markup: Markup) -> tuple[list[Span], list[Span]]:
    steps: list[Span] = []
    sentences: list[Span] = []
    text = with_plain_spaces(text)
    labels = counted_labels(text)
    for passage in markup.passages:
        found = list(split_sentences(text, *passage, labels))
        steps += group_steps(text, found)
        sentences += [Span(start, end) for _, start, end in found]
    return steps, sentences


def _split_given(text: str, markup: Markup, given: Sequence[str]) -> tuple[list[Span], list[Span]]:
    """Keep the caller's steps, and cut sentences at their edges as well as at tags."""
    steps, sentences, position, index = [], [], 0, 0
    text = with_plain_spaces(text)
    labels = counted_labels(text)
    for step in given:
        end = position + len(step)
        steps.append(Span(position, end))
        while index < len(markup.passages) and (passage := markup.passages[index]).start <= end:
            found = split_sentences(text, max(position, passage.start), min(end, passage.end), labels)
            sentences += [Span(start, stop) for _, start, stop in found]
            if passage.end > end:
                break
            index += 1
        position = end + len(SEPARATOR)
    return steps, sentences


def _final_answer(
    text: str, markup: Markup, sentences: Sequence[Span], problem: str
) -> tuple[FoundAnswer | None, bool]:
    """The answer, and whether an unclosed box hides it.

    An `<answer>` tag is read first, then the reply, and the think block only if the reply has no answer.
    """
    reply = Span(markup.thinking_end, len(text))
    tagged = markup.tagged_answer if markup.tagged_answer and markup.tagged_answer >= reply[:1] else None
    for region in filter(None, (tagged, reply, Span(0, reply.start))):
        boxes = Boxes(text, *region, problem)
        if boxes.unclosed:
            return None, True
        inside = sentences[bisect_left(sentences, (region.start,)) : bisect_left(sentences, (region.end,))]
        found = find_answer(text, inside, boxes, problem)
        found = labelled_answer(text, inside, found, problem) or found
        if region is tagged and (whole := unwrapped(text, region)).start < whole.end:
            written = text[whole.start : whole.end]
            is_bare = _BARE.fullmatch(written) and prose_words(written) <= 1
            if not found or (is_bare and not found.marked):
                found = FoundAnswer(written, whole, marked=True)
            return found._replace(marked=True), False
        if found:
            return found, False
    return None, False
