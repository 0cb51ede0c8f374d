"""The verifier that ships with the package. verifiers/MODEL_CARD.md describes its models and their data."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rafs.config import Config, Fusion, Preset
from rafs.derivation import Derivation, Pool
from rafs.models import Embedder
from rafs.verifiers.base import ParsedTrace, Verifier, VerifierOutput
from rafs.verifiers.checkpoint import BUNDLED, Checkpoint, Manifest
from rafs.verifiers.features import Features, Route, extract
from rafs.verifiers.features.samples import SampleStats, ValuePath
from rafs.verifiers.misuses import MISUSE_HAZARD, misuses
from rafs.verifiers.notes import step_notes, support_notes
from rafs.verifiers.operations import OperationModel, OperationScores

UNRELATED = 0.001
"""The most support for an answer that rests on no number, formula or word of the problem."""
SECOND_ROUTE = 0.65
"""What hazards are multiplied by if the thinking reaches a result in a second way. It was chosen on dev."""


class Reading(NamedTuple):
    """A trace as claims, with the scores of its operations and its features."""

    route: Route
    scored: OperationScores
    features: Features


class BuiltinVerifier(Verifier):
    """Judges each claim of a trace, and whether its answer is derived from its problem.

    Args:
        folder: Weights that `python -m verifiers.train` wrote. By default, those in the package.
        embedder: If it is the model that the manifest names, the `default` weights are used, which read the
            problem with it. Otherwise the `fast` weights are, which need only NumPy.

    Attributes:
        digest: A hash of the weights.

    Raises:
        ModelError: If the weights can't be read, or were trained on other features than this code's.

    Example:
        >>> 0 < BuiltinVerifier().completed(Config()).thresholds.accept < 100
        True
    """

    name = Fusion.BUILTIN

    def __init__(self, folder: str | Path | None = None, embedder: Embedder | None = None) -> None:
        folder = Path(folder or BUNDLED).expanduser()
        manifest = Manifest.load(folder)
        preset: Preset = "default" if embedder and embedder.name == manifest.embedding else "fast"
        checkpoint = Checkpoint.load(folder, preset, manifest)
        self._arguments = folder, embedder
        self._entry = manifest.presets[preset]
        self.digest = self._entry.sha256
        self._models = checkpoint.models
        self._operations = OperationModel(checkpoint.networks, embedder)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process reads the weights for itself."""
        return BuiltinVerifier, self._arguments

    def completed(self, config: Config) -> Config:
        """The settings, with the thresholds that were set for these weights wherever they name none."""
        own = self._entry.model_dump(include={"accept", "step"})
        return config.replace(thresholds=own | config.thresholds.model_dump(exclude_none=True))

    def verify_parsed(self, traces: Sequence[ParsedTrace]) -> list[VerifierOutput]:
        """Judge each trace alone, and then again beside its samples. A sample of many pools is read once."""
        pools = dict.fromkeys(trace.pool for trace in traces)
        members = dict.fromkeys(member for pool in pools for member in pool.members)
        readable = [member for member in members if member.passage.sentences]
        read = dict(zip(readable, self._read_all(readable), strict=True))
        alone = dict(
            zip(read, self._models.claim_hazards([one.features for one in read.values()]), strict=True)
        )
        pooled = dict.fromkeys(member for pool in pools if len(pool) > 1 for member in pool.members)
        paths = {
            member: ValuePath.of(read[member].route if member in read else Route(member)) for member in pooled
        }
        stats = {pool: _sample_stats(pool, paths, alone) for pool in pools if len(pool) > 1}

        judged = [trace for trace in traces if trace.derivation in read]
        readings = [read[trace.derivation] for trace in judged]
        hazards = [
            self._models.compared(stats[trace.pool], paths[trace.derivation], alone[trace.derivation])
            if trace.pool in stats
            else alone[trace.derivation]
            for trace in judged
        ]
        supports = self._models.supports([reading.features for reading in readings])
        outputs = dict(zip(judged, map(_output, readings, hazards, supports), strict=True))
        return [outputs.get(trace) or VerifierOutput([1.0] * len(trace.steps), 1.0, 0.0) for trace in traces]

    def read(self, derivation: Derivation) -> Reading:
        """What the learned models are told of a trace that has at least one sentence."""
        return self._read_all([derivation])[0]

    def _read_all(self, derivations: Sequence[Derivation]) -> list[Reading]:
        routes = list(map(Route, derivations))
        scored = self._operations.score_all([route.working for route in routes])
        return list(map(Reading, routes, scored, map(extract, routes, scored)))


def _sample_stats(
    pool: Pool, paths: dict[Derivation, ValuePath], alone: dict[Derivation, list[float]]
) -> SampleStats:
    totals = [math.fsum(alone.get(member, [math.inf])) for member in pool.members]
    return SampleStats([paths[member] for member in pool.members], totals)


def _output(reading: Reading, hazards: list[float], support: float) -> VerifierOutput:
    route, scored, features = reading
    thinking = route.derivation.thinking
    if thinking and any(thinking.routes_to(value) > 1 for value in route.values if value in route.live):
        hazards = [hazard * SECOND_ROUTE for hazard in hazards]
    if misused := set(misuses(route, features)):
        hazards = [max(hazard, MISUSE_HAZARD * (at in misused)) for at, hazard in enumerate(hazards)]
    steps = [0.0] * len(route.derivation.trace.steps)
    for claim, hazard in zip(route.claims, hazards, strict=True):
        # A wrong value is often set up in the prose before it, so that prose takes a share of the hazard.
        is_proved = any(finding.stands_refuted for finding in claim.findings)
        sentences = claim.sentences[-1:] if is_proved else claim.sentences
        for sentence in sentences:
            steps[sentence.step] += hazard / len(sentences)
    return VerifierOutput(
        [math.exp(-hazard) for hazard in steps],
        math.exp(-math.fsum(hazards)),
        support if route.owes_to_problem else min(support, UNRELATED),
        step_notes(route, scored),
        support_notes(route, scored),
    )
