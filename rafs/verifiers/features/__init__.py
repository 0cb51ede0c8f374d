"""Evidence for the learned verifier. Each kind is one module, and one line in `OBSERVERS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rafs.derivation import Derivation
from rafs.verifiers.features import claims, overview, provenance, quantities, wording
from rafs.verifiers.features.cross_features import omissions, pairings
from rafs.verifiers.features.view import Features, View

__all__ = ["Evidence", "Features", "gather"]

EXTRACTORS: tuple[Callable[[View, Sequence[Features]], None], ...] = (
    claims.observe,
    provenance.observe,
    quantities.observe,
    wording.observe,
)
"""Each adds its facts to the row of every sentence."""


@dataclass(slots=True)
class Evidence:
    rows: list[Features]
    """One a sentence."""
    shared: Features
    pairings: list[list[str]]
    """One list a sentence."""
    omissions: list[str]


def gather(derivation: Derivation) -> Evidence:
    """Everything that the learned verifier knows of one trace."""
    view = View(derivation)
    rows: list[Features] = [{} for _ in view.sentences]
    for observe in EXTRACTORS:
        observe(view, rows)
    return Evidence(rows, overview.describe(view, rows), pairings(view), omissions(view))
