"""Validity: the probability that no step is wrong, from every verifier, with refutations on top.

The working unit is a risk, minus the logarithm of a probability, because risks add up.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rafs.config import Fusion
from rafs.derivation import Derivation
from rafs.verifiers import StepProbabilities

REFUTED = 0.01
"""The probability of a step that holds a standing refutation, at most."""
MINIMUM_SHARE = 0.5
"""The weight of a plugged-in verifier's worst step, against the geometric mean of its steps."""
_FLOOR = 1e-4


@dataclass(frozen=True, slots=True)
class Validity:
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
    probability = min(max(probability, _FLOOR), 1 - _FLOOR)
    return math.log(probability / (1 - probability))


def summarise(opinion: StepProbabilities) -> float | None:
    """The paper's mix of the geometric mean and the minimum. Unlike a product, it is fair to long traces."""
    logs = [math.log(max(probability, _FLOOR)) for probability in opinion if probability is not None]
    return math.exp(MINIMUM_SHARE * min(logs) + (1 - MINIMUM_SHARE) * sum(logs) / len(logs)) if logs else None


@dataclass(frozen=True, slots=True)
class VerifierOutputs:
    """What the verifiers and the exact checks say of one trace. Calibration weighs it in many ways."""

    risks: list[float]
    """The shipped verifier's, for each step."""
    total: float
    """Their sum, taken over sentences so that it owes nothing to where the steps divide."""
    opinions: Mapping[str, StepProbabilities]
    """A verifier with nothing to say, such as a judge whose replies can't be read, is left out."""
    refuted: frozenset[int]

    @classmethod
    def of(
        cls,
        derivation: Derivation,
        sentence_risks: Sequence[float],
        opinions: Mapping[str, StepProbabilities],
    ) -> "VerifierOutputs":
        risks = [0.0] * len(derivation.trace.steps)
        for sentence, risk in zip(derivation.passage.sentences, sentence_risks, strict=True):
            risks[sentence.step] += risk
        spoken = {name: opinion for name, opinion in opinions.items() if summarise(opinion) is not None}
        refuted = frozenset(finding.sentence.step for finding in derivation.refuted_claims)
        return cls(risks, math.fsum(sentence_risks), spoken, refuted)

    @property
    def odds(self) -> dict[str, float]:
        """Each verifier's log-odds that the whole trace is valid."""
        others = {name: log_odds(summarise(opinion) or 0) for name, opinion in self.opinions.items()}
        return {Fusion.SHIPPED: log_odds(math.exp(-self.total)), **others}


def validity(testimony: VerifierOutputs, fusion: Fusion) -> Validity:
    """Join the shipped verifier's risks with other verifiers' opinions and with the exact checks."""
    risks, total = _fuse(testimony, fusion) if testimony.opinions else (testimony.risks, testimony.total)
    steps = [math.exp(-risk) * (REFUTED if at in testimony.refuted else 1) for at, risk in enumerate(risks)]
    return Validity(steps, math.exp(-total) * (REFUTED if testimony.refuted else 1))


def _fuse(testimony: VerifierOutputs, fusion: Fusion) -> tuple[list[float], float]:
    """Weigh the verifiers' log-odds for the whole trace, then share the risk out as they do."""
    weights = fusion.weights_for(list(testimony.opinions))
    odds = fusion.bias + sum(weights[name] * one for name, one in testimony.odds.items())
    blame = [max(weights[Fusion.SHIPPED], _FLOOR) * (risk + _FLOOR) for risk in testimony.risks]
    for name, opinion in testimony.opinions.items():
        for step, probability in enumerate(opinion):
            if probability is not None:
                blame[step] -= max(weights[name], 0) * math.log(max(probability, _FLOOR))
    total = max(-odds, 0) + math.log1p(math.exp(-abs(odds)))
    scale = total / sum(blame)
    return [share * scale for share in blame], total
