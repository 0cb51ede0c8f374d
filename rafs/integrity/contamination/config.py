"""The settings of `rafs contamination`, as its TOML file holds them."""

from pydantic import Field

from rafs.config import ModelSpec, Settings
from rafs.integrity.contamination.problems import MAX_SOLUTIONS
from rafs.integrity.contamination.rules import Rules
from rafs.integrity.contamination.sampling import SAMPLES


class ContaminationConfig(Settings):
    """The rules, and the optional models. No model is used unless it is named."""

    rules: Rules = Field(default_factory=Rules)
    generator: ModelSpec | None = None
    """The model under test, if its solutions are to be drawn and not read."""
    samples: int = Field(default=SAMPLES, ge=2, le=MAX_SOLUTIONS)
    analyst: ModelSpec | None = None
    """The model that plays the designer, the analysts and the integrator."""
    cache: bool | str = True
    """Whether replies are kept on disk, or the folder to keep them in."""
