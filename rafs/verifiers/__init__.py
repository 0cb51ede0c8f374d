"""Step verifiers: the one that ships in the package, and those that users plug in."""

from rafs.verifiers.protocol import StepProbabilities, Verifier, run_verifier

__all__ = ["StepProbabilities", "Verifier", "run_verifier"]
