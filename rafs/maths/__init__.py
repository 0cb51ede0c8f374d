"""Reads and computes maths. Text is only ever parsed, never run."""

from rafs.maths.arithmetic import Exact, Number, Real, close, is_exact, show, simplest, size
from rafs.maths.chains import Chain, find_chains
from rafs.maths.evaluate import Point, at_point, evaluate, probe, rerun
from rafs.maths.grammar import parse, parse_tokens
from rafs.maths.tokens import Token, tokenize
from rafs.maths.tree import Node

__all__ = [
    "Chain",
    "Exact",
    "Node",
    "Number",
    "Point",
    "Real",
    "Token",
    "at_point",
    "close",
    "evaluate",
    "find_chains",
    "is_exact",
    "parse",
    "parse_tokens",
    "probe",
    "rerun",
    "show",
    "simplest",
    "size",
    "tokenize",
]
