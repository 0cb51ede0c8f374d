"""Step verifiers: the one that ships in the package, and those that users plug in."""

from rafs.verifiers.protocol import Opinion, Verifier, consult

__all__ = ["Opinion", "Verifier", "consult"]
