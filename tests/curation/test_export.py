"""Data sets as files, DataFrames and Datasets, and in TRL's own trainers."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from rafs import Config, InputError, OutputError, Results, score_traces
from rafs.batch import score_file

ROOT = Path(__file__).parents[2]
TRACES = ROOT / "examples/two-models.jsonl"
ROWS = list(map(json.loads, TRACES.read_text().splitlines()))


def export(*arguments):
    command = [sys.executable, "-m", "rafs", "export", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True)


@pytest.fixture(scope="module")
def results_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("run") / "results.jsonl"
    score_file(TRACES, path, config=Config(preset="fast"))
    return path


def test_memory_and_a_file_give_the_same_table(results_file):
    results = score_traces(pd.DataFrame(ROWS), preset="fast")
    frame = results.to_pandas()
    pd.testing.assert_frame_equal(frame, Results.load(results_file).to_pandas())
    assert frame[["model", "gold", "level", "input_answer"]].iloc[0].tolist() == ["small", "38", 1, "38"]
    assert results.to_dataset()["components.validity"] == frame["components.validity"].tolist()
    assert results.to_dataset("input", keep="all").to_list() == ROWS


def test_columns_follow_a_list_that_is_sorted_cut_and_pickled(results_file):
    results = Results.load(results_file)
    scores = {row.id: row.result.score for row in results.rows()}
    results.sort(key=lambda result: result.score)
    del results[5:]
    frame = pickle.loads(pickle.dumps(results)).to_pandas()
    assert [scores[name] for name in frame.id] == sorted(scores.values())[:5]


def test_the_command_writes_kept_rows_as_they_came(results_file):
    kept = list(map(json.loads, export(results_file).stdout.splitlines()))
    assert kept and kept == [row for row in ROWS if row in kept]
    assert not {row["id"] for row in kept} & {"q1-small-2", "q2-small-1", "q3-small-2"}
    assert "Right answers: 8 of 8" in export(results_file, "--keep", "vote").stderr


def test_step_labels_stop_at_a_proved_error_and_leave_out_abandoned_thinking(results_file):
    rows = Results.load(results_file).to_pandas("prm", keep="all").set_index("id")
    assert rows.labels["q2-small-1"] == [False] and all(rows.labels["q2-small-2"])
    assert rows.completions["q2-small-1"] == ["The hall has 9 * 12 = 106 chairs."]
    assert "153" not in str(rows.completions["q2-large-1"])
    assert "q6-small-2" not in rows.index


@pytest.mark.parametrize(("probability", "labels"), [(0.9, [[True, False]]), (0.6, [])])
def test_steps_in_doubt_are_not_labelled_true_before_an_error(probability, labels):
    steps = ["2 + 3 = 5.", "5 * 4 = 21.", "The answer is 21."]
    [result] = score_traces([{"problem": "Add 2 and 3, and multiply by 4.", "trace": steps}], preset="fast")
    first = result.steps[0].model_copy(update={"probability": probability})
    result = result.model_copy(update={"steps": [first, *result.steps[1:]], "suspect_step": 1})
    assert [row["labels"] for row in Results([result]).to_dataset("prm")] == labels


def test_parquet_keeps_nested_and_mixed_columns(tmp_path):
    base = {"problem": "Add 2 and 3.", "trace": "2 + 3 = 5."}
    rows = [
        base | {"tags": ["a"], "meta": {"n": 1}, "mixed": 1, "empty": {}, "big": 2**70, "odd": ["x"]},
        base | {"tags": [], "meta": {"n": 2}, "mixed": "two", "late": "\ud800", "odd": "yz"},
    ]
    score_traces(rows, preset="fast").export(tmp_path / "out.parquet", "input", keep="all")
    frame = pd.read_parquet(tmp_path / "out.parquet")
    assert (list(frame.tags[0]), frame.meta[1], list(frame.mixed)) == (["a"], {"n": 2}, ["1", "two"])
    assert (frame.big[0], list(frame.odd)) == (str(2**70), ['["x"]', "yz"])


def test_nothing_is_written_that_would_lose_or_garble_data(results_file, tmp_path):
    results = Results.load(results_file)
    with pytest.raises(OutputError, match="is an input"):
        results.select().export(results_file)
    with pytest.raises(OutputError, match="can't read lists"):
        results.export(tmp_path / "sft.csv", "sft")
    with pytest.raises(OutputError, match="compressed already"):
        results.export(tmp_path / "sft.parquet.zst", "sft")
    with pytest.raises(InputError, match="score the traces again"):
        Results.load(ROOT / "tests/released/0.1.0/results.jsonl").export(tmp_path / "old.jsonl", "sft")


@pytest.mark.parametrize("formats", [("sft", "dpo"), ("prm",)], ids="-".join)
def test_trls_trainers_load_the_files_and_take_a_step(results_file, tmp_path, formats):
    """TRL dropped its PRM trainer after 1.13, so that release is kept in a folder of its own."""
    paths = [os.environ.get("PYTHONPATH", "")]
    if "prm" in formats:
        if not (folder := os.environ.get("RAFS_TEST_TRAINERS")):
            pytest.skip("RAFS_TEST_TRAINERS names no folder with trl-prm, which .ci/run installs")
        paths.insert(0, str(Path(folder, "trl-prm").resolve()))
    results = Results.load(results_file)
    files = [(name, f"{name}.{suffix}") for name in formats for suffix in ("jsonl", "parquet")]
    for name, file in files:
        results.export(tmp_path / file, name)
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("train_one_step.py"), *(file for _, file in files)],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths), "HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    trained = json.loads((tmp_path / "trained.json").read_text())
    for name, file in files:
        assert trained[file]["rows"] == len(results.to_pandas(name)) > 0
        assert trained[file]["loss"] > 0
