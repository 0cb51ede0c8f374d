"""Runs a command in a repository whose history and network are out of its reach."""

from rafs.integrity.seal.programs import SealError
from rafs.integrity.seal.sealing import Outcome, run_sealed

__all__ = ["Outcome", "SealError", "run_sealed"]
