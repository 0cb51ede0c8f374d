"""Wrong routes that differ from a right one in a single place, and carry the mistake through to the answer.

Most training problems come with no wrong solution, or only with those of one strong model.
"""

from collections.abc import Iterator, Sequence
from random import Random

from rafs.verifiers.operations.graph import MAX_DEPTH, OPERATIONS, OperationGraph, Term

TRIES = 8
"""For each near miss, since most changes give a negative or an untidy number, which nobody would write."""


def near_misses(
    graph: OperationGraph, route: Sequence[Term], count: int, rng: Random
) -> Iterator[list[Term]]:
    """Add up to `count` near misses to the graph, and yield the operations of each, with its answer last."""
    at_hand = [*graph.givens.values(), *route]
    answers = {route[-1].number}
    for _ in range(count * TRIES if route[-1].depth < MAX_DEPTH else 0):
        if len(answers) > count:
            return
        before, place = dict(graph.operations), rng.choice(route)
        changed = {place: _mistaken(graph, place, at_hand[: at_hand.index(place)], rng)}
        for term in route[route.index(place) + 1 :]:
            if any(part in changed for part in term.pair or ()):
                changed[term] = _applied(
                    graph, term.operation, *(changed.get(part, part) for part in term.pair or ())
                )
        answer = changed.get(route[-1], route[-1])
        if answer.pair and answer.number not in answers and all(map(_is_as_tidy, changed.values(), changed)):
            answers.add(answer.number)
            yield [*dict.fromkeys(_operations(answer))]
        else:
            graph.operations = before


def _mistaken(graph: OperationGraph, term: Term, at_hand: Sequence[Term], rng: Random) -> Term:
    """The term with its operation left out, changed, or done on another operand, or with one more."""
    assert term.pair
    (a, b), other, operation = term.pair, rng.choice(at_hand), rng.randrange(len(OPERATIONS))
    match rng.choices(["left out", "operation", "operand", "extra"], [3, 2, 3, 2])[0]:
        case "left out":
            return rng.choice(term.pair)
        case "operation":
            return _applied(graph, operation, a, b)
        case "operand":
            return _applied(graph, term.operation, *rng.choice([(a, other), (other, b)]))
    return _applied(graph, operation, term, other)


def _applied(graph: OperationGraph, operation: int, a: Term, b: Term) -> Term:
    """The term for an operation on operands that may be out of the graph's order."""
    pair = graph.order(a, b)
    if pair[0] is not a and OPERATIONS[operation][1] in "-/":
        operation = OPERATIONS.index(OPERATIONS[operation][::-1])
    return graph.apply(pair, operation)


def _is_as_tidy(new: Term, old: Term) -> bool:
    places = 0 if round(old.number, 6) % 1 == 0 else 2
    return 0 < new.number < 1e9 and round(new.number, places) == round(new.number, 6)


def _operations(term: Term) -> Iterator[Term]:
    if term.pair:
        for part in term.pair:
            yield from _operations(part)
        yield term
