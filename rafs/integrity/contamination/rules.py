"""The numbers that turn measures into a score and a verdict."""

from pydantic import Field

from rafs.config import Settings


class Rules(Settings):
    """The threshold and weights. The threshold is the paper's; the rest are our own, and not fitted."""

    threshold: float = Field(default=0.6, gt=0, le=1)
    agreement_weight: float = Field(default=0.6, gt=0, le=1)
    """Closeness to gold has the rest. At the threshold, identical solutions reach it wherever gold lies."""
    obvious_tokens: int = Field(default=25, ge=0)
    """Anyone might write the same solution if it has fewer new tokens than this."""

    def score(self, diversity: float, closeness: float, spread: float) -> float:
        """The contamination score, from 0 to 1.

        `spread`, the standard deviation of the closeness to gold, is subtracted from `closeness`. As a term
        of its own, it would reward solutions for being all equally far from gold.
        """
        steady_closeness = max(0.0, closeness - spread)
        return self.agreement_weight * (1 - diversity) + (1 - self.agreement_weight) * steady_closeness
