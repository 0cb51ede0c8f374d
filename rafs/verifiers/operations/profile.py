"""The outline of a solution: how it uses each given, and which operations it takes.

The network predicts a right solution's profile from the problem alone, so a trace that departs from it stands
out even when each of its operations is plausible.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rafs.derivation import Derivation
from rafs.verifiers.operations.graph import OPERATIONS, OperationGraph, Term
from rafs.verifiers.operations.network import OUTPUTS

SIZE_RATIOS = (1 / 4, 1, 4, 16)
"""The answer is compared with these multiples of each given."""
LENGTHS = 8


class Profile(NamedTuple):
    """Truth values for a route, or the network's log-odds of them."""

    used: Sequence[float]
    """For each given, then each constant."""
    reused: Sequence[float]
    """For each given."""
    answer_exceeds: Sequence[float]
    """For each given, and each of `SIZE_RATIOS`."""
    takes: Sequence[float]
    """For each of `+-*/`."""
    longer_than: Sequence[float]
    """For 1 to `LENGTHS` operations."""


def is_arithmetic(derivation: Derivation) -> bool:
    """Whether the answer is computed with no algebra, so that its operations are its whole route."""
    origins = {value.origin for value in derivation.answer_ancestors}
    return not origins.isdisjoint({"computed", "inferred"}) and origins.isdisjoint(
        {"symbolic", "solved", "executed"}
    )


def profile_of(graph: OperationGraph, terms: Sequence[Term]) -> Profile:
    """The profile of a route, given its distinct operations with the answer last."""
    uses = Counter(part for term in terms for part in term.pair or ())
    symbols = {OPERATIONS[term.operation][1] for term in terms}
    givens = graph.givens.values()
    return Profile(
        [uses[leaf] > 0 for leaf in (*givens, *graph.constants.values())],
        [uses[given] > 1 for given in givens],
        [terms[-1].number > ratio * given.number for given in givens for ratio in SIZE_RATIOS],
        [symbol in symbols for symbol in "+-*/"],
        [len(terms) > length for length in range(1, LENGTHS + 1)],
    )


def profile_cells(graph: OperationGraph) -> tuple[Sequence[int], ...]:
    """For each entry of a `Profile`, its index in the network's flattened outputs."""
    givens, leaves = range(len(graph.givens)), len(graph.givens) + len(graph.constants)
    whole = leaves * OUTPUTS
    return (
        range(0, whole, OUTPUTS),
        [given * OUTPUTS + 1 for given in givens],
        [given * OUTPUTS + 2 + at for given in givens for at in range(len(SIZE_RATIOS))],
        range(whole, whole + 4),
        range(whole + 4, whole + 4 + LENGTHS),
    )
