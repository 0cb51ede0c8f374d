"""Aligns a trace with other samples of its problem by the values that they derive, not by their words."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rafs.derivation.values import is_common
from rafs.verifiers.features.alignment import ALIGNMENT_FEATURES, alignment_table
from rafs.verifiers.features.value_path import ValuePath

_VOTE = 1000
"""Trust is counted in whole numbers, whose sums don't depend on the order of the samples."""
MAX_RIVALS = 6
"""The most samples with another answer whose working a trace is aligned with."""


class StopFeatures(NamedTuple):
    """How the samples stand to one claim. Shares are of the samples, each weighted by its own validity."""

    hazard: float
    hazard_before: float
    hazard_share: float
    lowest_before: float
    best_after: float
    departures_before: int
    is_stop: bool = False
    shared: float = 0
    trusted: float = 0
    is_number: bool = False
    is_common: bool = False
    is_last: bool = False
    drop: float = 0
    strays: float = 0
    rise: float = 0


class VoteFeatures(NamedTuple):
    """How the samples stand to the whole trace."""

    samples: int
    mean_trust: float
    agreeing: int
    agreeing_share: float
    backing: float
    backing_share: float
    rival: int
    rival_share: float
    rival_backing: float
    lead: float
    agreed_values: int
    agreed_values_missed: int
    symbolic: float
    total_hazard: float
    departures: int


SAMPLE_FEATURES = (*StopFeatures._fields, *VoteFeatures._fields, *ALIGNMENT_FEATURES)


class Comparison(NamedTuple):
    """How the samples stand to one trace."""

    table: NDArray[np.float32]
    """A row of `SAMPLE_FEATURES` for each claim."""
    vote: VoteFeatures


class SampleStats:
    """The paths of a trace and its samples. Each sample is weighted by its probability of being valid.

    Ties go to the path that comes first, so pass the paths in an order that their content decides.
    """

    def __init__(self, paths: Sequence[ValuePath], hazards: Sequence[float]) -> None:
        self.size = len(paths)
        self.trust = sum(map(_trust, hazards))
        self.values: Counter[Hashable] = Counter()
        self.trusted_values: Counter[Hashable] = Counter()
        self.answers: Counter[Hashable] = Counter()
        self.trusted_answers: Counter[Hashable] = Counter()
        for path, hazard in zip(paths, hazards, strict=True):
            self.values.update(path.passed)
            self.trusted_values.update(dict.fromkeys(path.passed, _trust(hazard)))
            if path.answer is not None:
                self.answers[path.answer] += 1
                self.trusted_answers[path.answer] += _trust(hazard)
        self._commonest = self.answers.most_common(2)
        self._most_trusted = self.trusted_answers.most_common(2)
        ranked = [paths[at] for at in sorted(range(len(paths)), key=hazards.__getitem__)]
        self._leaders = {
            answer: [path for path in ranked if path.answer == answer][:MAX_RIVALS]
            for answer, _ in self._most_trusted
        }
        self._agreed = {value for value, count in self.values.items() if count > max(self.size / 2, 1)}

    def compare(self, path: ValuePath, hazards: Sequence[float]) -> Comparison:
        """Compare one of the paths, whose claims have these hazards, with the others."""
        total = math.fsum(hazards)
        own, others = _trust(total), self.size - 1
        stops = [stop.claim if stop.is_live else None for stop in path.stops]
        trusted = [(self.trusted_values[stop] - own) / (self.trust - own) for stop in stops]
        # A path that comes back to the others' values was only another route.
        best_after, best = [], 0.0
        for stop, share in zip(reversed(stops), reversed(trusted), strict=True):
            best_after.append(best)
            best = best if stop is None or is_common(stop) else max(best, share)
        last = max((at for at, stop in enumerate(stops) if stop is not None), default=-1)
        rows, lowest, departures, before = [], 1.0, 0, 0.0
        for at, (stop, hazard, share) in enumerate(zip(stops, hazards, trusted, strict=True)):
            best = best_after[-1 - at]
            row = StopFeatures(hazard, before, hazard / total, lowest, best, departures)
            if stop is not None:
                row = row._replace(
                    is_stop=True,
                    shared=(self.values[stop] - 1) / others,
                    trusted=share,
                    is_number=not isinstance(stop, frozenset),
                    is_common=is_common(stop),
                    is_last=at == last,
                    drop=lowest - share,
                    strays=(lowest - share) * (1 - best),
                    rise=best - share,
                )
                lowest, departures = min(lowest, share), departures + (row.shared == 0)
            before += hazard
            rows.append(row)
        vote = self._vote(path, total, departures)
        rivals = next((paths for answer, paths in self._leaders.items() if answer != path.answer), [])
        table = np.array([row + vote for row in rows], dtype=np.float32)
        return Comparison(np.hstack([table, alignment_table(path, rivals)]), vote)

    def _vote(self, path: ValuePath, hazard: float, departures: int) -> VoteFeatures:
        own, others = _trust(hazard), self.size - 1
        trust = self.trust - own
        agreeing = max(self.answers[path.answer] - 1, 0)
        backing = max(self.trusted_answers[path.answer] - own, 0)
        rival = next((count for answer, count in self._commonest if answer != path.answer), 0)
        trusted_rival = next((votes for answer, votes in self._most_trusted if answer != path.answer), 0)
        return VoteFeatures(
            samples=others,
            mean_trust=trust / others / _VOTE,
            agreeing=agreeing,
            agreeing_share=agreeing / others,
            backing=backing / _VOTE,
            backing_share=backing / trust,
            rival=rival,
            rival_share=rival / others,
            rival_backing=trusted_rival / _VOTE,
            lead=(backing + own - trusted_rival) / self.trust,
            agreed_values=len(self._agreed),
            agreed_values_missed=len(self._agreed) - len(path.passed & self._agreed),
            symbolic=path.symbolic,
            total_hazard=hazard,
            departures=departures,
        )


def _trust(hazard: float) -> int:
    return 1 + round(_VOTE * math.exp(-hazard))
