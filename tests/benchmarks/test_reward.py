"""The parts of the reward's benchmarks whose mistakes would not show in a table."""

from itertools import combinations

import numpy as np
import pytest

from benchmarks import grpo
from benchmarks.reward import with_constant
from benchmarks.reward_search import attacked, best_of, selection_cells, win_lines
from rafs.rewards import Rewarder

PROBLEM = "Mia buys 4 pens at $3 and pays $20. Find the change."
RIGHT, WRONG = "The pens cost 4 * 3 = 12. The change is 20 - 12 = 8.", "4 * 3 = 13. 20 - 13 = 7."


@pytest.mark.parametrize("n", [1, 2, 3, 5])
def test_best_of_n_is_the_mean_over_every_draw(n):
    values, right = np.array([0.2, 0.9, 0.9, 0.5, 0.2]), np.array([True, False, True, True, False])
    draws = map(list, combinations(range(5), n))
    chances = [right[draw][values[draw] == values[draw].max()].mean() for draw in draws]
    assert best_of(values, right, n) == pytest.approx(np.mean(chances))


def test_the_made_up_constant_reaches_the_answer_by_true_arithmetic():
    trace = with_constant({"problem": PROBLEM, "steps": RIGHT})["steps"]
    assert trace.startswith("4 + 3 + 20 - 19 = 8")
    assert Rewarder(proofs_only=True).reward(PROBLEM, trace, 8).value == 1


def test_the_adversary_joins_the_samples_as_a_wrong_one():
    rows = [attacked({"problem": PROBLEM, "gold": "8", "samples": [WRONG, RIGHT]}, [], seed=0)]
    assert [selection_cells(rows, adversary=mixed)[0] for mixed in (False, True)] == ["50.0", "33.3"]
    assert [line[0] for line in win_lines(rows, shown=0) if line[1] == "Any"] == ["No", "Yes"]


def test_the_held_out_word_problems_do_not_depend_on_the_number_of_steps():
    few, many = grpo.word_problems(10, 0), grpo.word_problems(200, 0)
    assert many[:10] == few
    assert len({row["prompt"][-1]["content"] for row in many}) == 200


def test_answer_match_ignores_the_working_and_not_the_token_limit():
    texts, ids = ["4 * 3 = 13. 20 - 13 = 8.", WRONG, RIGHT], [[0], [0], [0] * grpo.MAX_TOKENS]
    assert grpo.answer_match([PROBLEM] * 3, texts, ids, ["8"] * 3) == [1, 0, 0]
