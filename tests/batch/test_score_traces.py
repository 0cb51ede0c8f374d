import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pandas as pd
import pytest
from datasets import Dataset

from rafs.batch import plan, score_traces
from rafs.config import Config
from rafs.errors import ConfigError, InputError, RafsError
from rafs.scorer import MAX_SAMPLES, Scorer, score_trace

fast = partial(score_traces, preset="fast")
P, T = "What is 6 times 7?", "6 * 7 = 42. The answer is 42."


def test_each_row_gets_what_score_trace_gives_with_the_other_rows_as_samples(make_rows):
    rows = make_rows(12)
    for row, result in zip(rows, fast(rows), strict=True):
        others = [other["trace"] for other in rows if other["problem"] == row["problem"] and other is not row]
        assert result.n_samples == 4
        assert result == score_trace(row["problem"], row["trace"], others, row["answer"], preset="fast")


@pytest.mark.parametrize(
    "convert", [iter, pd.DataFrame, Dataset.from_list, lambda rows: Dataset.from_list(rows).to_pandas()]
)
def test_any_container_of_rows_gives_the_same_results(convert):
    rows = [
        {"problem": P, "steps": ["6 * 7 = 42.", "The answer is 42."], "gold": 42, "samples": [T]},
        {"problem": "Add 2 and 2.", "steps": ["2 + 2 = 5.", "The answer is 5."], "gold": None, "samples": []},
    ]
    assert fast(convert(rows)) == fast(rows)


def test_white_space_does_not_part_a_group():
    rows = [{"problem": problem, "trace": T} for problem in (P, P.replace(" ", "\xa0 ") + "\r\n")]
    assert [result.n_samples for result in fast(rows)] == [2, 2]


def test_models_are_grouped_apart():
    rows = [{"problem": P, "trace": T, "generator": name} for name in "aba"]
    assert [result.n_samples for result in fast(rows)] == [2, 1, 2]


def test_without_grouping_only_explicit_samples_count():
    rows = [{"problem": P, "trace": T}, {"problem": P, "trace": T, "samples": [T, T]}]
    results = fast([*rows, {"problem": P, "samples": [T, T]}], group=False)
    assert [result.n_samples for result in results] == [1, 3, 2, 2]
    assert results[0].components.consensus is None


def test_a_group_past_the_limit_is_dealt_into_equal_parts():
    results = fast([{"problem": P, "trace": "The answer is 42."}] * (MAX_SAMPLES + 2))
    assert [result.n_samples for result in results] == [MAX_SAMPLES // 2 + 1] * (MAX_SAMPLES + 2)


def test_the_parts_do_not_depend_on_the_order_of_the_rows(monkeypatch):
    monkeypatch.setattr(plan, "MAX_SAMPLES", 4)
    rows = [
        {"problem": P, "trace": f"Try {n}. 6 * 7 = {42 + n // 8}. \\boxed{{{42 + n // 8}}}"}
        for n in range(12)
    ]
    order = random.Random(0).sample(range(12), 12)
    results = fast(rows)
    assert fast([rows[n] for n in order]) == [results[n] for n in order]


class Counting:
    name = "counting"

    def __init__(self):
        self.calls = 0

    def verify(self, problem, steps):
        self.calls += 1
        return [None] * len(steps)


def test_each_trace_is_verified_once():
    rows = [{"problem": P, "trace": f"Attempt {n}. {T}"} for n in range(9)]
    score_traces(rows, scorer=Scorer(Config(preset="fast"), verifiers=[verifier := Counting()]))
    assert verifier.calls == 9


def test_the_preset_wins_over_the_config():
    rows = [{"problem": P, "trace": T}]
    assert fast(rows, config=Config(preset="default"))[0].models == {}
    assert score_traces(rows, config=Config(preset="fast"))[0].models == {}
    assert "nli" in score_traces(rows, preset="default", config=Config(preset="fast"), workers=1)[0].models


def test_a_preset_must_be_the_scorers_own():
    rows, scorer = [{"problem": P, "trace": T}], Scorer(Config(preset="fast"))
    assert fast(rows, scorer=scorer) == fast(rows)
    with pytest.raises(ConfigError, match="preset is 'fast', not 'default'"):
        score_traces(rows, preset="default", scorer=scorer)


def test_bad_arguments_are_refused():
    with pytest.raises(InputError, match="row 2: the problem is missing"):
        fast([{"problem": P, "trace": T}, {"trace": T}])
    with pytest.raises(InputError, match="not dict"):
        fast({"problem": [P], "trace": [T]})
    with pytest.raises(ConfigError, match="preset"):
        score_traces([], preset="quick")
    with pytest.raises(ConfigError, match="workers"):
        fast([], workers=0)
    assert fast([]) == []


def test_a_fault_of_the_scorer_is_raised_with_its_row(monkeypatch):
    monkeypatch.setattr(Scorer, "score_groups", lambda *_: 1 / 0)
    with pytest.raises(RafsError, match=r"row 1: the scorer failed.*ZeroDivisionError"):
        fast([{"problem": P, "trace": T}])


def test_workers_started_from_threads_give_the_same_results(make_rows):
    rows = make_rows(140)
    with ThreadPoolExecutor(2) as threads:
        alone, shared = threads.map(lambda workers: fast(rows, workers=workers), [1, 2])
    assert alone == shared


SCRIPT = """
import multiprocessing, sys
import rafs.batch

print(sorted({"pyarrow", "rich", "ray", "torch", "joblib"} & set(sys.modules)), flush=True)
rows = [{"problem": f"Add {n} and 1.", "trace": f"The answer is {n + 1}."} for n in range(140)]

def work():
    print(len(rafs.batch.score_traces(rows, preset="fast", workers=2)), flush=True)

work()
daemon = multiprocessing.get_context("fork").Process(target=work, daemon=True)
daemon.start()
daemon.join()
"""


def test_a_script_needs_no_main_guard_and_may_call_from_a_daemon(save):
    done = subprocess.run(
        [sys.executable, save(SCRIPT, "script.py")], capture_output=True, text=True, timeout=120
    )
    assert (done.stdout, done.stderr) == ("[]\n140\n140\n", "")
