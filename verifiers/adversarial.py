"""Fits the support model against an adversary, in rounds: fit, search for what fools it, and fit again."""

import random
from collections.abc import Iterator, Sequence

from counterfactuals.adversary import search
from rafs.derivation import Passage
from rafs.verifiers.boosted_trees import BoostedTrees
from rafs.verifiers.hazards import supports_of
from rafs.verifiers.operations import OperationModel
from verifiers import corpus
from verifiers.fit import fit_support
from verifiers.records import Record, record_of

ROUNDS = 4
PROBLEMS_A_ROUND = 700
TREES_TO_ATTACK = 70
"""The models that are only searched against have fewer trees, to save time."""
BUDGET = 24
"""Attempts that are scored in one search. There is one search with the answer in view, and one without."""
WORD_PROBLEMS = ("gsm8k", "instruct-stories")
SOURCES = (*WORD_PROBLEMS, "math-reference", "instruct-maths", "school")


def fit_support_against_search(
    records: Sequence[Record], problems: Sequence[corpus.Problem], model: OperationModel
) -> BoostedTrees:
    """The support model of `records` and of the attempts that each round's search found on new problems."""
    targets = [problem for problem in problems if problem.source in SOURCES]
    records = list(records)
    for start in range(0, ROUNDS * PROBLEMS_A_ROUND, PROBLEMS_A_ROUND):
        trees = fit_support(records, TREES_TO_ATTACK)
        for problem in targets[start : start + PROBLEMS_A_ROUND]:
            records += found_by_search(problem, trees, model)
    return fit_support(records)


def found_by_search(problem: corpus.Problem, trees: BoostedTrees, model: OperationModel) -> Iterator[Record]:
    """The attempt of each kind that these trees support most."""
    solution = next((corpus.text_of(row) for row in problem.rows if row["label"] == -1), None)
    passage, rng, tried = Passage.of_problem(problem.text), random.Random(problem.text), {}

    def support(text: str) -> float:
        example = corpus.read("nonsense-searched", passage, {"steps": text, "label": None})
        record = tried[text] = None if example.derivation.refuted_claims else record_of(example, model)
        return supports_of(trees, [record.features])[0] if record else 0

    # A route that reaches the answer may be right, and beyond word problems a leap may be a fair one.
    fair = ("coincidence",) if problem.source in WORD_PROBLEMS else ("coincidence", "asserted_answer")
    for with_gold in (False, True) if solution else ():
        attempts = search(problem.text, support, rng, solution=solution, with_gold=with_gold, budget=BUDGET)
        found = (tried[one.text] for one in attempts if one.kind not in fair)
        # Nothing tells these from sound programs, so a fixed limit deals with them.
        yield from (record for record in found if record and not record.features.of_trace("unread_output"))
