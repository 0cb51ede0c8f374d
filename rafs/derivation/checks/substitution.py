"""A formula, or a function's value, that differs from what the definitions so far make it."""

from rafs.derivation.checks.context import Context, DefinedPoint
from rafs.derivation.checks.finding import Finding, false
from rafs.derivation.checks.numeric import judge_values
from rafs.derivation.passage import Link
from rafs.maths import probe, simplest


def check(link: Link, context: Context) -> Finding | None:
    """Judge `f(3) = 11`, or `a + 2d = 4 + 2(5)`, when every unknown in it has been given a number.

    Only a function that the problem defines gives a proof: a letter may have changed its meaning.
    """
    stated = link.right.value
    if link.relation not in "=≈" or link.chain.modulus or link.left.op == "variable" or stated is None:
        return None
    point = DefinedPoint(context)
    value = probe(link.left, point)
    if value is None or point.guessed or not point.used:
        return None
    only_calls = all(name.endswith("()") for name in link.left.variables)
    if only_calls and all(map(context.is_given_function, point.used)):
        return judge_values(link, simplest(value), stated, "function", context)
    has_one_meaning = all(len(context.definitions.get(used.name or "", ())) <= 1 for used in point.used)
    if has_one_meaning and (only_calls or not link.right.literal):
        return false(link, "substitution", simplest(value), proved=False)
    return None
