"""Settings, from Python or from TOML."""

from rafs.config.base import Settings
from rafs.config.models import Models, ModelSpec, VerifierSpec
from rafs.config.scoring import Config, Fusion, Preset, Thresholds, Weights

__all__ = [
    "Config",
    "Fusion",
    "ModelSpec",
    "Models",
    "Preset",
    "Settings",
    "Thresholds",
    "VerifierSpec",
    "Weights",
]
