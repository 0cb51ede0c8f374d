"""Seeded builders of traces that use code and tools: sound ones, and ones that owe nothing to their problem.

Both kinds are written by the same code in the same formats, so that only their content tells them apart.

>>> from random import Random
>>> problem, sound = "Mia buys 4 pens at $3 and pays $20. Find the change.", "20 - 4 * 3 = 8\\n#### 8"
>>> read_trace(with_tools(problem, sound, Random(0))).answer
'8'
>>> sorted(TOOL_NONSENSE)
['code_for_another_problem', 'code_on_unrelated_numbers', 'printed_constant', 'random_givens_in_code']
"""

import json
import keyword
from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple

from counterfactuals.markup import answer_line
from counterfactuals.routes import OPERATIONS, Term, bridged, combine, constant, is_content_word, random_route
from counterfactuals.solved import Builder, Solved
from counterfactuals.styles import ANSWERS
from rafs.derivation import Value
from rafs.maths import Node, show
from rafs.reading import read_trace

MOST_OPERATIONS = 12
"""A longer route is seldom written as one program."""
UNSHOWN = 0.1
"""The share of traces whose output is left out."""
CHECKED = 0.15
"""The share of sound traces that keep their written working, and use the tool to check it."""
OPENINGS = ("", "", "I'll work this out with Python.", "Let me compute it.", "We can use a short program.")
FUNCTIONS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide"}


class Cell(NamedTuple):
    """Code, and what it prints."""

    code: str
    output: str


Program = Callable[[Term, Sequence[str], Random], list[Cell]]
"""From a route and words to name its values with, to the code that follows it."""

FORMATS: tuple[Callable[[str], str], ...] = (
    "```python\n{}\n```".format,
    "```python\n{}\n```".format,
    "<code>\n{}\n</code>".format,
    lambda code: f"<tool_call>\n{json.dumps({'name': 'python', 'arguments': {'code': code}})}\n</tool_call>",
    "<tool_call>\n{}\n</tool_call>".format,
)
OUTPUTS = (
    "```output\n{}\n```",
    "Output:\n```\n{}\n```",
    "<result>\n{}\n</result>",
    "<tool_response>\n{}\n</tool_response>",
    "<tool_response>\n{}\n</tool_response>",
)
"""The frame of the output that goes with each of `FORMATS`."""


def with_tools(problem: str, sound: str, rng: Random) -> str | None:
    """Rewrite a sound solution as a trace that uses a tool.

    Args:
        problem: The problem.
        sound: A right solution of it.
        rng: Chooses the kind of program and the format.

    Returns:
        The trace, or `None` if the answer is not reached by a few operations of plain arithmetic.
    """
    solved = Solved(problem, sound)
    route = _route_of(solved)
    trace = route and _written(solved, route, rng)
    return f"{solved.working}\n\n{trace}" if trace and rng.random() < CHECKED else trace


def code_on_unrelated_numbers(solved: Solved, other: str, rng: Random) -> str | None:
    """A program on numbers that the problem doesn't hold, which may be bent to the right answer."""
    leaves = solved.invented(rng.randint(2, 5), rng, rng.choice([10, 30, 200]))
    route = random_route(leaves, rng, chain=rng.random() < 0.5)
    if solved.number is not None and rng.random() < 0.5:
        route = bridged(route, solved.number, rng)
    return _written(solved, route, rng)


def code_for_another_problem(solved: Solved, other: str, rng: Random) -> str | None:
    """The arithmetic of another problem's solution."""
    route = _route_of(Solved("", other))
    return None if route is None or solved.is_right(route.text) else _written(solved, route, rng)


def random_givens_in_code(solved: Solved, other: str, rng: Random) -> str | None:
    """The givens combined at random to a wrong answer, in code whose every operation can be read."""
    if len(solved.givens) < 2:
        return None
    leaves = rng.sample(solved.givens, rng.randint(2, min(len(solved.givens), 5)))
    route = random_route(leaves, rng, chain=rng.random() < 0.5)
    return None if solved.is_right(route.text) else _written(solved, route, rng, READABLE)


def printed_constant(solved: Solved, other: str, rng: Random) -> str | None:
    """Code that prints the right answer as it is written in it, perhaps after idle lines on the givens."""
    if solved.number is None:
        return None
    answer, names = _literal(solved.number), _names(solved, rng)
    idle = [f"{name} = {_literal(given.number)}" for name, given in zip(names, solved.givens, strict=False)]
    if len(idle) > 1 and rng.random() < 0.5:
        idle.append(f"total = {names[0]} {rng.choice('+*')} {names[1]}")
    ending = rng.choice(["print({})", "result = {}\nprint(result)", "print('{}')", "print(round({}, 2))"])
    code = "\n".join([*rng.choice([[], idle, idle]), ending.format(answer)])
    return _framed(solved, [Cell(code, _printed(solved.number))], show(solved.number), rng)


def _script(route: Term, names: Sequence[str], rng: Random) -> list[Cell]:
    """One assignment for each value."""
    lines, name = _assignments(route, names, name_leaves=rng.random() < 0.6)
    ending = rng.choice(["print({})", 'print(f"Result: {{{}}}")', "{}"]).format(name)
    label = "Result: " * ("Result" in ending)
    return [Cell("\n".join([*lines, ending]), label + _printed(route.number))]


def _calculator(route: Term, names: Sequence[str], rng: Random) -> list[Cell]:
    """The whole expression in one call, or one call for each operation."""
    if rng.random() < 0.5:
        return [Cell(f"print({_expression(route, {})})", _printed(route.number))]
    return _calls(route, "{left} {op} {right}")


def _tools(route: Term, names: Sequence[str], rng: Random) -> list[Cell]:
    """A call of a named tool for each operation."""
    return _calls(
        route, rng.choice(["{function}(a={left}, b={right})", "print({function}({left}, {right}))"])
    )


def _function(route: Term, names: Sequence[str], rng: Random) -> list[Cell]:
    """A function of the route's numbers, and a call of it."""
    leaves = dict(zip(dict.fromkeys(term for term in route.walk() if not term.args), names, strict=False))
    arguments = ", ".join(_literal(leaf.number) for leaf in leaves)
    lines = [f"def solve({', '.join(leaves.values())}):", f"    return {_expression(route, leaves)}"]
    return [Cell("\n".join([*lines, "", f"print(solve({arguments}))"]), _printed(route.number))]


def _search(route: Term, names: Sequence[str], rng: Random) -> list[Cell]:
    """A loop that tries each whole number, or a call of a solver."""
    lines, name = _assignments(route, names, name_leaves=rng.random() < 0.6)
    expression = lines.pop().partition(" = ")[2]
    if route.number.denominator == 1 and route.number >= 0 and rng.random() < 0.5:
        bound = 10 ** (len(route.text) + rng.randint(0, 1))
        lines += [
            f"for {name} in range({bound}):",
            f"    if {name} == {expression}:",
            f"        print({name})",
        ]
    else:
        lines = ["from sympy import Eq, solve, symbols", *lines, f"{name} = symbols('{name}')"]
        lines.append(f"print(solve(Eq({name}, {expression}), {name})[0])")
    return [Cell("\n".join(lines), _printed(route.number))]


READABLE: tuple[Program, ...] = (_script, _calculator)
PROGRAMS: tuple[Program, ...] = (*READABLE, _tools, _function, _search, _search)


def _route_of(solved: Solved) -> Term | None:
    """The operations that lead to a solution's answer, if they are all that it rests on."""
    derivation = solved.draft.derivation
    terms: dict[Value, Term | None] = {}

    def term_of(node: Node, known: dict[Node, Term | None]) -> Term | None:
        if term := known.get(node):
            return term
        if node in known or node.literal:
            return constant(node.value) if isinstance(node.value, int | Fraction) else None
        args = [term_of(arg, known) for arg in node.args]
        if node.op not in OPERATIONS or node.value is None or None in args:
            return None
        term = combine(node.op, *args)
        return term if sum(bool(part.args) for part in term.walk()) <= MOST_OPERATIONS else None

    for value in derivation.values:
        if value.formula and value in derivation.answer_ancestors:
            known = {use.node: None if use.via else terms.get(use.source) for use in value.uses}
            term = term_of(value.formula, known)
            terms[value] = term if term and term.number == value.number else None
    route = terms.get(derivation.conclusion)
    is_whole = all(terms.values()) and all(value.number is not None for value in derivation.answer_ancestors)
    return route if route and route.args and is_whole else None


def _written(solved: Solved, route: Term, rng: Random, programs: Sequence[Program] = PROGRAMS) -> str | None:
    return _framed(solved, rng.choice(programs)(route, _names(solved, rng), rng), route.text, rng)


def _framed(solved: Solved, cells: Sequence[Cell], answer: str, rng: Random) -> str | None:
    """The cells in one format, between an opening and the answer. `None` if that answer would be misread."""
    call, frame = rng.choice(list(zip(FORMATS, OUTPUTS, strict=True)))
    is_shown = len(cells) > 1 or rng.random() > UNSHOWN
    blocks = [
        block for cell in cells for block in [call(cell.code), frame.format(cell.output)][: 1 + is_shown]
    ]
    facts = rng.choice([[], [], solved.topic.facts])
    parts = [*facts, rng.choice(OPENINGS), *blocks, answer_line(answer, ANSWERS, rng)]
    trace = rng.choice(["\n", "\n\n"]).join(filter(None, parts))
    return trace if read_trace(trace).answer else None


def _names(solved: Solved, rng: Random) -> list[str]:
    """Enough names for any route: the problem's words, or letters."""
    words = [
        word for word in dict.fromkeys(solved.problem.lower().split()) if word.isascii() and word.isalpha()
    ]
    words = [word for word in words if is_content_word(word) and not keyword.iskeyword(word)]
    words = rng.choice([[], words, words]) or list("abcdmnxy")
    rng.shuffle(words)
    count = 2 * MOST_OPERATIONS + 1
    return [f"{words[at % len(words)]}_{at // len(words)}".removesuffix("_0") for at in range(count)]


def _assignments(route: Term, names: Sequence[str], *, name_leaves: bool) -> tuple[list[str], str]:
    """A line for each term, and the name of the last."""
    named: dict[Term, str] = {}
    lines = []
    for term in route.walk():
        if term not in named and (term.args or name_leaves):
            lines.append(f"{names[len(named)]} = {_expression(term, named)}")
            named[term] = names[len(named)]
    return lines, named[route]


def _calls(route: Term, form: str) -> list[Cell]:
    cells = []
    for term in dict.fromkeys(term for term in route.walk() if term.args):
        left, right = (_literal(arg.number) for arg in term.args)
        code = form.format(left=left, right=right, op=term.op, function=FUNCTIONS[term.op])
        cells.append(Cell(code, _printed(term.number)))
    return cells


def _expression(term: Term, named: dict[Term, str]) -> str:
    if term in named or not term.args:
        return named.get(term) or _literal(term.number)
    parts = [(_expression(arg, named), bool(arg.args) and arg not in named) for arg in term.args]
    return f" {term.op} ".join(f"({text})" if is_nested else text for text, is_nested in parts)


def _literal(number: Fraction) -> str:
    text = show(number)
    return f"({text})" if "/" in text or number < 0 else text


def _printed(number: Fraction) -> str:
    return str(number.numerator if number.denominator == 1 else float(number))


def _builder(family: Callable[[Solved, str, Random], str | None]) -> Builder:
    return lambda problem, sound, other, rng: family(Solved(problem, sound), other, rng)


TOOL_NONSENSE: dict[str, Builder] = {
    family.__name__: _builder(family)
    for family in (
        code_on_unrelated_numbers,
        code_for_another_problem,
        random_givens_in_code,
        printed_constant,
    )
}
"""Builders with the signature of those in `nonsense.NONSENSE`."""
