"""Reads a trace into a graph of values that can be checked, run again, and compared with others."""

from rafs.derivation.checks import Finding
from rafs.derivation.graph import Derivation, ancestry, derive
from rafs.derivation.outcome import Outcome, outcome
from rafs.derivation.passage import Passage, Sentence
from rafs.derivation.pool import Pool
from rafs.derivation.replay import Replay
from rafs.derivation.values import WORKED, Use, Value

__all__ = [
    "WORKED",
    "Derivation",
    "Finding",
    "Outcome",
    "Passage",
    "Pool",
    "Replay",
    "Sentence",
    "Use",
    "Value",
    "ancestry",
    "derive",
    "outcome",
]
