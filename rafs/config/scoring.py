"""How evidence becomes a score and a decision. The paper gives no values, so these are our own."""

from typing import Annotated, Literal

from pydantic import Field

from rafs.config.base import Settings
from rafs.config.models import Models

Preset = Literal["default", "fast"]
Share = Annotated[float, Field(ge=0, le=1)]


class Weights(Settings):
    """Exponents of the geometric mean, rescaled to sum to 1 over the components that were measured."""

    validity: float = Field(default=0.6, gt=0)
    support: float = Field(default=0.15, gt=0)
    consensus: float = Field(default=0.2, ge=0)
    stability: float = Field(default=0.05, ge=0)


class Thresholds(Settings):
    """Where the decisions change."""

    accept: float = Field(default=80, ge=0, le=100)
    """The lowest score that is accepted."""
    step: Share = 0.5
    """A trace whose validity falls under this has a suspect step."""
    min_interventions: int = Field(default=1, ge=1)
    """With fewer valid counterfactual edits than this, abstain."""


class Config(Settings):
    """Everything that decides a result. It is light and serialisable; `Scorer` builds the heavy parts."""

    preset: Preset = "default"
    weights: Weights = Field(default_factory=Weights)
    thresholds: Thresholds = Field(default_factory=Thresholds)
    models: Models = Field(default_factory=Models)
