"""Where a claim's numbers come from, whether they are the right ones, and what becomes of its result."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rafs.derivation import CALCULATED, Value
from rafs.similarity import coverage
from rafs.verifiers.features.route import Claim, Route
from rafs.verifiers.operations.problem import MAX_GIVENS

MAX_OPERANDS = 6
"""No more operands, or users of one, are compared, which keeps the work on a long formula linear."""


class ProvenanceFeatures(NamedTuple):
    is_answer_line: bool = False
    is_conclusion: bool = False
    computed: bool = False
    solved: bool = False
    symbolic: bool = False
    inferred: bool = False
    from_nowhere: bool = False
    idle: bool = False
    users: int = 0
    new_numbers: int = 0
    uses_givens: int = 0
    uses_results: int = 0
    uses_constants: int = 0
    uses_inferred: int = 0
    uses_invented: int = 0
    follows_given_equation: bool = False
    follows_equations: int = 0
    operand_twice: int = 0
    given_used_before: int = 0
    given_used_in_all: int = 0
    result_used_before: int = 0
    counted_twice: int = 0
    undone: bool = False
    givens_apart: int = 0
    skips_givens: int = 0
    beside_unused: int = 0
    wrong_owner: bool = False
    wrong_owner_and_partner: bool = False
    names_its_givens: float = 0
    names_unused: float = 0
    names_question: float = 0
    repeats_operands: bool = False
    formula_size: int = 0
    variables: int = 0


def provenance_features(route: Route, claim: Claim) -> ProvenanceFeatures:
    """Origins, dead ends, and givens that are dropped, used twice or used for another thing."""
    value = claim.value
    if value is None:
        return ProvenanceFeatures(is_answer_line=True)
    origins: list[str] = [use.source.origin for use in value.uses]
    followed = [other.origin for other in value.follows]
    unused = route.unused if claim.context else ()
    return ProvenanceFeatures(
        is_conclusion=value is route.derivation.conclusion,
        computed=value.origin in CALCULATED,
        solved=value.origin == "solved",
        symbolic=value.origin == "symbolic",
        inferred=value.origin == "inferred",
        from_nowhere=value.origin == "nowhere",
        idle=value not in route.live,
        users=len(route.users.get(value, ())),
        new_numbers=value.new_numbers,
        uses_givens=origins.count("given"),
        uses_results=sum(map(origins.count, (*CALCULATED, "solved"))),
        uses_constants=origins.count("known"),
        uses_inferred=origins.count("inferred"),
        uses_invented=origins.count("nowhere"),
        follows_given_equation="given" in followed,
        follows_equations=followed.count("symbolic"),
        names_unused=max([coverage(one.quantity.about, claim.context) for one in unused]) if unused else 0,
        names_question=coverage(route.question, claim.context),
        formula_size=len((value.formula or value.node).parts()),
        variables=len(value.node.variables),
        **(_operand_features(route, claim, value) if value.uses and value.origin != "symbolic" else {}),
    )


def _operand_features(route: Route, claim: Claim, value: Value) -> dict[str, Any]:
    """The features that compare the operands of a calculation. They are all 0 for any other claim."""
    operands = [use.source for use in value.uses if use.source.origin != "known"][:MAX_OPERANDS]
    givens = [source for source in operands if source.origin == "given"]
    users = {source: route.users.get(source, [])[:MAX_OPERANDS] for source in operands}
    before = {source: sum(user.index < value.index for user in own) for source, own in users.items()}
    places = [given.sentence.index for given in givens]
    # An operand that is already inside another operand is counted twice, or undone.
    repeated = [
        {user.formula.op, value.formula.op}
        for own in users.values()
        for user in own
        if user in users and user.formula and value.formula
    ]
    confused = list(wrong_owners(route, claim))
    return {
        "operand_twice": len(operands) - len(users),
        "given_used_before": max((before[given] for given in givens), default=0),
        "given_used_in_all": max((len(users[given]) for given in givens), default=0),
        "result_used_before": max((n for source, n in before.items() if source.origin != "given"), default=0),
        "counted_twice": max((3 - len(operators) for operators in repeated), default=0),
        "undone": {"+", "-"} in repeated or {"*", "/"} in repeated,
        "givens_apart": max(places) - min(places) if places else 0,
        "skips_givens": sum(given.sentence.index <= max(places) for given in route.unused) if places else 0,
        "beside_unused": sum(given.sentence.index in places for given in route.unused),
        "wrong_owner": bool(confused),
        "wrong_owner_and_partner": any(_suits(rival, given, givens) for given, rival in confused),
        "names_its_givens": min(
            (coverage(given.quantity.about, claim.context) for given in givens), default=0
        ),
        "repeats_operands": len(users) > 1 and sum(len(set(own)) > 1 for own in users.values()) > 1,
    }


def _suits(rival: Value, given: Value, operands: list[Value]) -> bool:
    """Whether another operand is about what sets the rival apart from the given."""
    apart = rival.quantity.about - given.quantity.about
    return any(other is not given and apart & other.quantity.about for other in operands)


def wrong_owners(route: Route, claim: Claim) -> Iterator[tuple[Value, Value]]:
    """Each given that a claim uses while its words name the owner of another given of the same kind."""
    if claim.value is None or claim.value.origin != "computed" or not claim.context:
        return
    sources = [use.source for use in claim.value.uses[:MAX_OPERANDS]]
    numbers = {source.number for source in sources}
    for given in sources:
        if given.origin != "given" or not (counts := given.quantity.counts):
            continue
        own = given.quantity.about
        for rival in route.givens[:MAX_GIVENS]:
            if rival.quantity.counts == counts and rival.number not in numbers:
                other = rival.quantity.about
                if (other - own) & claim.context and own - other and not (own - other) & claim.context:
                    yield given, rival
