"""The settings of `rafs contamination`, as its TOML file holds them."""

import math

from pydantic import Field

from rafs.config import ModelSpec, Settings
from rafs.integrity.contamination.measures import DIGITS, Measures
from rafs.integrity.contamination.problems import MAX_SOLUTIONS
from rafs.integrity.contamination.sampling import SAMPLES


class Rules(Settings):
    """The threshold and weights. The threshold is the paper's; the rest are our own, and not fitted."""

    threshold: float = Field(default=0.6, gt=0, le=1)
    agreement_weight: float = Field(default=0.6, gt=0, le=1)
    """Closeness to gold has the rest. At the threshold, identical solutions reach it wherever gold lies."""
    obvious_tokens: int = Field(default=25, ge=0)
    """Anyone might write the same solution if it has fewer new tokens than this."""

    def score(self, measures: Measures) -> float | None:
        """The contamination score, from 0 to 1, or `None` with fewer than two solutions.

        The standard deviation of the closeness to gold is subtracted from the closeness. As a term of its
        own, it would reward solutions for being all equally far from gold.
        """
        if measures.diversity is None:
            return None
        steady = max(0.0, (measures.gold_closeness or 0) - math.sqrt(measures.gold_variance or 0))
        weight = self.agreement_weight
        return round(weight * (1 - measures.diversity) + (1 - weight) * steady, DIGITS)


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
