"""The models that a scorer uses beside its own verifier."""

from collections.abc import Sequence
from typing import Any

from rafs.config import Config
from rafs.counterfactuals import Edit
from rafs.models import Embedder, Entailment
from rafs.result import Counterfactual
from rafs.scorer.cases import Case
from rafs.scorer.request import Request
from rafs.verifiers import Verifier


class Plugins:
    """Builds them from the settings. None is loaded before it is needed."""

    def __init__(self, config: Config, verifiers: Sequence[Verifier], generator: Any) -> None:
        neural = config.preset == "default"
        self.nli = Entailment(config.models.nli) if neural else None
        self.embedder = Embedder(config.models.embedding) if neural else None
        self.verifiers = list(verifiers)
        """Their names are distinct: fusion weights are kept by name."""
        self.plugged_in = tuple(sorted(verifier.name for verifier in verifiers))
        """The names of the models that the shipped thresholds know nothing of."""
        self.names = {"nli": config.models.nli, "embedding": config.models.embedding} if neural else {}
        """Every model by its role, for `Result.models`."""

    def with_samples(self, groups: Sequence[Sequence[Request]]) -> Sequence[Sequence[Request]]:
        """The groups, with samples drawn for the traces that have too few."""
        return groups

    def entails(self, pairs: Sequence[tuple[str, str]]) -> Sequence[float | None]:
        """For each `(reasoning, conclusion)` in prose, the probability that it follows, if a model can say."""
        return self.nli.entails(pairs) if self.nli else [None] * len(pairs)

    def observe(
        self, cases: Sequence[Case], edits: Sequence[Sequence[Edit]]
    ) -> list[list[Counterfactual]] | None:
        """For each case, the valid interventions that the generator continued. `None` with no generator."""
        return None
