"""Decides which traces are worth the cost of a plugged-in verifier."""

import math

from rafs.derivation import Derivation
from rafs.verifiers import VerifierOutput

SURE = 0.75
"""The built-in probability from which steps are taken as valid with no second opinion. Chosen on dev."""


def is_settled(derivation: Derivation, builtin: VerifierOutput) -> bool:
    """Whether the built-in verifier is sure of every step, up to the first refuted one if there is one."""
    refuted = min((finding.sentence.step for finding in derivation.refuted_claims), default=None)
    return math.prod(step or 0 for step in builtin.steps[:refuted]) >= SURE
