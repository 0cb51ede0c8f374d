"""The verifier that ships with the package: boosted trees and a linear model over the evidence.

It gives each sentence a risk: minus the logarithm of the probability that the sentence is valid, given
that those before it are. A trace is judged alone first, and then again in the light of its samples.
"""

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rafs.config import Fusion
from rafs.derivation import Derivation, Pool
from rafs.verifiers.base import ParsedTrace, Verifier, VerifierOutput
from rafs.verifiers.boosted_trees import BoostedTrees
from rafs.verifiers.features import Evidence, gather
from rafs.verifiers.features.samples import SampleStats, ValuePath

WEIGHTS = Path(__file__).parent / "weights"
BASE_LOG_RISK = -2.7
LOG_RISK_RANGE = (-12.0, 1.5)
MOST_FROM_WORDS = 1.0
"""The most that words can take off a log-risk, so that stuffing a sentence with them pays little."""
OMISSION_SHARE = 0.3
"""A pairing of the whole trace is felt by every sentence, so each feels it less."""


@dataclass(frozen=True)
class BuiltinVerifier(Verifier):
    name = Fusion.BUILTIN

    alone: BoostedTrees
    pairings: Mapping[str, float]
    with_samples: BoostedTrees
    digest: str = ""
    """A hash of the files that the weights were loaded from."""

    @classmethod
    def load(cls, folder: Path) -> "BuiltinVerifier":
        pairings = json.loads((folder / "pairings.json").read_text(encoding="utf-8"))
        files = [folder / name for name in ("alone.npz", "with_samples.npz", "pairings.json")]
        digest = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
        return cls(BoostedTrees.load(files[0]), pairings, BoostedTrees.load(files[1]), digest)

    def save(self, folder: Path) -> None:
        self.alone.save(folder / "alone.npz")
        self.with_samples.save(folder / "with_samples.npz")
        (folder / "pairings.json").write_text(
            json.dumps(self.pairings, separators=(",", ":")), encoding="utf-8"
        )

    def verify_parsed(self, traces: Sequence[ParsedTrace]) -> list[VerifierOutput]:
        outputs = []
        hazards = self.sentence_risks([(trace.derivation, trace.pool) for trace in traces])
        for trace, own in zip(traces, hazards, strict=True):
            steps = [0.0] * len(trace.derivation.trace.steps)
            for sentence, hazard in zip(trace.derivation.passage.sentences, own, strict=True):
                steps[sentence.step] += hazard
            outputs.append(VerifierOutput([math.exp(-hazard) for hazard in steps], math.exp(-math.fsum(own))))
        return outputs

    def sentence_risks(self, traces: Sequence[tuple[Derivation, Pool]]) -> list[list[float]]:
        """The risks of each trace. A trace that serves many pools is weighed once."""
        members = dict.fromkeys(member for pool in {pool for _, pool in traces} for member in pool.members)
        alone = {member: self._weigh(gather(member)) for member in members}
        routes: dict[Derivation, ValuePath] = {}
        crowds: dict[Pool, SampleStats] = {}
        for pool in {pool for _, pool in traces if len(pool) > 1}:
            routes |= {member: ValuePath.of(member) for member in pool.members if member not in routes}
            totals = [math.fsum(alone[member]) for member in pool.members]
            crowds[pool] = SampleStats([routes[member] for member in pool.members], totals)
        return [
            self._compare(crowds[pool], routes[member], alone[member]) if pool in crowds else alone[member]
            for member, pool in traces
        ]

    def _weigh(self, evidence: Evidence) -> list[float]:
        weight = self.pairings.get
        shared = BASE_LOG_RISK + OMISSION_SHARE * sum([weight(name, 0.0) for name in evidence.omissions])
        words = [
            shared + max(sum([weight(name, 0.0) for name in names]), -MOST_FROM_WORDS)
            for names in evidence.pairings
        ]
        return risks_of(self.alone.predict(self.alone.columns.table(evidence.rows, evidence.shared)) + words)

    def _compare(self, crowd: SampleStats, route: ValuePath, risks: list[float]) -> list[float]:
        """Samples are heeded as far as they agree with one another, so that weak ones do no harm."""
        rows, shared = crowd.compare(route, risks)
        moved = starting_point(risks) + self.with_samples.predict(
            self.with_samples.columns.table(rows, shared)
        )
        sample_weight = max(shared["agreeing_share"], shared["rival_share"]) ** 2
        return risks_of(
            sample_weight * moved + (1 - sample_weight) * np.array([math.log(risk) for risk in risks])
        )


def starting_point(risks: Sequence[float]) -> NDArray[np.float64]:
    """The log-risks that samples move. They are drawn towards the base, since samples know more."""
    return np.array([0.8 * math.log(risk) + 0.2 * BASE_LOG_RISK for risk in risks])


def risks_of(log_risks: NDArray[np.float64]) -> list[float]:
    """Bounded, because the models are never certain: only an exact check is."""
    low, high = LOG_RISK_RANGE
    return [math.exp(min(max(value, low), high)) for value in log_risks.tolist()]


@cache
def builtin_verifier() -> BuiltinVerifier:
    """The weights in the package, read on first use."""
    return BuiltinVerifier.load(WEIGHTS)
