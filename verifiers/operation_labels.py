"""The operation network's training examples: one graph a problem, merged from all of its solutions."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rafs.derivation import Derivation, Passage, derive
from rafs.reading import read_trace
from rafs.verifiers.operations.graph import MAX_DEPTH, OPERATIONS, OperationGraph, Term, results
from rafs.verifiers.operations.network import HEADS
from rafs.verifiers.operations.problem import TokenizedProblem
from verifiers.data import load, problem_key

FILES = ("gsm8k-reference", "gsm8k-right-wrong", "word-problem-equations", "math-reference")
SOLUTIONS = 12
"""The most right solutions of one problem that are read, and the most wrong ones."""
RANDOM_PAIRS = 24
CONSTANT_SHARE = 0.15
"""The share of random pairs that take a constant, which is about the share in real solutions."""
UNWRITTEN_WEIGHT = 0.3
"""Operations that no solution wrote outnumber the others thirty to one, so each counts less."""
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


def solved_problems(data: Path) -> Iterator[Solved]:
    """The problems of `FILES`. MATH's references teach the network what its problems' numbers are for."""
    solutions = {problem_key(row["problem"]): row for row in load(data, "train/gsm8k-right-wrong")}
    for row in load(data, "train/gsm8k-reference"):
        more = solutions.get(problem_key(row["problem"]), {"right": [], "wrong": []})
        yield Solved(row["problem"], [row["trace"], *more["right"][:SOLUTIONS]], more["wrong"][:SOLUTIONS])
    for row in load(data, "train/word-problem-equations"):
        formula = re.sub(r"(?i)^x=|=x$|\.0\b", "", row["equation"].replace(" ", ""))
        answer = row["gold"].removesuffix(".0")
        yield Solved(row["problem"], [f"{formula} = {answer}. The answer is {answer}."], [])
    for row in load(data, "train/math-reference"):
        yield Solved(row["problem"], [row["trace"]], [])


def label_graph(solved: Solved, rng: random.Random) -> LabelledGraph | None:
    """Merge a problem's solutions and add random operations. `None` if no right one is plain arithmetic."""
    passage = Passage.of_problem(solved.problem)
    right, wrong = (
        [derive(passage, read_trace(text, problem=solved.problem)) for text in texts] for texts in solved[1:]
    )
    right = list(filter(_is_arithmetic, right))
    if not right:
        return None
    givens = [value for value in right[0].values if value.origin == "given" and value.number is not None]
    graph = OperationGraph(TokenizedProblem(passage, givens))
    sound, answers = _count_terms(graph, right)
    written, _ = _count_terms(graph, [one for one in wrong if one.conclusion])
    if not graph.givens or not any(term.pair for term in sound):
        return None
    pairs = list(dict.fromkeys([*(pair for pair, _ in graph.operations), *_random_pairs(graph, sound, rng)]))
    leaves = [*graph.givens.values(), *graph.constants.values()]
    targets = np.zeros((len(leaves) + len(pairs), len(HEADS), len(OPERATIONS)), dtype=np.float32)
    weights = np.zeros_like(targets)

    numbers = {round(term.number, 6) for term in sound if term.pair}
    needed: defaultdict[float, int] = defaultdict(int)
    for given in graph.givens.values():
        needed[given.number] = max(needed[given.number], sound[given])
    for row, leaf in enumerate(leaves):
        targets[row, FITS, 0] = sound[leaf] / len(right)
        weights[row, FITS, 0] = sound[leaf] >= needed[leaf.number]  # Else it may be tied to its equal.
    for row, pair in enumerate(pairs, start=len(leaves)):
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
    features = {pair: np.array(graph.describe(*pair), dtype=np.float32) for pair in pairs}
    return LabelledGraph(problem_key(solved.problem), graph, features, targets, weights)


def _is_arithmetic(derivation: Derivation) -> bool:
    """Whether the answer is computed with no algebra and no false claim, so that the graph holds its route."""
    origins = {value.origin for value in derivation.answer_ancestors}
    return (
        "computed" in origins and origins.isdisjoint({"symbolic", "solved"}) and not derivation.refuted_claims
    )


def _count_terms(
    graph: OperationGraph, solutions: list[Derivation]
) -> tuple[Counter[Term | None], set[float]]:
    """Add the solutions' routes to the graph. Returns how many pass through each term, and their results."""
    counts: Counter[Term | None] = Counter()
    answers = set()
    for solution in solutions:
        made = graph.add(value for value in solution.values if value in solution.answer_ancestors)
        terms = [term for own in made.values() for term in own]
        counts.update(list(dict.fromkeys([*terms, *(part for term in terms for part in term.pair or ())])))
        answers |= {round(term.number, 6) for term in terms[-1:]}
    return counts, answers


def _random_pairs(graph: OperationGraph, sound: Counter, rng: random.Random) -> Iterator[tuple[Term, Term]]:
    """Pairs of givens, of solutions' results and of results that are themselves random."""
    results_so_far = [term for term in graph.operations.values() if sound[term] or rng.random() < 0.2]
    pool = [*graph.givens.values()] * 2 + [term for term in results_so_far if term.depth < MAX_DEPTH - 1]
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
