"""The generated training problems."""

from random import Random

import pytest

from benchmarks import long_chains
from rafs.derivation import Passage, derive
from rafs.reading import read_trace
from verifiers.drills import ODDS, drills, ledgers
from verifiers.drills.criteria import criteria


@pytest.mark.parametrize("kind", ODDS, ids=lambda kind: kind.__name__)
def test_every_solution_is_true_arithmetic_on_its_problem_and_on_common_knowledge(kind):
    rng = Random(0)
    for drill in (kind(rng) for _ in range(40)):
        for solution in drill.solutions:
            found = derive(Passage.of_problem(drill.problem), read_trace(solution, problem=drill.problem))
            assert not found.refuted_claims, solution
            assert {value.origin for value in found.answer_ancestors} <= {"given", "known", "computed"}, drill


def test_a_criterion_is_true_arithmetic_on_its_problem():
    for row in criteria(60):
        found = derive(Passage.of_problem(row["problem"]), read_trace(row["steps"], problem=row["problem"]))
        assert {finding.verdict for finding in found.findings} == {"confirmed"}, row


def test_the_drills_are_seeded():
    assert drills(50) == drills(50)


def test_the_stories_of_the_network_the_trees_and_the_benchmark_share_no_sentence():
    measured, taught, unfamiliar = (
        {sentence for scene in scenes for sentence in (scene.holds, *scene.gains, *scene.losses)}
        for scenes in (long_chains.SCENES, ledgers.SCENES, ledgers.UNFAMILIAR_SCENES)
    )
    assert measured and measured.isdisjoint(taught | unfamiliar) and taught.isdisjoint(unfamiliar)


def test_a_misread_story_has_true_sums_and_another_answer():
    rows = list(long_chains.attempts(5))
    for sound, misread in zip(rows[::2], rows[1::2], strict=True):
        right, wrong = (read_trace(row["steps"]) for row in (sound, misread))
        assert right.answer != wrong.answer
        assert not derive(Passage.of_problem(misread["problem"]), wrong).refuted_claims
