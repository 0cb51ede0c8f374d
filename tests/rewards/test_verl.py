import runpy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from rafs import ConfigError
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


@pytest.mark.parametrize("info", [None, {"split": "train"}, {"question": " "}])
def test_with_no_problem_it_refuses_and_the_remedy_works(info):
    with pytest.raises(ConfigError, match=r"extra_info\['question'\].*proofs_only=True"):
        compute_score("math", WORKED, "11", info)
    texts = (WORKED, "2 + 8 = 11. \\boxed{11}", "7")
    assert [compute_score("math", text, "11", info, proofs_only=True)["score"] for text in texts] == [
        1,
        0.8,
        0,
    ]


def test_the_problem_may_be_messages_as_parquet_returns_them():
    info = {"prompt": np.array([{"role": "system", "content": "Hi."}, {"role": "user", "content": PROBLEM}])}
    assert compute_score("gsm8k", WORKED, "11", info) == call(compute_score, WORKED)


def test_a_template_that_opens_the_think_block_is_told_from_the_completions(tmp_path, caplog):
    (config := tmp_path / "a-run-of-its-own.toml").touch()

    def score(text, **options):
        return call(compute_score, text, config=str(config), **options)["score"]

    finished = f"{WORKED}</think>The answer is 11."
    assert score(WORKED, thinking=True) == 0 < score(finished, thinking=True)
    assert all(score(text) for text in [finished, *[f"<think>{finished}"] * 20, WORKED])
    assert all(score(finished) for _ in range(8))
    assert {score(WORKED) for _ in range(100)} == {0}
    assert score(WORKED, thinking=False) > 0
    assert caplog.text.count("seems to open a think block") == 1


def test_verls_own_loader_finds_it(trainers):
    load = runpy.run_path(str(trainers / "verl/utils/import_utils.py"))["load_extern_object"]
    function = load(module_path="pkg://rafs.rewards", object_name="compute_score")
    with ThreadPoolExecutor(8) as pool:
        scored = list(pool.map(lambda text: call(function, text), [WORKED, ""] * 8))
    assert scored == [call(compute_score, WORKED), call(compute_score, "")] * 8
