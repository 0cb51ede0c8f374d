"""A trace as the values that it passes through, which is all that it is compared with its samples by."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from rafs.derivation import Derivation, Value
from rafs.derivation.quantities import topic
from rafs.derivation.values import key
from rafs.verifiers.features.route import Route

MAX_WORDS = 100
"""A longer sentence is about no one value. Passing over its words keeps the work linear."""


class Stop(NamedTuple):
    """The value of one claim. The answer line has none."""

    claim: Hashable = None
    is_live: bool = False
    operands: frozenset[Hashable] = frozenset()
    words: frozenset[str] = frozenset()
    """The topic of its sentence."""


@dataclass(frozen=True, slots=True)
class ValuePath:
    """The values that a trace passes through."""

    answer: Hashable
    stops: list[Stop]
    """One for each claim."""
    givens: frozenset[Hashable]
    """What the problem states, and the common knowledge that the trace draws on."""
    passed: frozenset[Hashable]
    """Every value of the trace, with the intermediate results of its formulas."""
    symbolic: float
    """The share of its values that are not numbers."""

    @classmethod
    def of(cls, route: Route) -> "ValuePath":
        def stop(value: Value) -> Stop:
            operands = frozenset(use.source.claim for use in value.uses)
            words = value.sentence.words
            return Stop(
                value.claim, value in route.live, operands, topic(words if len(words) <= MAX_WORDS else ())
            )

        derivation = route.derivation
        return cls(
            derivation.answer,
            [stop(claim.value) if claim.value else Stop() for claim in route.claims],
            frozenset(value.claim for value in derivation.values if value.origin in ("given", "known")),
            values_passed(derivation),
            sum(value.number is None for value in route.values) / max(len(route.values), 1),
        )


def values_passed(derivation: Derivation) -> frozenset[Hashable]:
    """What a trace establishes, with the intermediate results of its formulas."""
    parts = (
        part for value in derivation.values if value.formula for part in value.formula.walk() if part.args
    )
    numbers = (part.value for part in parts if part.value is not None)
    return derivation.claims.union(key(number) for number in numbers if not isinstance(number, complex))
