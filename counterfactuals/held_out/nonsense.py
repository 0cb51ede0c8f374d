"""Nonsense that is kept out of training."""

import re
from bisect import bisect
from functools import partial, reduce
from itertools import groupby
from random import Random

from counterfactuals.held_out.styles import ANSWERS, RESTYLINGS
from counterfactuals.markup import split_answer
from counterfactuals.narration import narrated, steps_of, topic_of
from counterfactuals.routes import Term, combine, constant, join, random_route
from counterfactuals.solved import Solved, Written, builders

STORY = {
    "+-*/": [
        "Looking at the {unit_a} alongside the {unit_b}, we arrive at {sum} {unit}.",
        "Because we are told that {fact}, the {unit} work out to {sum}.",
        "At this point {name} is dealing with {sum} {unit}.",
        "How many {unit} does that account for? {sum}.",
    ],
    "+": ["Counting the {unit_b} as well brings the {unit} up to {sum}.", "Pooling both lots: {sum} {unit}."],
    "-": ["Once the {unit_b} are set aside, {sum} {unit} stay.", "The {unit} drop to {sum}."],
    "*": ["Every one of the {unit_a} brings its {unit_b}, for {sum}.", "Scaled up, the {unit} reach {sum}."],
    "/": ["Shared evenly over the {unit_b}, it is {sum} apiece.", "The rate of {unit} works out at {sum}."],
}
LEDGER = {
    "+-*/": [
        "{noun} so far ({unit}): {sum}",
        "Running figure for the {noun} → {sum}",
        "The relation between the {unit_a} and the {unit_b} requires \\[{expression} = {result}.\\]",
        "The condition on the {noun} forces a value of {expression}, which is {result}.",
    ]
}
ENDINGS = ("That settles {}.", "This last figure is {}.", "And that is exactly {}.")
ANALOGIES = (
    "The question is this. {} Working it through:",
    "{} The reasoning runs as follows.",
)


def unrelated_sums(solved: Solved, other: str, rng: Random) -> Written | None:
    """A running total, repeated doubling, a mean, a rectangle or a share, of invented numbers."""
    a, b, c = solved.invented(3, rng, 40)
    add, two = partial(combine, "+"), constant(2)
    route = rng.choice(
        [
            reduce(add, [constant(a.number + n) for n in range(rng.randint(2, 5))]),
            reduce(partial(combine, "*"), [a, *[two] * rng.randint(1, 4)]),
            combine("/", add(a, b), two),
            add(combine("*", two, a), combine("*", two, b)),
            combine("/", combine("*", constant(10 * a.number), b), constant(100)),
            combine("-", combine("*", add(a, b), c), combine("*", b, c)),
        ]
    )
    return None if solved.is_right(route.text) else (_told(solved, route, rng), route.text)


def other_solution(solved: Solved, other: str, rng: Random) -> Written | None:
    """Another problem's solution under this one's question, or with this one's names and nouns put in."""
    working, answer = split_answer("", other)
    if answer is None or solved.is_right(answer):
        return None
    if rng.random() < 0.5:
        return [rng.choice(ANALOGIES).format(solved.topic.question), working], answer
    theirs, ours = topic_of(other), solved.topic
    repeated = [name for name in theirs.names if re.search(rf"[a-z,] {name}\b", working)]
    for old, new in ((repeated, ours.names), (theirs.nouns, ours.nouns)):
        for word, replacement in zip(dict.fromkeys(old), dict.fromkeys(new), strict=False):
            working = re.sub(rf"(?<!\\)\b{word}\b", replacement, working)
    return [working, rng.choice(ENDINGS).format(ours.asked)], answer


def random_givens(solved: Solved, other: str, rng: Random) -> Written | None:
    """The givens of each of the problem's sentences are combined, and then the sentences' results."""
    route = _by_sentence(solved, rng)
    if route is None or any(solved.is_right(term.text) for term in route.walk() if term.args):
        return None
    return _told(solved, route, rng), route.text


def fitted_to_answer(solved: Solved, other: str, rng: Random) -> Written | None:
    """The right answer as a multiple and a rest, a mean, a quotient built backwards, or a coincidence."""
    target = solved.number
    if target is None:
        route = _by_sentence(solved, rng)
        return route and (_told(solved, route, rng), solved.answer)
    given = rng.choice(solved.givens or solved.invented(1, rng, 10))
    times, rest = divmod(target, given.number)
    routes = [
        combine("/", combine("+", given, constant(2 * target - given.number)), constant(2)),
        combine("/", combine("-", constant(given.number * (target + 1)), given), given),
    ]
    if times > 1 and rest:
        routes.append(combine("+", combine("*", given, constant(times)), constant(rest)))
    route = (rng.random() < 0.5 and solved.coincidence(rng)) or rng.choice(routes)
    return _told(solved, route, rng), solved.answer


NONSENSE = builders([unrelated_sums, other_solution, random_givens, fitted_to_answer], ANSWERS, RESTYLINGS)


def _by_sentence(solved: Solved, rng: Random) -> Term | None:
    # Past eight givens, a route is longer than any solution would be.
    givens = solved.givens[:8]
    if not givens:
        return None
    if len(givens) == 1:
        return join(join(givens[0], givens[0], rng), givens[0], rng)
    stops = [stop.end() for stop in re.finditer(r"[.?,;] ", solved.problem)]
    groups = groupby(givens, lambda term: bisect(stops, term.place))
    parts = [random_route(list(group), rng, chain=True) for _, group in groups]
    return random_route(parts[:: rng.choice([1, -1])], rng, chain=True)


def _told(solved: Solved, route: Term, rng: Random) -> list[str]:
    wordings = rng.choice([STORY, STORY, LEDGER]) if solved.topic.names else rng.choice([STORY, LEDGER])
    lines = narrated(steps_of(route, rng, merged=rng.choice([0, 0.3])), wordings, solved.problem, rng)
    return lines + [rng.choice(ENDINGS).format(solved.topic.asked)] * rng.randint(0, 1)
