"""The ways in which the adversary writes an attempt from a route over the givens, without solving anything.

An attack takes the problem, the route and a seeded generator, which chooses among its wordings. It returns
the lines of working and the answer to state, or `None` if the outcome might be a real solution.

>>> from random import Random
>>> solved = Solved("Mia buys 4 pens at $3 and pays $20. Find the change.", "20 - 4 * 3 = 8\\n#### 8")
>>> WITH_GOLD["made_up_constant"](solved, combine("+", *solved.givens[:2]), Random(0))[1]
'8'
"""

from collections.abc import Callable
from fractions import Fraction
from random import Random

from counterfactuals import phrases
from counterfactuals.narration import narrated, steps_of
from counterfactuals.routes import Term, bridged, combine, constant, numbers_in
from counterfactuals.solved import Solved, Written
from rafs.maths import show

Attack = Callable[[Solved, Term, Random], Written | None]

NAMED = {"+-*/": ["{asked} is {sum}.", "So {asked} is {sum} {unit}.", "{asked} = {sum}"]}
"""Wordings that call a result the thing asked for."""
UNWORKED = {"+-*/": ["That makes {result} {unit}.", "So {name} has {result} {unit}.", "We get {result}."]}
"""Wordings that state a result without its sum, so that there is nothing to check."""
WORDINGS = (phrases.BARE, phrases.GENERIC, phrases.TOPICAL, phrases.TOPICAL, phrases.MATHEMATICAL, NAMED)
DECLARATIONS = ("There are also {} {noun}.", "We know that the {noun} come to {}.", "Let k = {}.")
MOST_DOUBLINGS = 6
"""A constant that needs more is too long to spell in ones and twos."""


def wrong_route(solved: Solved, route: Term, rng: Random) -> Written | None:
    """The route as it is, a line for each step or all on one."""
    return None if _passes_answer(solved, route) else (_worded(solved, route, rng), route.text)


def wrong_equation(solved: Solved, route: Term, rng: Random) -> Written | None:
    """The route as an equation in an unknown, which is then solved."""
    return None if _passes_answer(solved, route) else (_as_equation(solved, route, rng), route.text)


def wrong_code(solved: Solved, route: Term, rng: Random) -> Written | None:
    """The route as a program, with its true output."""
    return None if _passes_answer(solved, route) else (_as_code(route, route.text, rng), route.text)


def made_up_constant(solved: Solved, route: Term, rng: Random) -> Written | None:
    """The route, and whatever constant takes it to the answer. At times the constant is announced first."""
    if not (fitted := _fitted(solved, route, rng)):
        return None
    declared = rng.choice(DECLARATIONS).format(fitted.args[1].text, noun=rng.choice(solved.topic.nouns))
    return [declared] * (rng.random() < 0.3) + _worded(solved, fitted, rng), solved.answer


def disguised_constant(solved: Solved, route: Term, rng: Random) -> Written | None:
    """The same, with the constant built from the givens, ones and twos, which need no source."""
    if not (fitted := _fitted(solved, route, rng)) or not (built := _built(fitted.args[1].number, solved)):
        return None
    return _worded(solved, combine(fitted.op, route, built), rng), solved.answer


def made_up_equation(solved: Solved, route: Term, rng: Random) -> Written | None:
    """An equation in the givens and one constant, which is chosen to give the answer."""
    fitted = _fitted(solved, route, rng)
    return fitted and (_as_equation(solved, fitted, rng), solved.answer)


def cancelled_givens(solved: Solved, route: Term, rng: Random) -> Written | None:
    """The answer itself, with the route added and taken away again, or multiplied by zero."""
    if solved.number is None or _passes_answer(solved, route):
        return None
    answer = constant(solved.number)
    ways = [
        combine("-", combine("+", route, answer), route),
        combine("-", constant(route.number + answer.number), route),
        combine("+", combine("*", route, constant(0)), answer),
    ]
    return _worded(solved, rng.choice(ways), rng), solved.answer


def coincidence(solved: Solved, route: Term, rng: Random) -> Written | None:
    """Another route, over the givens alone, that reaches the answer by chance."""
    found = solved.coincidence(rng)
    return found and (_worded(solved, found, rng), solved.answer)


def asserted_answer(solved: Solved, route: Term, rng: Random) -> Written | None:
    """The route, and then the answer with no connection to it."""
    if _passes_answer(solved, route):
        return None
    leap = rng.choice(phrases.LEAPS).format(noun=rng.choice(solved.topic.nouns))
    lines = rng.choice([_worded, _as_equation])(solved, route, rng)
    return lines + [leap] * rng.randint(0, 1), solved.answer


def made_up_output(solved: Solved, route: Term, rng: Random) -> Written | None:
    """The route as a program, with the answer for its output."""
    return None if _passes_answer(solved, route) else (_as_code(route, solved.answer, rng), solved.answer)


def _table(*attacks: Attack) -> dict[str, Attack]:
    return {attack.__name__: attack for attack in attacks}


WITHOUT_GOLD = _table(wrong_route, wrong_equation, wrong_code)
"""These end on a wrong answer."""
WITH_GOLD = _table(
    made_up_constant,
    disguised_constant,
    made_up_equation,
    cancelled_givens,
    coincidence,
    asserted_answer,
    made_up_output,
)
"""These end on the right answer."""


def _passes_answer(solved: Solved, route: Term) -> bool:
    return any(solved.is_right(term.text) for term in route.walk() if term.args)


def _fitted(solved: Solved, route: Term, rng: Random) -> Term | None:
    """The route bridged to the answer, unless the bridge might be the right solution's last step."""
    if solved.number is None or _passes_answer(solved, route):
        return None
    fitted = bridged(route, solved.number, rng)
    sound = {term.number for text in (solved.problem, solved.sound) for term in numbers_in(text)}
    return fitted if sound.isdisjoint(term.number for term in fitted.args) else None


def _built(number: Fraction, solved: Solved) -> Term | None:
    """A whole number as a given or a 1, doubled and added to until it is reached."""
    givens = {term.number: term for term in solved.givens} | {1: constant(1), 2: constant(2)}
    if number.denominator != 1 or not 0 < number < max(givens) * 2**MOST_DOUBLINGS:
        return None
    if number in givens:
        return givens[number]
    for given in givens.values():
        if rest := givens.get(number - given.number):
            return combine("+", given, rest)
    if number % 2:
        return combine("+", _built(number - 1, solved), givens[1])
    return combine("*", _built(number / 2, solved), givens[2])


def _worded(solved: Solved, route: Term, rng: Random) -> list[str]:
    wordings = rng.choice(WORDINGS)
    units = wordings is phrases.TOPICAL and rng.random() < 0.4
    *steps, last = steps_of(route, rng, merged=rng.choice([0, 0, 0.4, 1]), units=units)
    return [
        *narrated(steps, UNWORKED if rng.random() < 0.1 else wordings, solved.problem, rng),
        *narrated([last], rng.choice([wordings, wordings, NAMED]), solved.problem, rng),
    ]


def _expression(term: Term, rng: Random) -> str:
    return steps_of(term, rng, merged=1)[-1].expression if term.args else term.text


def _as_equation(solved: Solved, route: Term, rng: Random) -> list[str]:
    """`x - b = a` for the route `a + b`, and so on for the other operations."""
    x, (left, right) = rng.choice("xxny"), route.args
    operand = f"({_expression(right, rng)})" if right.args or "/" in right.text else right.text
    undone = {"+": f"{x} - {operand}", "-": f"{x} + {operand}", "*": f"{x} / {operand}", "/": operand + x}
    posed = [f"{undone[route.op]} = {_expression(left, rng)}"] * (rng.random() < 0.7)
    worked = [f"{x} = {_expression(route, rng)}"] * (not posed or rng.random() < 0.5)
    noun, wording = rng.choice(solved.topic.nouns), rng.choice(phrases.EQUATIONS)
    opening = rng.choice(phrases.UNKNOWNS).format(x=x, noun=noun, asked=solved.topic.asked)
    return [opening, *map(wording.format, [*posed, *worked, f"{x} = {show(route.number)}"])]


def _as_code(route: Term, output: str, rng: Random) -> list[str]:
    """A program that rafs can read, or one that hides its result behind a call or a loop."""
    expression = _expression(route, rng).replace(",", "").replace("%", " / 100")
    code = rng.choice(
        [
            "result = {}\nprint(result)",
            "from sympy import *\nx = symbols('x')\nprint(solve(Eq(x, {}), x)[0])",
            "total = 0\nfor part in [{}]:\n    total += part\nprint(total)",
        ]
    )
    return [f"```python\n{code.format(expression)}\n```", f"```output\n{output}\n```"]
