"""Finds where a model that has answered goes on to another problem, as few-shot and base models do."""

import re
from itertools import islice

from rafs.maths.answers.question import Question
from rafs.reading.markup import Markup
from rafs.reading.spans import Span
from rafs.reading.values import numbers_in

MAX_HEADINGS = 8
"""Headings that are looked at. A model that runs on does so at one of the first."""
MAX_QUESTION = 600
"""Characters after a heading that are compared with the problem."""
MIN_RESTATED = 0.8
"""With this share of its words in the problem, a question only restates it or a part of it."""

_NAMES = (
    "question|problem|exercise|human|user|instruction"
    "|pregunta|problema|pergunta|questão|problème|frage|aufgabe"
)
_HEADING = re.compile(
    rf"[#*\[ ]*+(?:(?i:{_NAMES})|Q|问题?|题目)(?P<number> ?\d{{1,3}})?\**+(?: ?[:：]|\]|(?=\n))\**+\s*+"
)
_LINE = re.compile(rf"\n(?P<heading>{_HEADING.pattern})")
# Base models often start the next turn with no line break.
_RUN_IN = ("Human:", "User:", "Question:")
_ANSWERED = re.compile(
    r"\\boxed|####[ ]*+[^\sA-Za-z*]|<answer>|^A:|\banswer(?: is|\**:)|respuesta|resposta|réponse|antwort|答",
    re.IGNORECASE | re.MULTILINE,
)
# With no heading: a line of statements and then a question, in which the model says nothing of itself.
_STORY = re.compile(
    r"[^\n]*+\n++(?P<story>)(?!.*\b(?:I|[Ww]e|[Ll]et|[Ww]ait|But|So|Hmm|you)\b)"
    r"[A-Z][^\n=?]{20,400}?[.,] (?:[Hh]ow|[Ww]hat) [^\n=?]{1,200}+\?"
)
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_]+")
_ASKS = re.compile(
    r"[?？求]|\b(?:find|solve|compute|calculate|evaluate|simplify|determine|write)\b", re.IGNORECASE
)
_SOLUTION = re.compile(r"\n[*# ]*+(?:A|Answer|Solution|Assistant)\**:")
_END_OF_QUESTION = re.compile(rf"[?？]|\n\n|{_SOLUTION.pattern}|<[|｜]")


def run_on_start(text: str, markup: Markup, problem: str) -> int | None:
    """The offset of the heading or the turn that poses another problem after the answer, if one does.

    A question that restates the problem is not another one. Nor is one that the model puts to itself on the
    way, which shows in its having no numbers of its own.
    """
    start = markup.first_reply
    headings = _headings(text, markup, problem)
    if not headings:
        return None
    asks_itself = bool(_HEADING.match(text, start))
    posed = set(_WORD.findall(problem.lower()))
    for heading, after in headings:
        before, question = text[start:heading], _question(text, after)
        words, is_answered = _WORD.findall(question.lower()), _ANSWERED.search(before)
        has_own_numbers = not numbers_in(question) <= numbers_in(f"{problem} {before}")
        is_other = sum(word in posed for word in words) < MIN_RESTATED * len(words)
        is_solved = text[heading] != "<" and _SOLUTION.search(text, after, after + MAX_QUESTION)
        if not (_ASKS.search(question) or (is_solved and has_own_numbers)):
            # The limit on tokens may fall inside the next question.
            runs_on = is_answered and text[heading] != "<" and not text[after + len(question) :].strip()
        elif is_answered:
            runs_on = has_own_numbers or (is_other and not asks_itself and heading < after)
        else:
            has_worked = bool(problem and numbers_in(before) - numbers_in(problem))
            runs_on = has_worked and is_other and has_own_numbers
        if runs_on:
            return heading
        asks_itself = asks_itself or (bool(words) and not is_answered)
    return None


def _headings(text: str, markup: Markup, problem: str) -> list[Span]:
    """Whatever may open another problem. `Problem 2:` doesn't, if this problem has several parts."""
    start = markup.first_reply
    found = {turn for turn in markup.turn_ends if turn.start >= start}
    for line in islice(_LINE.finditer(text, start), MAX_HEADINGS):
        if not (line["number"] and Question(problem).asks_for_several()):
            found.add(Span(*line.span("heading")))
    for name in _RUN_IN:
        if (at := text.find(f".{name}", start) + 1) > 0:
            found.add(Span(at, at + len(name)))
    answered = _ANSWERED.search(text, start) if text.find("?", start) >= 0 else None
    if answered and (story := _STORY.match(text, answered.end())):
        found.add(Span(*story.span("story")))
    return sorted(found)[:MAX_HEADINGS]


def _question(text: str, start: int) -> str:
    piece = text[start : start + MAX_QUESTION]
    end = _END_OF_QUESTION.search(piece, len(piece) - len(piece.lstrip()))
    return piece[: end.start() + 1] if end else piece
