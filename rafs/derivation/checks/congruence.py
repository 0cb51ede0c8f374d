"""Congruences between whole numbers."""

import re

from msgspec.structs import replace

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding, confirmed, false
from rafs.derivation.passage import Link
from rafs.maths import Chain

_CLOSING = re.compile(r" ?(?:\}?\)|\})")


def check(link: Link, context: Context) -> Finding | None:
    """Judge a link of a chain that ends with its modulus."""
    left, right, modulus = link.left.value, link.right.value, link.chain.modulus and link.chain.modulus.value
    if link.relation not in "=≡" or not (isinstance(left, int) and isinstance(right, int)):
        return None
    if not isinstance(modulus, int) or modulus < 2:
        return None
    if (left - right) % modulus == 0:
        finding = confirmed(link, "congruence")
    else:
        finding = false(link, "congruence", left % modulus, proved=True)
    return replace(finding, end=_end_of_modulus(link.chain, context.trace.text))


def _end_of_modulus(chain: Chain, text: str) -> int:
    """A congruence says nothing without its modulus, so the claim runs to the bracket that closes it."""
    closing = _CLOSING.match(text, chain.end)
    is_open = not {"(", "{"}.isdisjoint(text[chain.sides[-1].end : chain.end])
    return closing.end() if closing and is_open else chain.end
