"""Writes a route of arithmetic as a solution: bare, in a problem's words, or in another solution's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from counterfactuals.markup import FORMULA, NUMERAL, masked, sentences
from counterfactuals.routes import Term, is_content_word, numbers_in
from rafs.maths.words import CARDINALS, word_set

Wordings = Mapping[str, Sequence[str]]
"""Templates of a step, under the operators that they suit, as in `{"+*": [...], "-": [...]}`.

The fields are `sum`, or its parts `a`, `b` (the operands), `expression` and `result`; `unit`, `unit_a` and
`unit_b` (what those count); `fact` (the problem's sentence that states an operand); and `name`, `noun` and
`asked`, from the problem's `Topic`.
"""

SLOT = "\1"
"""Stands for a sum that was taken out of a sentence."""
_RANK = {"+": 1, "-": 1, "*": 2, "/": 2}
_OPENERS = word_set(
    "find compute evaluate calculate determine simplify solve express let suppose given after before during"
    " last today yesterday all some now however assume assuming also next first out enter write give"
)
_QUESTION = re.compile(
    r"how (?P<how>many|much) (?P<thing>(?:[a-z-]+ ){0,3}?)(?:(?P<aux>does|did|do|will|would|can|must)"
    r" (?P<who>(?:the |his |her |M[rs]s?\. )?[\w']+) ?(?P<rest>[^?.,]*)"
    r"|(?P<state>(?:is|are|was|were) [^?.,]*))"
    r"|(?:what (?:is|was|are|will be)|find|compute|calculate|determine) (?P<named>the [^?.,]+)",
    re.IGNORECASE,
)
_WORKING = re.compile(rf"\(*\$?(?:{NUMERAL})%?(?: [a-z/]+){{0,2}} ?(?:[-+*/×÷−–=]|x(?= ?[$\d])).*\d[%)]*")
_UNFIT = re.compile(rf"boxed|####|[Aa]nswer|=(?! ?{SLOT})|(?:[^A-Za-z:,=\s]|\b(?:x|of|times))\s*{SLOT}")
"""A sentence that gives the answer, keeps an equation, or would make a new sum part of a longer one."""


class Topic(NamedTuple):
    """What a problem is about, in its own words."""

    names: list[str]
    nouns: list[str]
    facts: list[str]
    """The sentences before the question."""
    question: str
    asked: str
    """The thing asked for, as a noun phrase."""


class Step(NamedTuple):
    """One line of working."""

    term: Term
    operands: tuple[str, str]

    @property
    def expression(self) -> str:
        return f" {self.term.op} ".join(self.operands)


@lru_cache(maxsize=64)
def topic_of(problem: str) -> Topic:
    """Pick out a problem's names, nouns and question by their form.

    >>> topic_of("Mia has 4 pens and buys 3 more. How many pens does she own?").asked
    'the number of pens she owns'
    """
    *facts, question = sentences(problem.partition("[asy]")[0]) or [problem]
    prose = masked(problem)
    capitals = [word for word in re.findall(r"\b[A-Z][a-z]+", prose) if is_content_word(word.lower())]
    names = [word for word in capitals if word.lower() not in _OPENERS and word.lower() not in CARDINALS]
    nouns = [term.unit for term in numbers_in(problem)]
    nouns += re.findall(r"\b(?:the|many|much|each|his|her|of) ([a-z]+)", prose)
    nouns = list(filter(is_content_word, nouns)) or ["value"]
    facts = [fact for fact in facts if "?" not in fact]
    return Topic(names, nouns, facts, question, _asked(problem, nouns[-1]))


def steps_of(route: Term, rng: Random, *, merged: float = 0, units: bool = False) -> list[Step]:
    """The lines that work a route out. Each inner operation shares its parent's line with chance `merged`."""
    steps: list[Step] = []

    def operands(term: Term) -> tuple[str, str]:
        left, right = term.args
        rank = _RANK[term.op]
        return operand(left, rank), operand(right, rank + (term.op in "-/"))

    def operand(term: Term, rank: int) -> str:
        if term.args and rng.random() < merged:
            expression = Step(term, operands(term)).expression
            return f"({expression})" if _RANK[term.op] < rank else expression
        if term.args:
            steps.append(Step(term, operands(term)))
        if term.number < 0 or ("/" in term.text and rank > 1):
            return f"({term.text})"
        return _amount(term, named=True) if units else term.text

    steps.append(Step(route, operands(route)))
    return steps


def narrated(steps: Sequence[Step], wordings: Wordings, problem: str, rng: Random) -> list[str]:
    """A sentence for each step, in wordings drawn for its operator."""
    topic, lines = topic_of(problem), []
    name = rng.choice(topic.names[:2] or ["the person"])
    for step in steps:
        term = step.term
        unit, unit_a, unit_b = (
            {"$": "dollars", "": rng.choice(topic.nouns)}.get(part.unit, part.unit)
            for part in (term, *term.args)
        )
        places = [part.place for part in term.walk() if part.place >= 0]
        facts = [fact for fact in topic.facts if places and problem.find(fact) <= places[-1]]
        result = _amount(term) if "$" in step.expression else term.text
        fields = {
            "sum": f"{step.expression} = {result}",
            "expression": step.expression,
            "result": result,
            "a": step.operands[0],
            "b": step.operands[1],
            "unit": unit,
            "unit_a": unit_a,
            "unit_b": unit_b,
            "name": name,
            "noun": rng.choice(topic.nouns),
            "asked": topic.asked,
            "fact": _as_clause(facts[-1], topic) if facts else f"we need {topic.asked}",
        }
        line = rng.choice([w for ops, suited in wordings.items() if term.op in ops for w in suited])
        line = line.format(**fields)
        lines.append(line[0].upper() + line[1:])
    return lines


def frames_of(problem: str, solution: str) -> Iterator[str]:
    """A solution's sentences with `SLOT` for each one's working. Those that leak a result are left out."""
    givens = {term.number for term in numbers_in(problem)}
    for sentence in sentences(solution):
        spans = [formula.span() for formula in FORMULA.finditer(sentence) if "=" in formula[0]]
        if "=" in (prose := masked(sentence)):
            spans += [working.span() for working in _WORKING.finditer(prose)]
        if spans:
            sentence = sentence[: min(spans)[0]] + SLOT + sentence[max(end for _, end in spans) :]
        written = {term.number for term in numbers_in(sentence) if not sentence[term.place].isalpha()}
        if written <= givens and not _UNFIT.search(sentence):
            yield sentence


def _amount(term: Term, *, named: bool = False) -> str:
    if term.unit == "$" and term.number > 0:
        return f"${term.text}"
    return f"{term.text} {term.unit}" if named and term.unit.endswith("s") else term.text


def _as_clause(sentence: str, topic: Topic) -> str:
    first = re.match(r"\w*", sentence)[0]
    return (sentence if first in topic.names else sentence[0].lower() + sentence[1:]).rstrip(".")


def _asked(problem: str, noun: str) -> str:
    *_, match = None, *_QUESTION.finditer(masked(problem))
    if match is None:
        return f"the total {noun}"
    part = {name: problem[slice(*match.span(name))].strip() for name in match.groupdict()}
    if part["named"]:
        return part["named"]
    kind = "number" if part["how"].lower() == "many" else "amount"
    head = f"the {kind} of {part['thing']}" if part["thing"] else f"the {kind}"
    verb, _, rest = part["rest"].partition(" ")
    if verb and part["aux"] == "does":
        verb = "has" if verb == "have" else verb + "s"
    elif part["aux"] not in ("", "do", "did"):
        verb = f"{part['aux']} {verb}"
    return " ".join(filter(None, [head, part["state"] and "that " + part["state"], part["who"], verb, rest]))
