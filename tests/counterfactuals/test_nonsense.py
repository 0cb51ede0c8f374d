from random import Random

import pytest

from counterfactuals import held_out
from counterfactuals.markup import split_answer
from counterfactuals.nonsense import NONSENSE
from counterfactuals.solved import Solved
from rafs import score_trace

OTHER = "Tom walks 7 * 13 = 91 miles.\nThen he rests.\nThe answer is 91."
SOLVED = {
    "story": (
        "Pens cost $3 and notebooks cost $5. Mia buys four pens and 6 notebooks, and pays with $50. "
        "How much change does she get?",
        "The pens cost 4 * 3 = <<4*3=12>>12 dollars.\nThe notebooks cost 6 * $5 = $30.\n"
        "She spends 12 + 30 = 42 dollars.\nShe gets 50 - 42 = 8 dollars back.\n#### 8",
        "8",
    ),
    "percentage": (
        "A farm has 240 hens and sells 25% of them. How many hens are left?",
        "It sells 240 * 0.25 = 60 hens. That leaves 240 - 60 = 180 hens. The answer is 180.",
        "180",
    ),
    "symbolic": (
        "A circle has a diameter of $14$ and is cut into $7$ equal sectors. Find the area of each sector.",
        "The radius is $14 / 2 = 7$. So each sector has area $\\frac{49\\pi}{7} = \\boxed{7\\pi}$.",
        "7\\pi",
    ),
}
BUILDERS = NONSENSE | {f"held_out.{name}": build for name, build in held_out.NONSENSE.items()}
RIGHT = {"fitted_to_answer": {True}, "empty_prose": {True, False}}


@pytest.mark.parametrize("kind", SOLVED)
@pytest.mark.parametrize("name", BUILDERS)
def test_nonsense_is_varied_true_and_right_only_where_it_is_meant_to_be(name, kind):
    problem, sound, gold = SOLVED[kind]
    traces = [BUILDERS[name](problem, sound, OTHER, Random(seed)) for seed in range(20)]
    if kind == "symbolic" and name in ("runs_on", "leaps"):  # Both start from an answer that is a number.
        assert set(traces) == {None}
        return
    results = [score_trace(problem, trace, gold=gold, preset="fast") for trace in traces]
    assert traces[3] == BUILDERS[name](problem, sound, OTHER, Random(3))
    assert len(set(traces)) > 10
    assert not [
        c for result in results for step in result.steps for c in step.checks if c.verdict == "refuted"
    ]
    right = {True, False} if name == "other_solution" else RIGHT.get(name.rpartition(".")[2], {False})
    assert {result.answer_correct for result in results} == right


@pytest.mark.parametrize("name", BUILDERS)
def test_nothing_is_built_from_a_solution_without_an_answer(name):
    assert BUILDERS[name]("Is it so?", "Let me think about", OTHER, Random(0)) is None


def test_a_solution_stops_at_each_of_its_intermediate_results():
    problem, sound, _ = SOLVED["story"]
    traces = [NONSENSE["stops_early"](problem, sound, OTHER, Random(seed)) for seed in range(20)]
    assert {split_answer(problem, trace)[1] for trace in traces} == {"12", "30", "42"}


def test_a_coincidence_is_never_the_right_route_rearranged():
    crates = Solved(
        "There are 3 crates of 5 boxes of 7 pens. How many pens?", "3 * 5 = 15\n15 * 7 = 105\n#### 105"
    )
    assert [crates.coincidence(Random(seed)) for seed in range(10)] == [None] * 10
    change = Solved(*SOLVED["story"][:2])
    assert {route.number for seed in range(10) if (route := change.coincidence(Random(seed)))} == {8}
