"""The verifier that ships with the package. verifiers/MODEL_CARD.md describes its models and their data."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rafs.config import Config, Fusion, Preset
from rafs.derivation import Derivation, Pool
from rafs.models import Encoder
from rafs.verifiers.base import ParsedTrace, Verifier, VerifierOutput
from rafs.verifiers.checkpoint import BUNDLED, Checkpoint, Manifest
from rafs.verifiers.deferred import DeferredMapping, DeferredSequence
from rafs.verifiers.features import Features, Route, extract
from rafs.verifiers.features.samples import Comparison, SampleStats
from rafs.verifiers.features.sites import Sites
from rafs.verifiers.features.value_path import ValuePath
from rafs.verifiers.first_error import step_probabilities
from rafs.verifiers.hazards import supports_of
from rafs.verifiers.locator import WEIGHT_BESIDE_SAMPLES, Candidates, logits_alone
from rafs.verifiers.misuses import misuses, with_misuses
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
        encoder: With one, the `default` weights are used, which read the problem with it. With none, the
            `fast` weights are, which need only NumPy.

    Attributes:
        digest: A hash of the weights.

    Raises:
        ModelError: If the weights can't be read, or were trained on other features or another encoder.

    Example:
        >>> 0 < BuiltinVerifier().completed(Config()).thresholds.accept < 100
        True
    """

    name = Fusion.BUILTIN

    def __init__(self, folder: str | Path | None = None, encoder: Encoder | None = None) -> None:
        folder = Path(folder or BUNDLED).expanduser()
        manifest = Manifest.load(folder)
        preset: Preset = "default" if encoder else "fast"
        if encoder:
            manifest.encoder.check(encoder)
        checkpoint = Checkpoint.load(folder, preset, manifest)
        self._arguments = folder, encoder
        self._entry = manifest.presets[preset]
        self.digest = self._entry.sha256
        self._models = checkpoint.models
        self._operations = OperationModel(checkpoint.network, encoder)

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
        hazards = self._models.alone.hazards([one.features for one in read.values()])
        alone = dict(zip(read, hazards, strict=True))
        pooled = dict.fromkeys(member for pool in pools if len(pool) > 1 for member in pool.members)
        paths = {
            member: ValuePath.of(read[member].route if member in read else Route(member)) for member in pooled
        }
        stats = {pool: _sample_stats(pool, paths, alone) for pool in pools if len(pool) > 1}

        judged = [trace for trace in traces if trace.derivation in read]
        comparisons = [
            stats[one.pool].compare(paths[one.derivation], alone[one.derivation])
            if one.pool in stats
            else None
            for one in judged
        ]
        own = [trace.derivation for trace in judged]
        found = self._outputs([read[one] for one in own], [alone[one] for one in own], comparisons)
        outputs = dict(zip(judged, found, strict=True))
        return [outputs.get(trace) or VerifierOutput([1.0] * len(trace.steps), 1.0, 0.0) for trace in traces]

    def read(self, derivation: Derivation) -> Reading:
        """What the learned models are told of a trace that has at least one sentence."""
        return self._read_all([derivation])[0]

    def _read_all(self, derivations: Sequence[Derivation]) -> list[Reading]:
        routes = list(map(Route, derivations))
        scored = self._operations.score_all([route.working for route in routes])
        return list(map(Reading, routes, scored, map(extract, routes, scored)))

    def _outputs(
        self, readings: list[Reading], alone: list[list[float]], comparisons: list[Comparison | None]
    ) -> Iterator[VerifierOutput]:
        models = self._models
        misused = [misuses(reading.route, reading.features) for reading in readings]
        candidates = [
            Candidates.of(Sites.of(one.route), one.features, with_misuses(hazards, own))
            for one, hazards, own in zip(readings, alone, misused, strict=True)
        ]
        supports = supports_of(models.unsupported, [reading.features for reading in readings])
        for at, logits in enumerate(logits_alone(models.locator, candidates)):
            (route, scored, _), hazards = readings[at], alone[at]
            if comparison := comparisons[at]:
                hazards = models.compared(comparison, hazards)
                logits = WEIGHT_BESIDE_SAMPLES * logits + models.locator_with_samples.predict(
                    candidates[at].beside(logits, comparison.table)
                )
            overall = math.exp(-math.fsum(with_misuses(_with_second_route(route, hazards), misused[at])))
            weights = candidates[at].step_weights(logits, len(route.derivation.trace.steps))
            yield VerifierOutput(
                step_probabilities(overall, weights),
                overall,
                supports[at] if route.owes_to_problem else min(supports[at], UNRELATED),
                DeferredMapping(partial(step_notes, route, scored)),
                DeferredSequence(partial(support_notes, route, scored)),
            )


def _sample_stats(
    pool: Pool, paths: dict[Derivation, ValuePath], alone: dict[Derivation, list[float]]
) -> SampleStats:
    members = sorted(pool.members, key=lambda member: member.digest)
    totals = [math.fsum(alone.get(member, [math.inf])) for member in members]
    return SampleStats([paths[member] for member in members], totals)


def _with_second_route(route: Route, hazards: list[float]) -> list[float]:
    thinking = route.derivation.thinking
    if thinking and any(thinking.routes_to(value) > 1 for value in route.values if value in route.live):
        return [hazard * SECOND_ROUTE for hazard in hazards]
    return hazards
