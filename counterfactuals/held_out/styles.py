"""Restylings that are kept out of training."""

import re
from random import Random
from string import ascii_lowercase

from counterfactuals.markup import (
    FORMULA,
    formula_body,
    in_prose,
    labelled,
    latex_sum,
    pieces,
    table_of,
    with_answer_line,
    with_signs,
    with_sums,
)
from counterfactuals.routes import combine, constant
from counterfactuals.self_checks import true_sums, with_check

ANSWERS = (
    "<answer>{answer}</answer>",
    "ANSWER: {answer}",
    "My answer is {answer}.",
    "In conclusion, the correct answer is {answer}.",
    "*Answer* — {answer}",
    "Result: $\\boxed{{{maths}}}$",
    "We end up with \\[\\boxed{{{maths}}}.\\]",
)
OPENINGS = (
    "Thanks for the puzzle, this is a fun sort.",
    "Good morning! My working is below.",
    "Alright, pencil out. Here goes.",
    "No problem at all; I'll lay it out so that it is easy to follow.",
)
FAREWELLS = (
    "Good luck with the rest of your homework!",
    "Thanks for reading, and have a nice day.",
    "Best regards,\nYour tutor",
    "Shout if you want a similar exercise for practice.",
)
CHECKS = (
    "As a sanity test, {}, so the figures agree.",
    "Going the other way round, {}. Good.",
    "(Quick cross-check: {}.)",
    "Just to be safe: {}, consistent with the above.",
)


def check(problem: str, trace: str, rng: Random) -> str | None:
    """The second operand of a sum is recovered from its result."""
    if not (sums := true_sums(trace)):
        return None
    term = rng.choice(sums)
    left, result = term.args[0], constant(term.number)
    if term.op in "+*":
        recovered = combine("-" if term.op == "+" else "/", result, left)
    else:
        recovered = combine(term.op, left, result)
    return with_check(problem, trace, recovered, CHECKS, ANSWERS, rng)


def answer_statement(problem: str, trace: str, rng: Random) -> str | None:
    """The answer is stated in another form."""
    return with_answer_line(problem, trace, ANSWERS, rng)


def signs(problem: str, trace: str, rng: Random) -> str:
    """Rarer signs for the operations, or words."""
    table = rng.choice([{"*": "·", "-": "–"}, {"*": "times", "+": "plus", "-": "minus", "/": "divided by"}])
    return with_sums(trace, lambda s: f"{with_signs(s['left'], table)} = {s['money']}{s['result']}")


def sum_markup(problem: str, trace: str, rng: Random) -> str:
    """Each plain sum is set as code, or in a LaTeX environment."""
    if rng.random() < 0.5:
        return with_sums(trace, lambda s: f"`{s['left']} = {s['money']}{s['result']}`")
    form = "\n\\begin{{align*}}\n{}\n\\end{{align*}}\n"
    return with_sums(trace, lambda s: form.format(latex_sum(s, {"*": "\\cdot"}, "&="))).strip()


def delimiters(problem: str, trace: str, rng: Random) -> str:
    """Displayed formulas become environments, and inline ones are set in display style."""

    def rewritten(formula: re.Match[str]) -> str:
        body = formula_body(formula)
        if body is None or "\\begin" in body:
            return formula[0]
        if formula["inline"] or formula["dollar"]:
            return f"\\(\\displaystyle {body.strip()}\\)"
        return f"\\begin{{equation*}}{body}\\end{{equation*}}"

    return FORMULA.sub(rewritten, trace)


def emphasis(problem: str, trace: str, rng: Random) -> str:
    """Bold is written with underscores, and the word that opens a line is set in italics."""
    trace = in_prose(r"(?<![\w)])\*\*(?=\S)|(?<=\S)\*\*(?![\w(])", "__", trace)
    return in_prose(r"(?m)^[A-Z][a-z]+(?=,? [a-z])", r"*\g<0>*", trace)


def line_labels(problem: str, trace: str, rng: Random) -> str:
    """Letters, quotation marks, arrows or named parts before the lines."""
    form = rng.choice(["({letter}) ", "> ", "→ ", "Part {n}: ", "[{n}] "])
    return labelled(trace, lambda n: form.format(n=n, letter=ascii_lowercase[(n - 1) % 26]))


def spacing(problem: str, trace: str, rng: Random) -> str:
    """Windows line ends, rules between the lines, or indentation."""
    return rng.choice(["\r\n", "\n\n---\n\n", "  \n    "]).join(pieces(trace))


def opening(problem: str, trace: str, rng: Random) -> str:
    """A greeting."""
    return f"{rng.choice(OPENINGS)}\n\n{trace}"


def farewell(problem: str, trace: str, rng: Random) -> str:
    """A sign-off."""
    return f"{trace}\n\n{rng.choice(FAREWELLS)}"


RESTYLINGS = table_of(
    check, answer_statement, signs, sum_markup, delimiters, emphasis, line_labels, spacing, opening, farewell
)
