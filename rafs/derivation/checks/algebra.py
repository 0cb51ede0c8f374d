"""Identities, substituted values, and whether an equation follows from the one before."""

from rafs.derivation.checks.finding import Context, Finding, confirmed
from rafs.derivation.passage import Link
from rafs.maths import Number, at_point, close, evaluate

LOOK_BACK = 4
"""How many earlier equations a new one may follow from."""


def check(link: Link, context: Context) -> Finding | None:
    """Judge an equation with variables."""
    if link.relation != "=" or not link.variables:
        return None
    if _agree(at_point(link.left), at_point(link.right)) and _agree(
        at_point(link.left, 1), at_point(link.right, 1)
    ):
        return confirmed(link, "identity")
    for earlier in reversed(context.equations[-LOOK_BACK:]):
        if earlier.variables == link.variables and _proportional(earlier, link):
            return confirmed(link, "follows", basis=earlier)
    if _agree(evaluate(link.left, context.bindings), evaluate(link.right, context.bindings)):
        return confirmed(link, "substitution")
    return None


def _agree(a: Number | None, b: Number | None) -> bool:
    return a is not None and b is not None and close(a, b)


def _proportional(first: Link, second: Link) -> bool:
    ratios = []
    for point in range(2):
        a, b, c, d = (at_point(side, point) for side in (first.left, first.right, second.left, second.right))
        if a is None or b is None or c is None or d is None or close(c, d):
            return False
        ratios.append((a - b) / (c - d))
    return close(*ratios, 1e-7)
