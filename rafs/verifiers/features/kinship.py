"""How the working's maths is akin to the problem's, where no route can be traced from one to the other.

Competition solutions take many steps in the head: they factorise, round, or list the numbers in a range.
"""

import re
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from rafs.derivation import Sentence, Value
from rafs.derivation.values import is_common, key, size
from rafs.maths import Node, at_point
from rafs.similarity import coverage
from rafs.verifiers.features.overview import OPENING_CLAIMS
from rafs.verifiers.features.quantities import ARITHMETIC
from rafs.verifiers.features.route import Route

MAX_FORMULAS = 24
"""The most formulas of the problem, and of the working, that are compared."""
MAX_EARLIER = 24
"""A number with no origin is compared with the givens and this many values before it."""
_NUMERAL = re.compile(r"\d+")


class KinshipFeatures(NamedTuple):
    """A share is -1 where the problem has nothing of the kind."""

    invented_unrelated: int
    invented_unrelated_share: float
    formulas_taken_up: float
    functions_taken_up: float
    foreign_functions: int
    answer_is_a_posed_formula: bool
    own_numbers_at_the_start: float
    problem_named_at_the_start: float
    words_shared: int
    executed: bool


def kinship_features(route: Route) -> KinshipFeatures:
    """Whether invented numbers are near known ones, and whether the problem's formulas are worked on."""
    derivation = route.derivation
    live = [value for value in route.values if value in route.live]
    unrelated = sum(value.origin == "nowhere" and not _is_related(value, route) for value in live)
    posed = _formulas(derivation.problem.statement)
    written = _formulas(dict.fromkeys(value.sentence for value in route.values))
    asked, worked = _functions(posed), _functions(written)
    prints = {_fingerprint(formula) for formula in posed} - {None}
    number = derivation.conclusion.number if derivation.conclusion else None
    opening = [claim for claim in route.claims if claim.value][:OPENING_CLAIMS]
    numbers = _numbers(claim.sentences[-1] for claim in opening)
    named = frozenset().union(*(claim.context for claim in opening))
    return KinshipFeatures(
        invented_unrelated=unrelated,
        invented_unrelated_share=unrelated / max(len(live), 1),
        formulas_taken_up=coverage(prints, set(map(_fingerprint, written))) if prints else -1,
        functions_taken_up=coverage(asked, worked) if asked else -1,
        foreign_functions=len(worked - asked),
        answer_is_a_posed_formula=number is not None and key(number) in prints,
        own_numbers_at_the_start=coverage(numbers, _numbers(derivation.problem.sentences)) if numbers else -1,
        problem_named_at_the_start=coverage(route.problem_topic, named),
        words_shared=len(frozenset().union(*(claim.context for claim in route.claims))),
        executed=any(value.origin == "executed" for value in live),
    )


def _is_related(value: Value, route: Route) -> bool:
    """Whether it is small, within 1 of an earlier number, or a factor or a multiple of one."""
    if value.number is None or is_common(value.claim):
        return True
    own = size(value.number)
    before = route.derivation.values[max(value.index - MAX_EARLIER, 0) : value.index]
    numbers = (size(other.number) for other in (*route.givens[:MAX_EARLIER], *before) if other.number)
    return any(
        size(own - other) <= 1 or other % own == 0 or (other > 2 and own % other == 0) for other in numbers
    )


def _formulas(sentences: Iterable[Sentence]) -> list[Node]:
    sides = [side for sentence in sentences for chain in sentence.chains for side in chain.sides]
    return [side for side in sides if side.args and not side.literal][:MAX_FORMULAS]


def _numbers(sentences: Iterable[Sentence]) -> set[str]:
    """The numerals, apart from those that any working may have."""
    return set(_NUMERAL.findall(" ".join([one.lower for one in sentences]))) - {"0", "1", "2"}


def _functions(formulas: Iterable[Node]) -> set[str]:
    return {part.op for formula in formulas for part in formula.parts() if part.args} - ARITHMETIC


def _fingerprint(formula: Node) -> Hashable:
    """Equal for formulas that are equal whatever their variables stand for."""
    value = at_point(formula)
    return None if value is None or isinstance(value, complex) else key(value)
