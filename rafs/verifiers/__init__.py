"""Step verifiers: the built-in one, and those that users plug in."""

from rafs.verifiers.base import (
    ParsedTrace,
    StepProbabilities,
    Verifier,
    VerifierOutput,
    is_verifier,
    run_verifier,
)

__all__ = ["ParsedTrace", "StepProbabilities", "Verifier", "VerifierOutput", "is_verifier", "run_verifier"]
