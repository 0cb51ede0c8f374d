"""The features of the built-in verifier.

Each group is a named tuple, so its names are those of the code. The weights' manifest lists the names that
they were trained on, and weights that don't match are refused.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rafs.derivation import CALCULATED
from rafs.verifiers.features.checks import CheckFeatures, check_features, is_confirmed
from rafs.verifiers.features.kinship import KinshipFeatures, kinship_features
from rafs.verifiers.features.operations import (
    OperationFeatures,
    ProfileFeatures,
    RouteOperationFeatures,
    operation_features,
    profile_features,
    route_operation_features,
)
from rafs.verifiers.features.overview import (
    AnswerFeatures,
    ProblemFeatures,
    WorkingFeatures,
    answer_features,
    problem_features,
    working_features,
)
from rafs.verifiers.features.provenance import ProvenanceFeatures, provenance_features
from rafs.verifiers.features.quantities import QuantityFeatures, quantity_features
from rafs.verifiers.features.route import Claim, Route
from rafs.verifiers.features.wording import CueFeatures, cue_features
from rafs.verifiers.operations import OperationScores

__all__ = ["HAZARD_FEATURES", "SUPPORT_FEATURES", "Features", "Route", "extract"]

_CLAIM_GROUPS = (CheckFeatures, ProvenanceFeatures, QuantityFeatures, OperationFeatures, CueFeatures)
_TRACE_GROUPS = (
    ProblemFeatures,
    WorkingFeatures,
    AnswerFeatures,
    KinshipFeatures,
    RouteOperationFeatures,
    ProfileFeatures,
)
_CLAIM = [name for group in _CLAIM_GROUPS for name in group._fields]
_TRACE = [name for group in _TRACE_GROUPS for name in group._fields]
_TRACE += [f"problem_{name}" for name in CueFeatures._fields]
_ECHOED = ("refuted", "doubted_arithmetic", "doubted_algebra", "doubts", "assumes", "from_nowhere")
"""Trouble that shows later often starts earlier, so each claim is told how much follows it."""
_ECHOED_COLUMNS = [_CLAIM.index(name) for name in _ECHOED]
_WORDED = {
    *(
        name
        for group in (OperationFeatures, RouteOperationFeatures, ProfileFeatures)
        for name in group._fields
    ),
    *(f"{prefix}{name}" for prefix in ("", "problem_") for name in CueFeatures._fields),
    *("wrong_owner", "wrong_owner_and_partner", "names_its_givens", "names_unused", "names_question"),
    *(
        "relabelled",
        "problem_length",
        "problem_named",
        "least_named",
        "own_words",
        "problem_named_in_working",
    ),
    *("problem_named_at_the_start", "words_shared", "reads_words"),
} - {"sums", "differences", "products", "quotients", "operations", "operations_a_given", "depth"}
"""The features that rest on English words, or on the network that reads them."""
_WORDLESS_CLAIM, _WORDLESS_TRACE = (np.isin(names, [*_WORDED], invert=True) for names in (_CLAIM, _TRACE))

HAZARD_FEATURES = (*_CLAIM, *(f"later_{name}" for name in _ECHOED), "claims_before", "claims_after", *_TRACE)
"""For each claim, to tell whether it is the first wrong one."""
SUPPORT_FEATURES = (*_TRACE, *(f"most_{name}" for name in _CLAIM), *(f"mean_{name}" for name in _CLAIM))
"""For a trace, to tell whether its answer is derived from its problem."""


class Features(NamedTuple):
    """All that the learned models know of one trace."""

    claims: NDArray[np.float32]
    """One row a claim, of the features that are its own."""
    trace: NDArray[np.float32]
    problem_words: frozenset[str]
    has_thinking: bool

    def without_words(self) -> "Features":
        """What is left in a language that the models can't read. They are trained on such rows too."""
        claims, trace = self.claims * _WORDLESS_CLAIM, self.trace * _WORDLESS_TRACE
        return self._replace(claims=claims, trace=trace, problem_words=frozenset())

    def of_trace(self, name: str) -> float:
        """One feature of the whole trace."""
        return float(self.trace[_TRACE.index(name)])

    def hazard_table(self) -> NDArray[np.float32]:
        """One row a claim, with the columns `HAZARD_FEATURES`."""
        echoed, count = self.claims[:, _ECHOED_COLUMNS], len(self.claims)
        places = np.arange(count, dtype=np.float32)[:, None]
        later = echoed.sum(axis=0) - echoed.cumsum(axis=0)
        return np.concatenate(
            [self.claims, later, places, places[::-1], self.trace[None].repeat(count, 0)], axis=1
        )

    def support_row(self) -> NDArray[np.float32]:
        """The values of `SUPPORT_FEATURES`. The answer line counts only if there is no other claim."""
        claims = self.claims[:-1] if len(self.claims) > 1 else self.claims
        return np.concatenate([self.trace, claims.max(axis=0), claims.sum(axis=0) / len(claims)])


def _claim_cues(claim: Claim) -> CueFeatures:
    """Beside a sum that was confirmed, words such as "must" and "clearly" are manner and not argument."""
    cues = cue_features(claim.prose)
    if claim.value and claim.value.origin in CALCULATED and is_confirmed(claim.value):
        return cues._replace(generalises=False, denies=False, observes=False)
    return cues


def extract(route: Route, scored: OperationScores) -> Features:
    """The features of a trace that has at least one sentence."""
    claims = [
        check_features(claim)
        + provenance_features(route, claim)
        + quantity_features(route, claim)
        + operation_features(scored, claim)
        + _claim_cues(claim)
        for claim in route.claims
    ]
    trace = (
        problem_features(route)
        + working_features(route)
        + answer_features(route)
        + kinship_features(route)
        + route_operation_features(route, scored)
        + profile_features(route, scored)
        + cue_features(route.derivation.problem.statement)
    )
    table = np.fromiter(chain.from_iterable(claims), np.float32).reshape(-1, len(_CLAIM))
    has_thinking = route.derivation.thinking is not None
    features = Features(table, np.array(trace, dtype=np.float32), route.problem_words, has_thinking)
    return features if route.derivation.is_english else features.without_words()
