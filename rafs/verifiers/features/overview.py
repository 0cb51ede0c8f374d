"""Features of the problem, and of how the working as a whole meets it."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from rafs.derivation import CALCULATED, WORKED, Sentence, Value
from rafs.derivation.origins import is_incidental
from rafs.derivation.passage import words_of
from rafs.derivation.quantities import topic
from rafs.derivation.values import COMMON, size
from rafs.similarity import coverage
from rafs.verifiers.features.checks import is_confirmed
from rafs.verifiers.features.quantities import magnitude, untidiness
from rafs.verifiers.features.route import Route

OPENING_CLAIMS = 3
"""A real attempt starts from the problem's numbers, however far it then goes from them."""


class ProblemFeatures(NamedTuple):
    problem_latex: int
    problem_variables: int
    problem_drawing: bool
    problem_sentences: int
    problem_length: int
    problem_givens: int
    problem_equations: int
    problem_untidy: int
    reads_words: bool = True


class WorkingFeatures(NamedTuple):
    finished: bool
    live_claims: int
    symbolic_share: float
    confirmed_share: float
    invented: int
    invented_share: float
    inferred_claims: int
    dead_ends: int
    unused_givens: int
    unused_share: float
    untouched_share: float
    reused_givens: int
    equations_used: float
    variables_used: float
    foreign_variables: int
    untidiest: int
    problem_named: float
    least_named: float
    own_words: float
    problem_named_in_working: float
    formulas_restated: float
    givens_at_the_start: float
    large_givens_used: float
    constants_used: int
    constants_a_given: float
    unread_output: bool


class AnswerFeatures(NamedTuple):
    answer_computed: bool = False
    answer_solved: bool = False
    answer_symbolic: bool = False
    answer_inferred: bool = False
    answer_from_nowhere: bool = False
    answer_is_a_number: bool = False
    answer_untidy: int = 0
    answer_negative: bool = False
    answer_size: float = 0
    answer_is_a_given: bool = False
    answer_not_last: bool = False
    answer_goes_in: bool = False
    """The number that comes out was put in: the working only adds to it and takes away again."""


def problem_features(route: Route) -> ProblemFeatures:
    """The kind of problem. A hard one makes every claim a little riskier."""
    problem = route.derivation.problem
    return ProblemFeatures(
        problem_latex=sum(one.lower.count("\\") + one.lower.count("^") for one in problem.statement),
        problem_variables=len(_problem_variables(route)),
        problem_drawing="drawing" in problem.words,
        problem_sentences=len(problem.statement),
        problem_length=sum(len(sentence.lower) for sentence in problem.statement),
        problem_givens=len(route.givens),
        problem_equations=len(_given_equations(route)),
        problem_untidy=max((untidiness(given.number or 0) for given in route.givens), default=0),
    )


def working_features(route: Route) -> WorkingFeatures:
    """How much of the problem the answer rests on, and how much that the problem never gave."""
    live = [value for value in route.values if value in route.live]
    origins, count = [value.origin for value in live], max(len(live), 1)
    givens = {given.claim for given in route.givens if not is_incidental(given)}
    touched = {use.source.claim for value in route.values for use in value.uses}
    asked = _problem_variables(route)
    symbolic = [value for value in route.values if value.origin in ("symbolic", "solved")]
    written = frozenset().union(*(_variables_of(value) for value in symbolic))
    equations = _given_equations(route)
    contexts = [claim.context for claim in route.claims if claim.value]
    named = frozenset().union(*contexts)
    worked = {value.sentence: None for value in route.values}
    spoken = topic(words_of(worked))
    posed = _shapes(route.derivation.problem.statement)
    opening = [use.source.origin for value in route.values[:OPENING_CLAIMS] for use in value.uses]
    large = {given.claim for given in route.givens if size(given.number or 0) > COMMON}
    constants = [use.source.origin for value in live for use in value.uses].count("known")
    return WorkingFeatures(
        finished=route.finished,
        live_claims=len(live),
        symbolic_share=origins.count("symbolic") / count,
        confirmed_share=sum(is_confirmed(value) for value in live) / count,
        invented=origins.count("nowhere"),
        invented_share=origins.count("nowhere") / count,
        inferred_claims=origins.count("inferred"),
        dead_ends=sum(value.origin in CALCULATED and value not in route.live for value in route.values),
        unused_givens=len(givens - route.reached),
        unused_share=1 - coverage(givens, route.reached) if givens else 0,
        untouched_share=1 - coverage(givens, touched) if givens else 0,
        reused_givens=sum(len(route.users.get(given, ())) > 1 for given in route.givens),
        equations_used=coverage(equations, route.live),
        variables_used=coverage(asked, written),
        foreign_variables=len(written - asked),
        untidiest=max((untidiness(value.number) for value in live if value.number is not None), default=0),
        problem_named=coverage(route.problem_topic, named),
        own_words=coverage(spoken, route.problem_topic) if spoken else 1,
        problem_named_in_working=coverage(route.problem_topic, spoken),
        formulas_restated=coverage(posed, _shapes(worked)) if posed else -1,
        givens_at_the_start=opening.count("given") / max(len(opening), 1),
        large_givens_used=coverage(large, touched) if large else -1,
        constants_used=constants,
        constants_a_given=constants / max(len(givens), 1),
        unread_output=any(value.origin == "executed" and value.formula is None for value in live),
        least_named=min(
            (coverage(g.quantity.about, named) for g in route.givens if g.quantity.about), default=0
        ),
    )


def answer_features(route: Route) -> AnswerFeatures:
    """Whether the answer is reached, and is a sensible number."""
    conclusion = route.derivation.conclusion
    if conclusion is None:
        return AnswerFeatures()
    number = conclusion.number or 0
    return AnswerFeatures(
        answer_computed=conclusion.origin in CALCULATED,
        answer_solved=conclusion.origin == "solved",
        answer_symbolic=conclusion.origin == "symbolic",
        answer_inferred=conclusion.origin == "inferred",
        answer_from_nowhere=conclusion.origin == "nowhere",
        answer_is_a_number=conclusion.number is not None,
        answer_untidy=untidiness(number),
        answer_negative=number < 0,
        answer_size=magnitude(number),
        answer_is_a_given=any(given.number == conclusion.number for given in route.givens),
        answer_not_last=any(
            value.origin in WORKED and value.index > conclusion.index for value in route.values
        ),
        answer_goes_in=any(
            value is not conclusion
            and value.origin in ("nowhere", "known")
            and value.claim == conclusion.claim
            for value in route.live
        ),
    )


def _given_equations(route: Route) -> set[Value]:
    return {value for value in route.derivation.values if value.origin == "given" and value.number is None}


def _shapes(sentences: Iterable[Sentence]) -> set[Hashable]:
    """Each operation in the sentences' formulas, with its operands' names, so that notation doesn't count."""
    sides = [side for sentence in sentences for chain in sentence.chains for side in chain.sides if side.args]
    return {
        (part.op, *[arg.name or arg.op for arg in part.args])
        for side in sides
        for part in side.parts()
        if part.args and not part.literal
    }


def _problem_variables(route: Route) -> frozenset[str]:
    sentences = () if route.is_word_problem else route.derivation.problem.sentences
    chains = (chain for sentence in sentences for chain in sentence.chains)
    return frozenset().union(*(side.variables for chain in chains for side in chain.sides))


def _variables_of(value: Value) -> frozenset[str]:
    return value.node.variables.union(*(finding.link.variables for finding in value.findings if finding.link))
