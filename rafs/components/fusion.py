"""Joins several verifiers' probabilities, so that each counts only for the steps that it judged.

The steps are grouped into parts by which verifiers judged them. Within a part, whether it holds an error
is a weighted sum of their log-odds, and where it lies a weighted product of their chances.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from rafs.config import Fusion
from rafs.verifiers import VerifierOutput
from rafs.verifiers.first_error import first_error_chances, step_probabilities

_FLOOR = 1e-4
"""Probabilities are kept this far from 0 and 1, so that no one verifier has an infinite say."""
_LEAST_SHARE = 0.02
"""What is added to each step's share of the first error, so that no one verifier rules a step out."""
_SUREST_OF_A_PART = 0.9
"""The built-in verifier is surer of a few steps than this mostly because they make no claim that it reads.
That must not outvote a verifier that finds one of them wrong."""


class Opinion(NamedTuple):
    """What one verifier says of a part."""

    steps: list[float]
    overall: float


class Part(NamedTuple):
    """The steps that the same verifiers judged."""

    indices: list[int]
    opinions: dict[str, Opinion]

    @property
    def odds(self) -> dict[str, float]:
        """Each verifier's log-odds that no step of the part is wrong."""
        bounded = {name: min(max(one.overall, _FLOOR), 1 - _FLOOR) for name, one in self.opinions.items()}
        return {name: math.log(probability / (1 - probability)) for name, probability in bounded.items()}


def parts(outputs: Mapping[str, VerifierOutput]) -> list[Part]:
    """The parts of a trace. A verifier that gives only an `overall` has judged every step alike."""
    judged = {name: _judged(output) for name, output in outputs.items()}
    groups = defaultdict(list)
    for at in sorted(set().union(*judged.values())):
        groups[tuple(name for name, steps in judged.items() if at in steps)].append(at)
    found = []
    for names, indices in groups.items():
        opinions = {name: _opinion(judged[name], indices, outputs[name].overall) for name in names}
        if own := opinions.get(Fusion.BUILTIN):
            surest = max(outputs[Fusion.BUILTIN].overall or 0, _SUREST_OF_A_PART)
            opinions[Fusion.BUILTIN] = own._replace(overall=min(own.overall, surest))
        found.append(Part(indices, opinions))
    return found


def fuse(outputs: Mapping[str, VerifierOutput], fusion: Fusion) -> list[float]:
    """Each step's probability of being valid if those before it are. Their product is the trace's.

    Example:
        >>> outputs = {"builtin": VerifierOutput([0.9, 0.4], 0.36), "prm": VerifierOutput([0.9, None])}
        >>> [round(step, 2) for step in fuse(outputs, Fusion())]
        [0.96, 0.4]
    """
    if len(outputs) == 1:  # The usual case, which needs no parts.
        return list(_judged(*outputs.values()).values())
    fused: dict[int, float] = {}
    for part in parts(outputs):
        [first, *others] = part.opinions.values()
        fused.update(zip(part.indices, _fused(part, fusion) if others else first.steps, strict=True))
    return [fused[at] for at in sorted(fused)]


def _fused(part: Part, fusion: Fusion) -> list[float]:
    weights = fusion.weights_for(part.opinions)
    odds = fusion.bias + sum(weights[name] * one for name, one in part.odds.items())
    heaviest = max(*weights.values(), _FLOOR)
    blame = [1.0] * len(part.indices)
    for name, opinion in part.opinions.items():
        chances = first_error_chances(opinion.steps)
        total, exponent = sum(chances) + _FLOOR**2, weights[name] / heaviest
        blame = [
            share * (chance / total + _LEAST_SHARE) ** exponent
            for share, chance in zip(blame, chances, strict=True)
        ]
    return step_probabilities((1 + math.tanh(odds / 2)) / 2, blame)


def _judged(output: VerifierOutput) -> dict[int, float]:
    steps = {at: step for at, step in enumerate(output.steps) if step is not None}
    if steps or output.overall is None:
        return steps
    return {at: output.overall ** (1 / len(output.steps)) for at in range(len(output.steps))}


def _opinion(judged: Mapping[int, float], indices: list[int], overall: float | None) -> Opinion:
    """A part is as valid as its worst step, or takes its steps' share of a stated `overall`."""
    steps = [judged[at] for at in indices]
    if overall is None:
        return Opinion(steps, min(steps))
    own, whole = (
        sum(_FLOOR**2 - math.log(max(p, _FLOOR)) for p in some) for some in (steps, judged.values())
    )
    return Opinion(steps, overall ** (own / whole))
