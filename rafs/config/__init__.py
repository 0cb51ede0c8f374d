"""Settings, from Python or from TOML."""

from rafs.config.base import Settings
from rafs.config.models import JudgeSpec, Models, ModelSpec, VerifierSpec
from rafs.config.scoring import Config, Fusion, Preset, Thresholds, Weights

__all__ = [
    "Config",
    "Fusion",
    "JudgeSpec",
    "ModelSpec",
    "Models",
    "Preset",
    "Settings",
    "Thresholds",
    "VerifierSpec",
    "Weights",
]
