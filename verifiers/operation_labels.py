"""The operation network's training examples: one graph a problem, merged from all of its solutions."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rafs.derivation import Derivation, Passage, derive
from rafs.reading import read_trace
from rafs.verifiers.features import Route
from rafs.verifiers.operations.graph import (
    MAX_DEPTH,
    OPERATIONS,
    SHARED_LEAVES,
    OperationGraph,
    Term,
    results,
)
from rafs.verifiers.operations.network import HEADS
from rafs.verifiers.operations.problem import TokenizedProblem
from rafs.verifiers.operations.profile import is_arithmetic, profile_cells, profile_of
from verifiers.data import Row, load, problem_key
from verifiers.drills import drills
from verifiers.near_misses import near_misses
from verifiers.school import exercises
from verifiers.stories import stories

FILES = ("gsm8k-reference", "gsm8k-right-wrong", "word-problem-equations", "math-reference")
SOLUTIONS = 12
"""The most right solutions of one problem that are read, and the most wrong ones."""
RANDOM_PAIRS = 24
NEAR_MISSES = 5
NEAR_MISS_WEIGHTS = (0.5, 0.1, 0.5)
"""For each of `HEADS`. `right` is mostly left to the errors that models really make."""
CONSTANT_SHARE = 0.15
"""The share of random pairs that take a constant, which is about the share in real solutions."""
UNWRITTEN_WEIGHT = 0.3
"""Operations that no solution wrote outnumber the others thirty to one, so each counts less."""
PROFILE_WEIGHT = 0.7
FITS, RIGHT, ANSWERS = map(HEADS.index, ("fits", "right", "answers"))


class Solved(NamedTuple):
    """A problem with solutions whose answers are known to be right or wrong."""

    problem: str
    right: list[str]
    wrong: list[str]


class LabelledGraph(NamedTuple):
    """A problem's graph, with a target and a weight for each of the network's outputs."""

    key: str
    graph: OperationGraph
    pairs: dict[tuple[Term, Term], Sequence[float]]
    targets: NDArray[np.float32]
    weights: NDArray[np.float32]


def labelled_graphs(data: Path) -> list[LabelledGraph]:
    """The graph of each problem of `FILES` that has one. They are seeded."""
    return [*filter(None, map(label_graph, solved_problems(data)))]


def solved_problems(data: Path) -> Iterator[Solved]:
    """The problems of `FILES`. MATH's references teach the network what its problems' numbers are for."""
    solutions = {problem_key(row["problem"]): row for row in load(data, "train/gsm8k-right-wrong")}
    for row in load(data, "train/gsm8k-reference"):
        more = solutions.get(problem_key(row["problem"]), {"right": [], "wrong": []})
        yield Solved(row["problem"], [row["trace"], *more["right"][:SOLUTIONS]], more["wrong"][:SOLUTIONS])
    equations = load(data, "train/word-problem-equations")
    for problem, right in drills(len(equations)).items():
        yield Solved(problem, right, [])
    for row in equations:
        yield Solved(row["problem"], [equation_solution(row)], [])
    for row in load(data, "train/math-reference"):
        yield Solved(row["problem"], [row["trace"]], [])
    for exercise in exercises(data):
        yield Solved(exercise.problem, exercise.right, [exercise.wrong])
    for story in stories(data):
        yield Solved(story.problem, [story.right], [story.wrong])


def equation_solution(row: Row) -> str:
    """A row of `word-problem-equations`, written as a solution."""
    formula = re.sub(r"(?i)^x=|=x$|\.0\b", "", row["equation"].replace(" ", ""))
    answer = row["gold"].removesuffix(".0")
    return f"{formula} = {answer}. The answer is {answer}."


def label_graph(solved: Solved) -> LabelledGraph | None:
    """Merge a problem's solutions and add wrong operations. `None` if no right one is plain arithmetic."""
    passage, rng = Passage.of_problem(solved.problem), random.Random(solved.problem)
    right, wrong = (
        [derive(passage, read_trace(text, problem=solved.problem)) for text in texts] for texts in solved[1:]
    )
    right = [one for one in right if _is_worked_arithmetic(one)]
    if not right:
        return None
    graph = OperationGraph(TokenizedProblem(passage, Route(right[0]).givens))
    routes = _routes(graph, right)
    sound = Counter(term for route in routes for term in route)
    written = Counter(term for route in _routes(graph, wrong) for term in route)
    if not graph.givens or not routes:
        return None
    built = {term for route in near_misses(graph, rng.choice(routes), NEAR_MISSES, rng) for term in route}
    pairs = list(dict.fromkeys([*graph.pairs, *_random_pairs(graph, sound, rng)]))
    leaves = len(graph.givens) + len(SHARED_LEAVES)
    targets = np.zeros((leaves + len(pairs), len(HEADS), len(OPERATIONS)), dtype=np.float32)
    weights = np.zeros_like(targets)

    cells = [cell for part in profile_cells(graph) for cell in part]
    targets.flat[cells] = np.mean([np.concatenate(profile_of(graph, route)) for route in routes], axis=0)
    weights.flat[cells] = PROFILE_WEIGHT
    numbers, answers = (
        {round(term.number, 6) for term in sound},
        {round(route[-1].number, 6) for route in routes},
    )
    for row, pair in enumerate(pairs, start=leaves):
        for at, number in enumerate(results(pair[0].number, pair[1].number)):
            term = graph.operations.get((pair, at))
            has_right_value = round(number, 6) in numbers
            is_right = bool(sound[term] or (written[term] and has_right_value))
            if has_right_value and not is_right:
                continue  # It may be another route, or chance.
            targets[row, :, at] = is_right, is_right, is_right and round(number, 6) in answers
            weights[row, FITS, at] = 1 if is_right or written[term] else UNWRITTEN_WEIGHT
            weights[row, RIGHT, at] = (sound[term] + written[term]) / (len(right) + len(wrong)) ** 0.5
            weights[row, ANSWERS, at] = 1 if is_right or written[term] else UNWRITTEN_WEIGHT**2
            if term in built and not is_right:
                weights[row, :, at] = np.maximum(weights[row, :, at], NEAR_MISS_WEIGHTS)
    features = {pair: np.array(graph.describe(*pair), dtype=np.float32) for pair in pairs}
    return LabelledGraph(problem_key(solved.problem), graph, features, targets, weights)


def _is_worked_arithmetic(derivation: Derivation) -> bool:
    is_computed = any(value.origin == "computed" for value in derivation.answer_ancestors)
    return is_computed and is_arithmetic(derivation) and not derivation.refuted_claims


def _routes(graph: OperationGraph, solutions: list[Derivation]) -> list[list[Term]]:
    """Add the solutions to the graph, and return the distinct operations of each that has any."""
    made = (graph.add([value for value in one.values if value in one.answer_ancestors]) for one in solutions)
    routes = ([*dict.fromkeys(term for terms in own.values() for term in terms)] for own in made)
    return list(filter(None, routes))


def _random_pairs(
    graph: OperationGraph, sound: Counter[Term], rng: random.Random
) -> Iterator[tuple[Term, Term]]:
    """Pairs of givens, of solutions' results and of results that are themselves random."""
    results_so_far = [term for term in graph.operations.values() if sound[term] or rng.random() < 0.2]
    pool = [*graph.givens.values(), *graph.facts.values()] * 2
    pool += [term for term in results_so_far if term.depth < MAX_DEPTH - 1]
    constants = [*graph.constants.values()]
    for _ in range(RANDOM_PAIRS):
        pair = graph.order(rng.choice(pool), rng.choice(constants if rng.random() < CONSTANT_SHARE else pool))
        yield pair
        operation = rng.randrange(len(OPERATIONS))
        number = results(pair[0].number, pair[1].number)[operation]
        if (
            0 < number < 1e9
            and number % 1 == 0
            and max(pair[0].depth, pair[1].depth) < 3
            and rng.random() < 0.4
        ):
            pool.append(graph.apply(pair, operation))
