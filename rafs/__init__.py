"""Tell whether a language model's maths reasoning supports its answer, with no reference answer."""

from importlib import import_module
from typing import TYPE_CHECKING

from rafs.errors import ConfigError, InputError, ModelError, OutputError, RafsError

# Importing any module of the package runs this file, so each name is loaded only once it is asked for.
_HOMES = {
    "Config": "config",
    "Judge": "verifiers.judge",
    "ModelSpec": "config",
    "ParsedTrace": "verifiers",
    "ProcessRewardModel": "verifiers.prm",
    "Result": "result",
    "Results": "batch",
    "Scorer": "scorer",
    "Verifier": "verifiers",
    "VerifierOutput": "verifiers",
    "score_trace": "scorer",
    "score_traces": "batch",
}

if TYPE_CHECKING:
    from rafs.batch import Results, score_traces
    from rafs.config import Config, ModelSpec
    from rafs.result import Result
    from rafs.scorer import Scorer, score_trace
    from rafs.verifiers import ParsedTrace, Verifier, VerifierOutput
    from rafs.verifiers.judge import Judge
    from rafs.verifiers.prm import ProcessRewardModel
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'rafs' has no attribute '{name}'")
        return getattr(import_module(f"rafs.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "Config",
    "ConfigError",
    "InputError",
    "Judge",
    "ModelError",
    "ModelSpec",
    "OutputError",
    "ParsedTrace",
    "ProcessRewardModel",
    "RafsError",
    "Result",
    "Results",
    "Scorer",
    "Verifier",
    "VerifierOutput",
    "score_trace",
    "score_traces",
]
