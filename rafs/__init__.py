"""Tell whether a language model's maths reasoning supports its answer, with no reference answer."""

from rafs.batch import score_traces
from rafs.config import Config
from rafs.errors import ConfigError, InputError, ModelError, OutputError, RafsError
from rafs.result import Result
from rafs.scorer import Scorer, score_trace
from rafs.verifiers import Verifier

__all__ = [
    "Config",
    "ConfigError",
    "InputError",
    "ModelError",
    "OutputError",
    "RafsError",
    "Result",
    "Scorer",
    "Verifier",
    "score_trace",
    "score_traces",
]
