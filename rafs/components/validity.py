"""Validity: the probability that no step is wrong, from every verifier, with refutations on top."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from rafs.config import Fusion
from rafs.derivation import Derivation
from rafs.verifiers import VerifierOutput

REFUTED = 0.01
"""What a standing refutation multiplies a probability by. About one in a hundred sound traces has one."""
MINIMUM_SHARE = 0.5
"""The weight of a verifier's worst step against the geometric mean of its steps. The paper gives none."""
_FLOOR = 1e-4
"""Probabilities are kept this far from 0 and 1, so that no one verifier has an infinite say."""


@dataclass(frozen=True, slots=True)
class Validity:
    """The joined probabilities of one trace."""

    steps: list[float]
    """Each step's probability of being valid, given that those before it are."""
    overall: float

    @property
    def first_error(self) -> int | None:
        """The step that is likeliest to be the first wrong one."""
        surviving, chances = 1.0, []
        for probability in self.steps:
            chances.append(surviving * (1 - probability))
            surviving *= probability
        return chances.index(max(chances)) if chances else None


def log_odds(probability: float) -> float:
    """The logit of a probability, kept finite."""
    probability = min(max(probability, _FLOOR), 1 - _FLOOR)
    return math.log(probability / (1 - probability))


def trace_probability(output: VerifierOutput) -> float | None:
    """A verifier's probability that the whole trace is valid, or `None` if it has no opinion.

    Unless the verifier states one, it is the paper's mix of the steps' geometric mean and minimum.
    """
    if output.overall is not None:
        return output.overall
    logs = [math.log(max(probability, _FLOOR)) for probability in output.steps if probability is not None]
    return math.exp(MINIMUM_SHARE * min(logs) + (1 - MINIMUM_SHARE) * sum(logs) / len(logs)) if logs else None


@dataclass(frozen=True, slots=True)
class VerifierOutputs:
    """What the verifiers and the exact checks say of one trace."""

    by_name: Mapping[str, VerifierOutput]
    """A verifier with no opinion, such as a judge whose replies can't be read, is left out."""
    refuted: frozenset[int]
    """The steps that hold a standing refutation."""

    @classmethod
    def of(cls, derivation: Derivation, outputs: Mapping[str, VerifierOutput]) -> "VerifierOutputs":
        by_name = {name: output for name, output in outputs.items() if trace_probability(output) is not None}
        return cls(by_name, frozenset(finding.sentence.step for finding in derivation.refuted_claims))

    @property
    def support(self) -> float:
        """The lowest probability that any verifier gives to the answer being derived from the problem."""
        return min((one.support for one in self.by_name.values() if one.support is not None), default=1)

    @property
    def notes(self) -> dict[int, str]:
        """What was seen in each step. A plugged-in verifier's note takes the place of the built-in one's."""
        return {step: note for one in self.by_name.values() for step, note in one.notes.items()}

    @property
    def support_notes(self) -> list[str]:
        return [note for one in self.by_name.values() for note in one.support_notes]

    @property
    def odds(self) -> dict[str, float]:
        """Each verifier's log-odds that the whole trace is valid."""
        return {name: log_odds(trace_probability(output) or 0) for name, output in self.by_name.items()}


def validity(outputs: VerifierOutputs, fusion: Fusion) -> Validity:
    """Join the verifiers' outputs, then lower the steps that the exact checks refute."""
    if len(outputs.by_name) > 1:
        steps, overall = _fuse(outputs, fusion)
    else:
        [only] = outputs.by_name.values()
        steps, overall = [1 if step is None else step for step in only.steps], trace_probability(only) or 0
    steps = [step * (REFUTED if at in outputs.refuted else 1) for at, step in enumerate(steps)]
    return Validity(steps, overall * (REFUTED if outputs.refuted else 1))


def _fuse(outputs: VerifierOutputs, fusion: Fusion) -> tuple[list[float], float]:
    """Weigh the verifiers' log-odds for the whole trace, then share the doubt among the steps as they do.

    The doubt is shared as a hazard, minus the logarithm of a probability, because hazards add up.
    """
    weights = fusion.weights_for(outputs.by_name)
    odds = fusion.bias + sum(weights[name] * one for name, one in outputs.odds.items())
    total = max(-odds, 0) + math.log1p(math.exp(-abs(odds)))
    weighted = [
        [
            0 if step is None else -max(weights[name], _FLOOR) * math.log(max(step, _FLOOR))
            for step in one.steps
        ]
        for name, one in outputs.by_name.items()
    ]
    blame = [_FLOOR**2 + sum(hazards) for hazards in zip(*weighted, strict=True)]
    whole = sum(blame)
    return [math.exp(-total * share / whole) for share in blame], math.exp(-total)
