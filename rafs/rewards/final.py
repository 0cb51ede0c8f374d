"""Tells whether the answer that was read is the one that the model gave its user.

The reader takes the likeliest answer, even from the thinking. A reward has to be stricter, or a policy is
paid for an answer that its user never gets.
"""

import re
from collections.abc import Sequence
from itertools import permutations

from rafs.maths.answers import plainly_differ
from rafs.maths.atoms import MAX_DIGITS
from rafs.reading import Span, Trace
from rafs.reading.asides import without_check, without_sign_off
from rafs.reading.blocks import outside_code
from rafs.reading.closing import CLOSING_SENTENCES, closing_answer
from rafs.reading.endings import stopped_short
from rafs.reading.markup import read_markup
from rafs.reading.qualifiers import qualified
from rafs.reading.restarts import MIN_RESTARTS, RESTART
from rafs.reading.values import numbers_in

_DOUBT = re.compile(
    rf"\W*+(?:(?:but|okay|ok|so|now|oh),? )?(?:{RESTART.pattern}|maybe|perhaps|I don['’]t know"
    r"|I(?: am|['’]m) not sure|(?P<plan>(?:just to be \w+, )?let(?: me| us|['’]s)))\b",
    re.IGNORECASE,
)
_SETTLES = re.compile(
    r"\b(?:yes|confident|matches|confirms|checks out|consistent|is correct)\b", re.IGNORECASE
)
# Numbers that a model adds after its answer, each with the words of a problem that may ask for just that.
_REMARKS = {
    re.compile(remark, re.IGNORECASE): re.compile(asked, re.IGNORECASE)
    for remark, asked in {
        r"\b(?:confidence|certainty)(?: level| score)?\W{0,4}(?:is |of )?[\d./]++": "confidence interval",
        r"\b\d{1,3} ?% (?:sure|certain|confident)": "confidence interval",
        r"\b\d\d? (?:steps|methods|approaches)\b": "(?:many|of) (?:steps|methods|approaches)",
        r"(?<![\d.])[\d.]++ ?\\?%": "per ?cent|%|probab|chance|fraction|ratio|proportion|share|^$",
    }.items()
}
_CLOSES_ANSWER = re.compile(r"(?:[}$*]|\\[)\]])*+\.?")
_SEAM = re.compile(r"\n\n\n|(?:[a-z\d)$}][.!]|\}|\\\])(?:[A-Z][a-z]|\*\*[A-Z]|##)")
"""What a stripped marker leaves between the thinking and the reply: a second blank line, or no space."""
_PRESENTS = re.compile(r"\\boxed|####|<answer>|\*\*|final answer|answer:", re.IGNORECASE)
_MUSES = re.compile(r"\b(?:I|[Mm]e|[Mm]y|seems|confident|should be|would be)\b")
_OPENS_THINKING = re.compile(r"\s*+(?:Okay|Ok|Alright|Hmm+)[,.]")
MAX_PARTS = 4
"""The most numbers into which a remark breaks an answer down."""
GROUP_SIZES = frozenset([7, 10, 12, 16, 24, 60, 100, 1000])
"""Days in a week, items in a dozen, minutes in an hour and the like."""


def is_final(trace: Trace, problem: str, *, in_thinking: bool, finish_reason: str | None = None) -> bool:
    """Whether a trace has an answer that is in its reply, and that the reply stays with.

    Args:
        trace: A completion, from `read_trace`.
        problem: The problem.
        in_thinking: Whether the completion begins inside a think block, so that it has to close one.
        finish_reason: Why generation stopped, if the trainer says.

    Returns:
        `False` for an answer in a think block, finished or not. Where a trainer has stripped the markers,
        also for one that the model only says to itself, or after which it goes back to thinking or ends on
        another value.

    Example:
        >>> from rafs.reading import read_trace
        >>> is_final(read_trace("<think>The answer is 42.</think>I can't tell."), "", in_thinking=False)
        False
    """
    span = trace.answer_span
    if span is None or span.start < trace.thinking_end:
        return False
    if read_markup(trace.text[: span.end]).still_thinking:
        return False
    if trace.thinking_end:
        return True
    is_cut_off = stopped_short(finish_reason) is None and _is_said_in_passing(trace, span)
    return not (in_thinking or is_cut_off or _moves_on(trace, span, problem))


def _is_said_in_passing(trace: Trace, answer: Span) -> bool:
    """Whether a text thinks aloud right up to its answer, with no sign of a reply, nor any marking of it."""
    text = trace.text
    paragraph = max(text.rfind("\n\n", 0, answer.start), 0)
    if _PRESENTS.search(text, paragraph, answer.end) or _SEAM.search(text, 0, answer.end):
        return False
    later = text[answer.end :].partition("\n\n")[2]
    if later and numbers_in(text[slice(*answer)]) <= numbers_in(later):  # A reply may give it again.
        return False
    said = (one for one in trace.sentences if one.start <= answer.start)
    restarts = [one.start for one in said if RESTART.match(text[one.start : one.end].lower())]
    if len(restarts) < (1 if _OPENS_THINKING.match(text) else MIN_RESTARTS):
        return False
    return restarts[-1] >= paragraph or bool(_MUSES.search(text, paragraph, answer.start))


def _moves_on(trace: Trace, answer: Span, problem: str) -> bool:
    """Whether what follows the answer, less a check or a sign-off, ends in doubt or on another value."""
    text = trace.text
    said = without_sign_off(text, outside_code(trace.sentences, trace.blocks))
    # A stripped marker leaves no space, so the reply may begin inside the answer's own sentence.
    closed = _CLOSES_ANSWER.match(text, answer.end)
    rest = closed.end() if closed else answer.end
    after = [Span(max(start, rest), end) for start, end in said if end > rest]
    if _ends_in_doubt([text[start:end] for start, end in after], numbers_in(text[slice(*answer)])):
        return True
    if not after or len(without_check(text, said, problem)) < len(said):
        return False
    remarks = [remark for remark, asked in _REMARKS.items() if not asked.search(problem)]
    after = [one for one in after if not _is_remark(text[slice(*one)], remarks)][-CLOSING_SENTENCES:]
    after = [one for one in after if not _breaks_down(text[slice(*one)], trace.answer or "", problem)]
    closing = closing_answer(text, after, problem) if after else None
    return bool(
        closing
        and qualified(text, closing, problem)
        and not numbers_in(closing.text) <= numbers_in(f"{problem} {text[: answer.end]}")
        and plainly_differ(trace.answer or "", closing.text, problem)
    )


def _is_remark(sentence: str, remarks: Sequence[re.Pattern[str]]) -> bool:
    """Whether a sentence has only numbers that can't be an answer, such as the model's confidence."""
    rest = sentence
    for remark in remarks:
        rest = remark.sub("", rest)
    return rest != sentence and not numbers_in(rest)


def _breaks_down(sentence: str, answer: str, problem: str) -> bool:
    """Whether a sentence gives the answer in parts: those of a sum, or full groups and what is left over."""
    stated, parts = _whole_numbers(answer), _whole_numbers(sentence)
    if len(stated) != 1 or not 1 < len(parts) <= MAX_PARTS or "=" in sentence:
        return False
    (total,), sizes = stated, GROUP_SIZES | parts | _whole_numbers(problem)
    return sum(parts) == total or any(
        groups * size + rest == total
        for groups, rest in permutations(parts, 2)
        for size in sizes
        if rest < size
    )


def _whole_numbers(text: str) -> set[int]:
    return {int(number) for number in numbers_in(text) if number.isdecimal() and len(number) <= MAX_DIGITS}


def _ends_in_doubt(sentences: Sequence[str], answer: set[str]) -> bool:
    """Whether a doubt is never settled, or a plan such as `Let me check` is never carried out."""
    has_working = False
    for sentence in reversed(sentences):
        numbers = numbers_in(sentence)
        if not sentence.endswith("?") and (answer & numbers or _SETTLES.search(sentence)):
            return False
        has_working = has_working or bool(numbers)
        if (doubt := _DOUBT.match(sentence)) and not (doubt["plan"] and has_working):
            return True
    return False
