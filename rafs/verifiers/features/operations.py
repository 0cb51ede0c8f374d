"""What the operation network, and the types of the operands, say of a claim and of the whole route."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from rafs.derivation import Value
from rafs.maths.words import UNITS, word_set
from rafs.verifiers.features.route import Claim, Route
from rafs.verifiers.operations import OperationScores
from rafs.verifiers.operations.graph import OPERATIONS, Term
from rafs.verifiers.operations.problem import MAX_GIVENS
from rafs.verifiers.operations.profile import is_arithmetic, profile_of

_HUNDREDTHS = word_set("percent percentage cent penny chance probability likely")
ABSENT = -12.0
"""The log-odds of a term that is not there, such as the likeliest unused given when all are used."""


class OperationFeatures(NamedTuple):
    """Misfits are minus the log-odds of the claim's worst operation."""

    sums: int = 0
    differences: int = 0
    products: int = 0
    quotients: int = 0
    misfit: float = 0
    wrongness: float = 0
    better_operation: float = 0
    operand_misfit: float = 0
    looks_like_the_answer: float = ABSENT
    adds_unlike_things: bool = False
    adds_unconverted_units: bool = False
    adds_money_to_things: bool = False
    multiplies_like_things: bool = False
    fraction_of_a_thing: bool = False
    rescaled: bool = False


class RouteOperationFeatures(NamedTuple):
    operations: int
    operations_a_given: float
    depth: int
    worst_misfit: float
    mean_misfit: float
    worst_wrongness: float
    mean_wrongness: float
    total_margin: float
    answer_is_asked: float
    earlier_result_is_asked: float
    dropped_given_is_needed: float
    used_given_is_unneeded: float
    dropped_constant_is_needed: float
    used_constant_is_unneeded: float
    answer_counts_another_thing: bool
    answer_off_scale: bool
    unjudged_share: float


class ProfileFeatures(NamedTuple):
    """How far the route departs from the profile that the network expects, in log-odds."""

    reuse_surprise: float = 0
    single_use_surprise: float = 0
    size_surprise: float = 0
    worst_size_surprise: float = 0
    missing_operation_surprise: float = 0
    extra_operation_surprise: float = 0
    brevity_surprise: float = 0
    length_surprise: float = 0


def profile_features(route: Route, scored: OperationScores) -> ProfileFeatures:
    """All zero unless the answer comes by plain arithmetic, since only that has a profile."""
    terms = live_terms(route, scored)
    if not terms or scored.expected is None or not is_arithmetic(route.derivation):
        return ProfileFeatures()
    seen, expected = profile_of(scored.graph, terms), scored.expected

    def surprises(truths: Sequence[float], log_odds: Sequence[float]) -> tuple[float, float]:
        """At the least expected thing that the route does, and at the most expected that it doesn't."""
        pairs = list(zip(truths, log_odds, strict=True))
        return (
            max((-odds for truth, odds in pairs if truth), default=ABSENT),
            max((odds for truth, odds in pairs if not truth), default=ABSENT),
        )

    sizes = [
        -odds if truth else odds
        for truth, odds in zip(seen.answer_exceeds, expected.answer_exceeds, strict=True)
    ]
    return ProfileFeatures(
        *surprises(seen.reused, expected.reused),
        fmean([math.log1p(math.exp(min(odds, -ABSENT))) for odds in sizes] or [0]),
        max(sizes, default=0),
        *surprises(seen.takes, expected.takes)[::-1],
        *surprises(seen.longer_than, expected.longer_than)[::-1],
    )


def operation_features(scored: OperationScores, claim: Claim) -> OperationFeatures:
    """The features of the operations in one claim's formula."""
    terms = scored.by_value.get(claim.value) if claim.value else None
    if not terms:
        return OperationFeatures()
    symbols = [OPERATIONS[term.operation][1] for term in terms]
    scores = [scored.scores[term] for term in terms]
    typed = [
        (symbol, term.pair[0].counts, term.pair[1].counts)
        for symbol, term in zip(symbols, terms, strict=True)
        if term.pair and term.pair[0].counts and term.pair[1].counts
    ]
    added = [(UNITS.get(a), UNITS.get(b)) for symbol, a, b in typed if symbol in "+-"]
    leaves = [part for term in terms for part in term.pair or () if not part.pair and part in scored.scores]
    result = terms[-1]
    return OperationFeatures(
        sums=symbols.count("+"),
        differences=symbols.count("-"),
        products=symbols.count("*"),
        quotients=symbols.count("/"),
        misfit=-min(score.fits for score in scores),
        wrongness=-min(score.right for score in scores),
        better_operation=-min(score.margin for score in scores),
        operand_misfit=-min((scored.scores[leaf].fits for leaf in leaves), default=0),
        looks_like_the_answer=scores[-1].answers,
        adds_unlike_things=any((a and a[0]) != (b and b[0]) for a, b in added),
        adds_unconverted_units=any(a and b and a[0] == b[0] and a != b for a, b in added),
        adds_money_to_things=any(map(_adds_money_to_things, terms)),
        rescaled=_scale(claim.value, terms) != 0,
        multiplies_like_things=any(symbol == "*" and a == b for symbol, a, b in typed),
        fraction_of_a_thing=round(result.number, 6) % 1 > 0 and result.counts not in ("", "percent", *UNITS),
    )


def _scale(value: Value | None, terms: list[Term]) -> int:
    """The power of ten by which a stated result exceeds its term, which leaves out factors of 100."""
    if value is None or not terms or value.formula is None or value.formula.op not in "+-*/":
        return 0
    ratio = abs(float(value.number or 0) / terms[-1].number) if terms[-1].number else 0
    return round(math.log10(ratio)) if 0 < ratio < math.inf else 0


def _adds_money_to_things(term: Term) -> bool:
    """Only givens and their sums are compared, since the type of a product is a guess."""
    if term.pair is None or not term.is_sum:
        return False
    nouns = {part.counts for part in term.pair}
    return "dollar" in nouns and not nouns <= {"dollar", "cent", "percent", ""}


def route_operation_features(route: Route, scored: OperationScores) -> RouteOperationFeatures:
    """The features of all the operations that the answer rests on."""
    terms = live_terms(route, scored)
    scores = [scored.scores[term] for term in terms]
    operands = {part for term in terms for part in term.pair or ()}
    givens, constants = scored.graph.givens.values(), scored.graph.constants.values()
    conclusion = route.derivation.conclusion
    ending = scored.by_value.get(conclusion, [])[-1:] if conclusion else []
    earlier = [scored.scores[term].answers for term in terms if term not in ending]
    counted = ending[0].counts if ending else ""

    def need(leaves: list[Term]) -> list[float]:
        return [scored.scores[leaf].fits for leaf in leaves]

    return RouteOperationFeatures(
        operations=len(terms),
        operations_a_given=len(terms) / max(len(givens), 1),
        depth=max((term.depth for term in terms), default=0),
        worst_misfit=-min((score.fits for score in scores), default=0),
        mean_misfit=-fmean([score.fits for score in scores] or [0]),
        worst_wrongness=-min((score.right for score in scores), default=0),
        mean_wrongness=-fmean([score.right for score in scores] or [0]),
        total_margin=sum(score.margin for score in scores),
        answer_is_asked=scored.scores[ending[0]].answers if ending else 0,
        earlier_result_is_asked=max(earlier, default=ABSENT),
        dropped_given_is_needed=max(need(dropped_givens(route, scored)), default=ABSENT),
        used_given_is_unneeded=-min(need([given for given in givens if given in operands]), default=0),
        dropped_constant_is_needed=max(
            need([constant for constant in constants if constant.number not in route.reached]), default=ABSENT
        ),
        used_constant_is_unneeded=-min(need([one for one in constants if one in operands]), default=-ABSENT),
        answer_off_scale=_scale(conclusion, ending) not in ((0, 2) if route.question & _HUNDREDTHS else (0,)),
        unjudged_share=fmean(
            [not scored.by_value.get(one) for one in route.values if one in route.live] or [1]
        ),
        answer_counts_another_thing=counted not in ("", "dollar", "percent", *route.question),
    )


def live_terms(route: Route, scored: OperationScores) -> list[Term]:
    """The distinct operations that the answer rests on."""
    return [
        *dict.fromkeys(term for value, own in scored.by_value.items() if value in route.live for term in own)
    ]


def dropped_givens(route: Route, scored: OperationScores) -> list[Term]:
    """The givens that the answer does not rest on. Of equal ones, as many are used as the number is."""
    uses = Counter(
        source.claim for source, users in route.users.items() if source.origin == "given" for _ in users
    )
    dropped = []
    for given in route.givens:
        if (term := scored.graph.givens.get(given.node.start)) and given not in route.live:
            equal = sum(other.claim == given.claim for other in route.givens[:MAX_GIVENS])
            if uses[given.claim] < equal:
                dropped.append(term)
    return dropped
