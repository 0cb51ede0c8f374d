"""Evidence for the learned verifier. Each kind is one module, and one line in `OBSERVERS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rafs.derivation import Derivation
from rafs.verifiers.evidence import claims, overview, provenance, quantities, wording
from rafs.verifiers.evidence.pairings import omissions, pairings
from rafs.verifiers.evidence.view import Facts, View

__all__ = ["Evidence", "Facts", "gather"]

OBSERVERS: tuple[Callable[[View, Sequence[Facts]], None], ...] = (
    claims.observe,
    provenance.observe,
    quantities.observe,
    wording.observe,
)
"""Each adds its facts to the row of every sentence."""


@dataclass(slots=True)
class Evidence:
    rows: list[Facts]
    """One a sentence."""
    shared: Facts
    pairings: list[list[str]]
    """One list a sentence."""
    omissions: list[str]


def gather(derivation: Derivation) -> Evidence:
    """Everything that the learned verifier knows of one trace."""
    view = View(derivation)
    rows: list[Facts] = [{} for _ in view.sentences]
    for observe in OBSERVERS:
        observe(view, rows)
    return Evidence(rows, overview.describe(view, rows), pairings(view), omissions(view))
