"""The problem's kind chooses the trees that judge a trace, and its difficulty moves the risk."""

import shutil
from dataclasses import replace

import pytest

from rafs import Config, Scorer
from rafs.verifiers.checkpoint import BUNDLED, Checkpoint, Manifest
from rafs.verifiers.problem_model import ProblemModel

STORY = (
    "A florist has 6 buckets of 15 tulips. She sells 23 tulips. How many tulips does she have left?",
    "She has 6 * 15 = 90 tulips. Then 90 - 23 = 67 tulips are left. The answer is 67.",
)
EASY = ("Solve for $x$: $3x + 4 = 19$.", "Subtracting 4, $3x = 15$. So $x = 5$. The answer is 5.")
HARD = (
    "Let $a$, $b$ and $c$ be positive real numbers such that $abc = 8$. Find the minimum possible value of"
    " $a + b + c$ over all such triples.",
    "By AM-GM, $a + b + c \\ge 3 \\sqrt[3]{abc} = 3 \\cdot 2 = 6$. The answer is 6.",
)


def with_thinking(problem, trace):
    return problem, f"<think>Let me work this out. {trace}</think>{trace}"


@pytest.fixture
def shift(tmp_path):
    """How a trace's validity moves when an edit replaces parts of the claim model."""
    folder = shutil.copytree(BUNDLED, tmp_path / "weights")

    def shift(edit, trace):
        manifest = Manifest.load(BUNDLED)
        checkpoint = Checkpoint.load(BUNDLED, "fast", manifest)
        alone = replace(checkpoint.models.alone, **edit(checkpoint.models.alone))
        edited = replace(checkpoint, models=replace(checkpoint.models, alone=alone))
        manifest.presets["fast"].sha256 = edited.save(folder, "fast")
        manifest.save(folder)
        before, after = (
            Scorer(Config(preset="fast", models={"builtin": str(weights)})).score(*trace).components.validity
            for weights in (BUNDLED, folder)
        )
        return after - before

    return shift


@pytest.mark.parametrize(("name", "own", "other"), [("general", STORY, HARD), ("competition", HARD, STORY)])
def test_each_set_of_trees_judges_only_its_own_kind_of_trace(shift, name, own, other):
    def gloomier(alone):
        trees = getattr(alone, name)
        return {name: replace(trees, leaves=trees.leaves + 1 / len(trees.leaves))}

    assert shift(gloomier, own) < 0
    assert shift(gloomier, other) == 0


def test_difficulty_counts_against_a_hard_problem_for_an_easy_one_and_not_for_a_word_problem(shift):
    def all_alike(alone):
        return {"problems": ProblemModel(alone.problems.words, alone.problems.weights * [1, 0])}

    assert shift(all_alike, EASY) < shift(all_alike, STORY) == 0 < shift(all_alike, HARD)


def test_a_trace_with_thinking_is_spared_the_harsher_trees(shift):
    def gloomiest(alone):
        trees = alone.competition
        return {"competition": replace(trees, leaves=trees.leaves + 9 / len(trees.leaves))}

    def validity(trace):
        return Scorer(Config(preset="fast")).score(*trace).components.validity + shift(gloomiest, trace)

    assert validity(HARD) < 0.01 < 0.1 < validity(with_thinking(*HARD))
