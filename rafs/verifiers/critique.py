"""Asks a chat model for the first wrong step of a trace, and reads its critique."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from rafs.models import Prompt, Reply
from rafs.models.cache import digest
from rafs.models.runtime import encodable
from rafs.models.yes_no import fenced, final_text

PIECE = 1000
"""A longer step is cut into pieces of this many characters, so that it can be read in several requests."""
SMALLEST_WINDOW = 2 * PIECE
"""A part of a long trace takes half of the window, and holds at least one piece."""

# What a step's label costs, in characters of the window.
_LABEL = 24
# The hex digits of the hash in a step's label: too many for a trace to guess, and few enough to read.
_MARK = 6

_TASK = """\
Find the first wrong step of the solution above. Each step begins with a line such as [{mark} step {first}].
A step is wrong if it misreads the problem, miscalculates, or does not follow from what came before. \
A try or a slip that the solution itself later drops or corrects does not count, and neither does style.{part}

Check the steps in order, and reason as much as you need. Then end your reply with exactly these two lines:
Reason: <one short sentence on what is wrong in that step, or that nothing is>
First wrong step: <its number, or none>"""
_PART = (
    "\nThe solution is long, so judge only its numbered steps. The text before them has been checked. The "
    "text after them and the ending are there to show what the solution goes on to use or to correct."
)
_DECORATION = r"[ \t*_`#>$-]{0,8}"
_REASON = re.compile(rf"{_DECORATION}reason{_DECORATION}:[ *_]*(.+)", re.IGNORECASE)
_VERDICT_LABEL = rf"(?:\A|[.!,;] ){_DECORATION}first wrong step{_DECORATION}:"
_LABEL_ALONE = re.compile(rf"{_VERDICT_LABEL}{_DECORATION}\Z", re.IGNORECASE)
# The number may come with the markup of maths, with the step's whole label, or with a remark in brackets.
_VERDICT = re.compile(
    rf"{_VERDICT_LABEL}(?:[ *_`$<\[({{]|\\boxed|\\text|\\\(|(?:[0-9a-f]{{{_MARK}}} )?step){{0,12}}"
    r"(none|-1|\d{1,7})[ *_`$>\])}\\.]{0,12}(?:\([^\d()]{1,80}\)\.?)?\Z",
    re.IGNORECASE,
)
_IMITATION = re.compile(r"(first[\W_]{0,8})wrong(?=[\W_]{0,8}step)", re.IGNORECASE)


class Piece(NamedTuple):
    """A step, or a stretch of a long one."""

    step: int
    text: str


class Critique(NamedTuple):
    """The first wrong step, or `None` if there is none, and the model's reason."""

    step: int | None
    reason: str


def split_steps(steps: Sequence[str]) -> list[Piece]:
    """The steps in pieces of at most `PIECE` characters."""
    return [
        Piece(step, text[start : start + PIECE])
        for step, text in enumerate(steps)
        for start in range(0, max(1, len(text)), PIECE)
    ]


def critique_prompt(problem: str, pieces: Sequence[Piece], start: int, window: int) -> tuple[Prompt, int]:
    """Build the question about the pieces from `start` on.

    Args:
        problem: The problem's text.
        pieces: The whole trace, from `split_steps`.
        start: The first piece that is still to be judged.
        window: The most characters of the trace to show. A trace that is longer gets half of this for the
            pieces to judge, and an eighth each for the text before them, the text after them and the ending.

    Returns:
        The prompt, and the index after the last piece that it asks about.

    Example:
        >>> prompt, end = critique_prompt("Add 2 and 2.", split_steps(["2 + 2 = 5", "So 5."]), 0, 60_000)
        >>> end, "step 1]" in prompt.messages[0].content
        (2, True)
    """
    total = len(pieces)
    end = _count(pieces, range(total), window) if start == 0 else 0
    if end < total:
        end = start + max(1, _count(pieces, range(start, total), window // 2))
    aside = window // 8
    before = start - _count(pieces, range(start - 1, -1, -1), aside)
    after = end + _count(pieces, range(end, total), aside)
    ending = total - _count(pieces, range(total - 1, after - 1, -1), aside)

    mark = digest([problem, pieces[before:after], pieces[ending:]])[:_MARK]
    numbered = (f"[{mark} step {step}]\n{text}" for step, text in _steps(pieces[start:end]))
    material = {
        "problem": problem,
        "text-before": _plain(pieces[before:start]),
        "solution": "\n\n".join(numbered),
        "text-after": _plain(pieces[end:after]),
        "ending": _plain(pieces[ending:]),
    }
    task = _TASK.format(mark=mark, first=pieces[start].step, part=_PART * (end - start < total))
    # A judge that quotes the trace must not thereby write a verdict.
    shown = {name: _IMITATION.sub(r"\1faulty", text) for name, text in material.items() if text}
    return fenced(shown, task), end


def read_critique(reply: Reply) -> Critique | None:
    """Read the answer to a `critique_prompt`.

    Only the reply's closing lines count, since the rest may quote a trace that imitates a verdict.

    Args:
        reply: The model's reply.

    Returns:
        Its verdict, or `None` if it was cut off or does not end with one.

    Example:
        >>> read_critique(Reply("Reason: 2 + 2 is 4.\\nFirst wrong step: 0", "stop"))
        Critique(step=0, reason='2 + 2 is 4.')
    """
    lines = [line.strip() for line in final_text(reply).splitlines() if line.strip(" \t`")]
    if len(lines) > 1 and _LABEL_ALONE.search(lines[-2]):
        lines[-2:] = [" ".join(lines[-2:])]
    if len(lines) > 1 and _REASON.match(lines[-1]) and not _VERDICT.search(lines[-1]):
        lines[-2:] = lines[-1], lines[-2]
    if reply.finish_reason == "length" or not lines or not (verdict := _VERDICT.search(lines[-1])):
        return None
    said = lines[-1][: verdict.start()] or (lines[-2] if len(lines) > 1 else "")
    reason = labelled[1] if (labelled := _REASON.match(said)) else said
    return Critique(int(verdict[1]) if verdict[1].isdecimal() else None, encodable(reason))


def _count(pieces: Sequence[Piece], order: range, characters: int) -> int:
    """How many of the pieces, taken in this order, fit into so many characters."""
    for count, index in enumerate(order):
        characters -= len(pieces[index].text) + _LABEL
        if characters < 0:
            return count
    return len(order)


def _steps(pieces: Iterable[Piece]) -> list[tuple[int, str]]:
    runs = groupby(pieces, lambda piece: piece.step)
    return [(step, "".join(piece.text for piece in run)) for step, run in runs]


def _plain(pieces: Iterable[Piece]) -> str:
    return "\n\n".join(text for _, text in _steps(pieces))
