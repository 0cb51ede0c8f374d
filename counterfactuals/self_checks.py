"""Adds a correct check of one of a trace's own sums."""

import re
from collections.abc import Sequence
from fractions import Fraction
from random import Random

from counterfactuals.markup import answer_line, split_answer
from counterfactuals.narration import steps_of
from counterfactuals.routes import OPERATIONS, Term, combine, constant
from rafs.maths import find_chains, tokenize

INVERSES = {"+": "-", "-": "+", "*": "/", "/": "*"}


def true_sums(trace: str) -> list[Term]:
    """The last operation of each true sum of positive numbers in the trace."""
    return [
        combine(side.op, *(constant(arg.value) for arg in side.args))
        for chain in find_chains(tokenize(trace))
        for side, relation, result in zip(chain.sides, chain.relations, chain.sides[1:], strict=False)
        if side.op in OPERATIONS and len(side.args) == 2 and relation == "=" and side.value == result.value
        if all(arg.literal and isinstance(arg.value, int | Fraction) and arg.value > 0 for arg in side.args)
    ]


def undone(term: Term) -> Term:
    """The inverse operation, which leads from the result back to the first operand."""
    return combine(INVERSES[term.op], constant(term.number), term.args[1])


def with_check(
    problem: str, trace: str, check: Term, wordings: Sequence[str], answer_forms: Sequence[str], rng: Random
) -> str | None:
    """The trace with the check after its working. A marked answer may stay before the check."""
    working, answer = split_answer(problem, trace)
    remark = rng.choice(wordings).format(f"{steps_of(check, rng)[-1].expression} = {check.text}")
    if re.search(r"\\boxed|#### ", trace) and rng.random() < 0.5:
        return f"{trace}\n\n{remark}"
    return answer and f"{working}\n\n{remark}\n\n{answer_line(answer, answer_forms, rng)}"
