"""Congruences between whole numbers."""

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.finding import Finding, confirmed, false
from rafs.derivation.passage import Link


def check(link: Link, context: Context) -> Finding | None:
    """Judge a link of a chain that ends with its modulus."""
    left, right, modulus = link.left.value, link.right.value, link.chain.modulus and link.chain.modulus.value
    if link.relation not in "=≡" or not (isinstance(left, int) and isinstance(right, int)):
        return None
    if not isinstance(modulus, int) or modulus < 2:
        return None
    if (left - right) % modulus == 0:
        return confirmed(link, "congruence")
    return false(link, "congruence", left % modulus, proved=True)
