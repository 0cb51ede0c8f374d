"""Finds plain misuses of a given, too rare in real solutions for the trees to learn their weight."""

import numpy as np

from rafs.verifiers.features import HAZARD_FEATURES, Features, Route
from rafs.verifiers.features.provenance import wrong_owners

MISUSE_HAZARD = 0.5
"""The least hazard of such a claim. It bars acceptance; about 0.5% of right GSM8K solutions have one."""
_WRONG_OWNER, _ADDS_MONEY = map(HAZARD_FEATURES.index, ("wrong_owner", "adds_money_to_things"))


def misuses(route: Route, features: Features) -> set[int]:
    """The claims behind the answer that add money to things, or take two givens for each other."""
    flags = features.claims[:, [_WRONG_OWNER, _ADDS_MONEY]]
    live = [at for at in np.flatnonzero(flags.any(axis=1)).tolist() if route.claims[at].value in route.live]
    confused = {at: set(wrong_owners(route, route.claims[at])) for at in live if flags[at, 0]}
    reverses = {(rival, given) for pairs in confused.values() for given, rival in pairs}
    return {at for at in live if flags[at, 1] or not reverses.isdisjoint(confused[at])}


def with_misuses(hazards: list[float], misused: set[int]) -> list[float]:
    """The claims' hazards, with those of the misuses raised to `MISUSE_HAZARD`."""
    return [max(hazard, MISUSE_HAZARD * (at in misused)) for at, hazard in enumerate(hazards)]
