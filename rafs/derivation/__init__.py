"""Reads a trace into a graph of values that can be checked, run again, and compared with others."""

from rafs.derivation.checks import Finding
from rafs.derivation.derived_answer import DerivedAnswer, derived_answer
from rafs.derivation.graph import Derivation, derive, derive_all
from rafs.derivation.lapses import Lapse, LapseKind, find_lapses
from rafs.derivation.passage import Passage, Sentence
from rafs.derivation.pool import Pool
from rafs.derivation.replay import Replay
from rafs.derivation.values import CALCULATED, WORKED, Use, Value, ancestry

__all__ = [
    "CALCULATED",
    "WORKED",
    "Derivation",
    "DerivedAnswer",
    "Finding",
    "Lapse",
    "LapseKind",
    "Passage",
    "Pool",
    "Replay",
    "Sentence",
    "Use",
    "Value",
    "ancestry",
    "derive",
    "derive_all",
    "derived_answer",
    "find_lapses",
]
