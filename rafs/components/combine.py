"""The weighted geometric mean, in which no component can make up for another."""

import math

from rafs.components.support import UNMEASURED
from rafs.config import Weights
from rafs.result import Components

EPSILON = 1e-6
NO_SUPPORT = 0.01
"""With less support the score is 0. A geometric mean alone would leave nonsense up to 15 points."""


def combine(components: Components, weights: Weights) -> float:
    """The score, from 0 to 100. Only consensus and stability may drop out of the weights."""
    if components.support is not None and components.support < NO_SUPPORT and weights.support:
        return 0.0
    parts = [
        (weights.validity, components.validity or 0.0),
        (weights.support, UNMEASURED if components.support is None else components.support),
        (weights.consensus, components.consensus),
        (weights.stability, components.stability),
    ]
    measured = [(weight, value) for weight, value in parts if value is not None]
    mean = sum(weight * math.log(value + EPSILON) for weight, value in measured) / sum(w for w, _ in measured)
    return min(100.0, 100 * math.exp(mean))
