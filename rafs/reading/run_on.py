"""Finds where a model that has answered goes on to another problem, as few-shot and base models do."""

import re

from rafs.reading.markup import Markup
from rafs.reading.values import numbers_in

MAX_HEADINGS = 8
"""Headings that are looked at. A model that runs on does so at one of the first."""
MAX_QUESTION = 600
"""Characters after a heading that are compared with the problem."""
MIN_RESTATED = 0.8
"""With this share of its words in the problem, a question only restates it or a part of it."""

_NAMES = "question|problem|exercise|human|user|instruction|pregunta|problema|pergunta|questão|problème|frage|aufgabe"
_HEADING = re.compile(
    rf"[#*\[ ]*+(?:(?i:{_NAMES})|Q|问题?|题目)(?: ?\d{{1,3}})?\**+(?: ?[:：]|\]|(?=\n))\**+\s*+"
)
# Base models often start the next turn with no line break.
_BREAK = re.compile(r"\n(?=[#*\[QPEHUIFA问题])|\.(?=(?:Human|User|Question):)")
_ANSWERED = re.compile(
    r"\\boxed|####[ ]*+[^\sA-Za-z*]|<answer>|^A:|\banswer(?: is|\**:)|respuesta|resposta|réponse|antwort|答",
    re.IGNORECASE | re.MULTILINE,
)
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_]+")
_ASKS = re.compile(
    r"[?？求]|\b(?:find|solve|compute|calculate|evaluate|simplify|determine|write)\b", re.IGNORECASE
)
_END_OF_QUESTION = re.compile(r"[?？]|\n\n|\n\W*+(?:A|Answer|Solution|Assistant)\b|<[|｜]")


def run_on_start(text: str, markup: Markup, problem: str) -> int | None:
    """The offset of the heading or the turn that poses another problem after the answer, if one does.

    A question that restates the problem is not another one. Nor is one that the model puts to itself on the
    way, which shows in its having no numbers of its own.
    """
    start = markup.first_reply
    headings = [
        found.span() for line in _BREAK.finditer(text, start) if (found := _HEADING.match(text, line.end()))
    ]
    headings += [turn for turn in markup.turn_ends if turn.start >= start]
    asks_itself = bool(_HEADING.match(text, start))
    for heading, after in sorted(headings)[:MAX_HEADINGS]:
        question = _question(text, after)
        words, posed = _WORD.findall(question.lower()), set(_WORD.findall(problem.lower()))
        before = text[start:heading]
        has_own_numbers = not numbers_in(question) <= numbers_in(f"{problem} {before}")
        is_restated = sum(word in posed for word in words) >= MIN_RESTATED * len(words)
        if _ASKS.search(question) and (has_own_numbers or not is_restated):
            if _ANSWERED.search(before) and (has_own_numbers or not asks_itself):
                return heading
            if problem and has_own_numbers and not is_restated and numbers_in(before) - numbers_in(problem):
                return heading
        elif (
            _ANSWERED.search(before)
            and after + len(question) >= len(text.rstrip())
            and "<" not in text[heading]
        ):
            return heading  # The limit on tokens fell inside the next question.
        asks_itself = asks_itself or (bool(words) and not _ANSWERED.search(before))
    return None


def _question(text: str, start: int) -> str:
    piece = text[start : start + MAX_QUESTION]
    end = _END_OF_QUESTION.search(piece, len(piece) - len(piece.lstrip()))
    return piece[: end.start() + 1] if end else piece
