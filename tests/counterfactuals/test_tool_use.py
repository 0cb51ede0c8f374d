from random import Random

import pytest

from counterfactuals.tool_use import TOOL_NONSENSE, with_tools
from rafs.derivation import Passage, derive
from rafs.reading import read_trace

PROBLEM = "A farm packs 14 crates of 23 eggs and sells 57 eggs. How many eggs are left?"
SOUND = "It packs 14 * 23 = 322 eggs.\nThen 322 - 57 = 265 are left.\n#### 265"
OTHER = "Tom reads 31 * 6 = 186 pages.\n#### 186"


def derived(trace):
    return derive(Passage.of_problem(PROBLEM), read_trace(trace))


@pytest.mark.parametrize("seed", range(30))
def test_a_rewritten_solution_keeps_its_answer_and_rests_on_every_given(seed):
    trace = with_tools(PROBLEM, SOUND, Random(seed))
    found = derived(trace)
    assert trace == with_tools(PROBLEM, SOUND, Random(seed))
    assert (found.answer.number, found.givens_used, found.refuted_claims) == (265, {14, 23, 57}, [])
    assert found.trace.blocks


def test_a_solution_by_algebra_is_not_rewritten():
    assert with_tools("Solve 3x + 4 = 19.", "3x = 15, so x = 5.\n#### 5", Random(0)) is None


@pytest.mark.parametrize("family", TOOL_NONSENSE)
def test_nonsense_never_reaches_the_right_answer_from_all_the_givens(family):
    traces = [TOOL_NONSENSE[family](PROBLEM, SOUND, OTHER, Random(seed)) for seed in range(20)]
    built = [derived(trace) for trace in traces if trace]
    assert len(built) > 15
    assert all(found.trace.blocks for found in built)
    assert not any(found.answer.number == 265 and len(found.givens_used) == 3 for found in built)
