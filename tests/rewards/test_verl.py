import runpy
from concurrent.futures import ThreadPoolExecutor

import pytest

from rafs.rewards import Rewarder, compute_score

PROBLEM, WORKED = "Add 2 and 9.", "2 + 9 = 11. \\boxed{11}"


def call(function, solution, **options):
    """With the arguments of verl's reward manager."""
    info = {"question": PROBLEM, "answer": "#### 99", "index": 0, "num_turns": None}
    return function(data_source="gsm8k", solution_str=solution, ground_truth="11", extra_info=info, **options)


def test_every_sample_has_the_same_keys_and_types():
    worked, empty = call(compute_score, WORKED), call(compute_score, "")
    assert list(worked) == list(empty)
    assert {type(value) for value in (*worked.values(), *empty.values())} == {float}
    assert (worked["score"], worked["acc"]) == (Rewarder().reward(PROBLEM, WORKED, "11").value, 1)
    assert (empty["score"], empty["acc"]) == (0, 0)


def test_reward_kwargs_are_options():
    scored = call(compute_score, WORKED, use_gold=False, reward_router_address=None)
    assert scored["score"] == Rewarder().reward(PROBLEM, WORKED).value


@pytest.mark.parametrize("info", [None, {"split": "train"}])
def test_with_no_problem_it_warns_and_still_ranks(info):
    with pytest.warns(UserWarning, match="question"):
        worked, bare, wrong = (
            compute_score("math", text, "11", info)["score"] for text in (WORKED, "11", "7")
        )
    assert worked > bare > wrong


def test_verls_own_loader_finds_it(trainers):
    load = runpy.run_path(str(trainers / "verl/utils/import_utils.py"))["load_extern_object"]
    function = load(module_path="pkg://rafs.rewards", object_name="compute_score")
    with ThreadPoolExecutor(8) as pool:
        scored = list(pool.map(lambda text: call(function, text), [WORKED, ""] * 8))
    assert scored == [call(compute_score, WORKED), call(compute_score, "")] * 8
