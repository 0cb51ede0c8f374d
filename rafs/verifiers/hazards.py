"""The fitted models of one preset, and how their outputs become hazards.

A hazard is minus the logarithm of the probability that a claim is valid, given that those before it are. So
hazards add up, and a trace is valid with the probability `exp(-sum(hazards))`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rafs.verifiers.boosted_trees import BoostedTrees
from rafs.verifiers.features import Features
from rafs.verifiers.features.samples import Comparison
from rafs.verifiers.problem_model import ProblemModel, ProblemPrior

BASE_LOG_HAZARD = -2.3
"""Where every fit starts: about one claim in ten is a first error."""
LOG_HAZARD_RANGE = (-12.0, 2.3)
"""The models are never certain, as only an exact check is: no probability is under 1 in 20,000."""
SHARPNESS, SUPPORT_MARGIN = 2, 0.2
"""Regularised trees are underconfident: they leave plain nonsense a support of about 0.06. Their log-hazard
is shifted and scaled, so that this goes to zero and a real attempt's to one. Both were chosen on dev."""
UNREAD_OUTPUT = 0.3
"""The most support for the output of a program that rafs can't follow, which may compute anything or be made
up. It names no failure, and is too little to be accepted."""
DIFFICULTY_WEIGHT = 0.75
"""The share of a competition problem's difficulty that is added to each log-hazard. The labelled training
problems are nearly all hard, so the trees can't learn it, and it was chosen on dev."""
SHRINKAGE = 0.2
"""How far a hazard is drawn to the base before samples move it, since they know more than the trace alone."""


@dataclass(frozen=True)
class ClaimModel:
    """Predicts each claim's hazard from its trace alone.

    Word problems far outnumber the others in the training data, and go wrong in other ways. So competition
    problems have trees of their own, and the problem's words say which trees to believe.
    """

    problems: ProblemModel
    general: BoostedTrees
    competition: BoostedTrees

    def hazards(self, traces: Sequence[Features]) -> list[list[float]]:
        """For each trace, the hazard of each claim.

        A model thinks longer on a harder problem. So that it is not marked down for that, a trace with
        thinking gets the hazards of the general trees alone where those are lower in sum.
        """
        priors = [self.problems(trace.problem_words) for trace in traces]
        found = self._hazards(traces, priors)
        thinking = [at for at, trace in enumerate(traces) if trace.has_thinking and priors[at].competition]
        general = self._hazards([traces[at] for at in thinking], [ProblemPrior(0, 0)] * len(thinking))
        for at, own in zip(thinking, general, strict=True):
            found[at] = min(found[at], own, key=sum)
        return found

    def _hazards(self, traces: Sequence[Features], priors: Sequence[ProblemPrior]) -> list[list[float]]:
        tables = [trace.hazard_table() for trace in traces]
        logs = [
            np.full(len(table), BASE_LOG_HAZARD + DIFFICULTY_WEIGHT * prior.competition * prior.difficulty)
            for table, prior in zip(tables, priors, strict=True)
        ]
        for trees, shares in (
            (self.general, [1 - prior.competition for prior in priors]),
            (self.competition, [prior.competition for prior in priors]),
        ):
            asked = [at for at, share in enumerate(shares) if share]
            for at, own in zip(asked, trees.predict_each([tables[at] for at in asked]), strict=True):
                logs[at] += shares[at] * own
        return list(map(hazards_of, logs))


@dataclass(frozen=True)
class HazardModels:
    """The models of one preset, apart from its network. The first three predict log-hazards."""

    alone: ClaimModel
    """Of a claim being the first error."""
    with_samples: BoostedTrees
    """What samples add to that."""
    unsupported: BoostedTrees
    """Of the answer not being derived from the problem."""
    locator: BoostedTrees
    """The logit of a site holding the first error, if there is one."""
    locator_with_samples: BoostedTrees
    """What samples add to that."""

    def compared(self, comparison: Comparison, hazards: list[float]) -> list[float]:
        """A trace's hazards in the light of its samples.

        The samples' weight is the square of the share of them that agree on an answer, so that samples from a
        weak model, which scatter, change little.
        """
        table, vote = comparison
        moved = shrunk(hazards) + self.with_samples.predict(table)
        sample_weight = max(vote.agreeing_share, vote.rival_share) ** 2
        return hazards_of(sample_weight * moved + (1 - sample_weight) * np.log(hazards))


def supports_of(unsupported: BoostedTrees, traces: Sequence[Features]) -> list[float]:
    """For each trace, the probability that its answer is derived from its problem."""
    rows = unsupported.predict_each([trace.support_row()[None] for trace in traces])
    sharpened = (SHARPNESS * (BASE_LOG_HAZARD + row + SUPPORT_MARGIN) for row in rows)
    limits = (UNREAD_OUTPUT if trace.of_trace("unread_output") else 1 for trace in traces)
    return [min(math.exp(-hazards_of(row)[0]), limit) for row, limit in zip(sharpened, limits, strict=True)]


def shrunk(hazards: Sequence[float]) -> NDArray[np.float64]:
    """The log-hazards that samples move."""
    return np.asarray((1 - SHRINKAGE) * np.log(hazards) + SHRINKAGE * BASE_LOG_HAZARD)


def hazards_of(log_hazards: NDArray[np.float64]) -> list[float]:
    """Hazards from their logarithms, kept within `LOG_HAZARD_RANGE`."""
    low, high = LOG_HAZARD_RANGE
    return [math.exp(min(max(value, low), high)) for value in log_hazards.tolist()]
