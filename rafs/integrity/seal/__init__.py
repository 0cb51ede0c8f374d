"""Runs a command in a repository whose history and network are out of its reach."""

from rafs.integrity.seal.programs import SealError
from rafs.integrity.seal.runner import SealResult, run_sealed

__all__ = ["SealError", "SealResult", "run_sealed"]
