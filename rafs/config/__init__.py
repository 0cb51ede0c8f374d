"""Settings, from Python or from TOML."""

from rafs.config.base import Settings
from rafs.config.models import Models
from rafs.config.scoring import Config, Preset, Thresholds, Weights

__all__ = ["Config", "Models", "Preset", "Settings", "Thresholds", "Weights"]
