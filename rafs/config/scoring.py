"""How evidence becomes a score and a decision. The paper gives no values, so these are our own."""

from collections.abc import Collection
from typing import Annotated, ClassVar, Literal

from pydantic import Field, field_validator

from rafs.config.base import Settings
from rafs.config.models import Models

Preset = Literal["default", "fast", "accurate"]
Share = Annotated[float, Field(ge=0, le=1)]


class Weights(Settings):
    """Exponents of the geometric mean, rescaled to sum to 1 over the components that were measured."""

    validity: float = Field(default=0.5, gt=0)
    support: float = Field(default=0.35, gt=0)
    consensus: float = Field(default=0.1, ge=0)
    stability: float = Field(default=0.05, ge=0)


class Thresholds(Settings):
    """Where the decisions change."""

    accept: float | None = Field(default=None, ge=0, le=100)
    """The lowest score that is accepted. By default, the one that was set for the built-in weights."""
    step: Share | None = None
    """A trace whose validity falls under this has a suspect step. By default, the built-in weights' own, or
    0.5 with a plugged-in verifier."""
    support: Share = 0.1
    """A trace whose support falls under this is called unsupported, and is never accepted. Support is fitted
    on a stream that is half nonsense. Where a tenth is, nonsense is the likelier reading only under 0.1."""
    min_interventions: int = Field(default=1, ge=1)
    """With fewer valid counterfactual edits than this, abstain."""


class Fusion(Settings):
    """How verifiers are joined: a weighted sum of their log-odds. `rafs calibrate` fits it."""

    BUILTIN: ClassVar[str] = "builtin"
    BUILTIN_WEIGHT: ClassVar[float] = 0.5
    """Chosen on the stored scores of five reward models. From 0.3 to 0.8 the results hardly differ."""

    weights: dict[str, float] = Field(default_factory=dict)
    """By verifier's name. The built-in verifier is `builtin`, or `shipped`."""
    bias: float = 0

    @field_validator("weights")
    @classmethod
    def _one_name_for_the_builtin(cls, weights: dict[str, float]) -> dict[str, float]:
        if {"shipped", cls.BUILTIN} <= weights.keys():
            raise ValueError("`shipped` is another name for `builtin`: give only one")
        return {cls.BUILTIN if name == "shipped" else name: weight for name, weight in weights.items()}

    def weights_for(self, names: Collection[str]) -> dict[str, float]:
        """A weight for each of these verifiers.

        Unless they were fitted, the plugged-in ones share a weight of 1. So a single one keeps its own scale,
        and the built-in one only tilts it.
        """
        shared = 1 / max(sum(name != self.BUILTIN for name in names), 1)
        return {
            name: self.weights.get(name, self.BUILTIN_WEIGHT if name == self.BUILTIN else shared)
            for name in names
        }


class Config(Settings):
    """Everything that decides a result. It is light and serialisable; `Scorer` builds the heavy parts."""

    preset: Preset = "default"
    weights: Weights = Field(default_factory=Weights)
    thresholds: Thresholds = Field(default_factory=Thresholds)
    models: Models = Field(default_factory=Models)
    fusion: Fusion = Field(default_factory=Fusion)
    cascade: bool = False
    """Whether to ask the plugged-in verifiers only about the traces that rafs can't settle alone."""
    base_rate: float = Field(default=0.1, gt=0, lt=1)
    """The share of right answers whose reasoning is flawed: the prior for the quadrant `silent_failure`."""
    calibrated_for: tuple[str, ...] = ()
    """The plugged-in models that the thresholds were calibrated with. `rafs calibrate` sets it."""
    calibration_digest: str | None = None
    """A hash of the thresholds and all that they depend on, as `rafs calibrate` left them."""

    @property
    def preset_models(self) -> dict[str, str]:
        """The small models that the preset runs in this process, by their role."""
        roles = () if self.preset == "fast" else ("nli", "embedding", "encoder")
        return {role: getattr(self.models, role) for role in roles}
