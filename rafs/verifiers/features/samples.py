"""Aligns a trace with other samples of its problem by the values that they derive, not by their words."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from rafs.derivation import Derivation
from rafs.derivation.values import key
from rafs.verifiers.features.view import Features

COMMON = 10
"""Whole numbers up to this turn up in unrelated working by chance."""
_VOTE = 1000
"""Trust is counted in whole numbers, whose sums don't depend on the order of the samples."""


@dataclass(frozen=True, slots=True)
class ValuePath:
    """The values that a trace passes through."""

    answer: Hashable
    stops: list[list[Hashable]]
    """For each sentence, the values that it establishes and that the answer rests on."""
    passed: frozenset[Hashable]
    """Every value of the trace, with the intermediate results of its formulas."""
    symbolic: float
    """The share of its values that are not numbers."""

    @classmethod
    def of(cls, derivation: Derivation) -> "ValuePath":
        stops: list[list[Hashable]] = [[] for _ in derivation.passage.sentences]
        passed = set(derivation.claims)
        own = [value for value in derivation.values if value.origin not in ("given", "known")]
        for value in own:
            if value.claim is not None and (
                value in derivation.answer_ancestors or not derivation.answer_ancestors
            ):
                stops[value.sentence.index].append(value.claim)
            for part in value.formula.walk() if value.formula else ():
                if part.args and part.value is not None and not isinstance(part.value, complex):
                    passed.add(key(part.value))
        symbolic = sum(value.number is None for value in own) / max(len(own), 1)
        return cls(derivation.answer, stops, frozenset(passed), symbolic)


class SampleStats:
    """The routes of a trace and its samples. Each sample is trusted as far as it looks valid on its own."""

    def __init__(self, routes: Sequence[ValuePath], risks: Sequence[float]) -> None:
        self.size = len(routes)
        self.trust = sum(map(_trust, risks))
        self.values: Counter[Hashable] = Counter()
        self.trusted_values: Counter[Hashable] = Counter()
        self.answers: Counter[Hashable] = Counter()
        self.trusted_answers: Counter[Hashable] = Counter()
        for route, risk in zip(routes, risks, strict=True):
            self.values.update(route.passed)
            self.trusted_values.update(dict.fromkeys(route.passed, _trust(risk)))
            if route.answer is not None:
                self.answers[route.answer] += 1
                self.trusted_answers[route.answer] += _trust(risk)
        self._commonest = self.answers.most_common(2)
        self._most_trusted = self.trusted_answers.most_common(2)
        self._agreed = {value for value, count in self.values.items() if count > max(self.size / 2, 1)}

    def compare(self, route: ValuePath, risks: Sequence[float]) -> tuple[list[Features], Features]:
        """Evidence on one of the routes, from all the others: a row for each sentence, and shared facts."""
        own, others = _trust(math.fsum(risks)), self.size - 1
        trust = self.trust - own
        rows: list[Features] = []
        lowest, departures, risk_before = 1.0, 0, 0.0
        for stops, risk in zip(route.stops, risks, strict=True):
            row = {
                "risk": risk,
                "risk_before": risk_before,
                "lowest_before": lowest,
                "departures": departures,
            }
            if stops:
                rarest = min(stops, key=self.trusted_values.__getitem__)
                row["stops"] = len(stops)
                row["shared"] = (self.values[rarest] - 1) / others
                row["trusted"] = (self.trusted_values[rarest] - own) / trust
                row["is_number"] = not isinstance(rarest, frozenset)
                row["is_common"] = isinstance(rarest, int) and abs(rarest) <= COMMON
                row["drop"] = lowest - row["trusted"]
                lowest = min(lowest, row["trusted"])
                departures += row["shared"] == 0
            risk_before += risk
            rows.append(row)
        for row in rows:
            row["risk_share"] = row["risk"] / risk_before
        best, is_last = 0.0, True
        for row in reversed(rows):  # A route that comes back to the others' values was only another route.
            row["best_after"] = best
            if "stops" in row:
                row["is_last"] = is_last
                is_last = False
                row["strays"] = row["drop"] * (1 - best)
                row["rise"] = best - row["trusted"]
                best = max(best, 0 if row["is_common"] else row["trusted"])
        return rows, self._standing(route, own) | {"total_risk": risk_before, "all_departures": departures}

    def _standing(self, route: ValuePath, own: int) -> Features:
        others, trust = self.size - 1, self.trust - own
        agreeing = max(self.answers[route.answer] - 1, 0)
        backing = max(self.trusted_answers[route.answer] - own, 0)
        rival = next((count for answer, count in self._commonest if answer != route.answer), 0)
        trusted_rival = next((votes for answer, votes in self._most_trusted if answer != route.answer), 0)
        return {
            "samples": others,
            "mean_trust": trust / others / _VOTE,
            "agreeing": agreeing,
            "agreeing_share": agreeing / others,
            "backing": backing / _VOTE,
            "backing_share": backing / trust,
            "rival": rival,
            "rival_share": rival / others,
            "rival_backing": trusted_rival / _VOTE,
            "lead": (backing + own - trusted_rival) / self.trust,
            "agreed_values": len(self._agreed),
            "agreed_values_missed": len(self._agreed) - len(route.passed & self._agreed),
            "symbolic": route.symbolic,
        }


def _trust(risk: float) -> int:
    return 1 + round(_VOTE * math.exp(-risk))
