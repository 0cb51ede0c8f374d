"""The input's columns in result files."""

import pytest

from rafs import Config
from rafs.batch import read_results, score_file

FAST = Config(preset="fast")
P, T, WRONG = "What is 6 times 7?", "6 * 7 = 42. The answer is 42.", "6 * 7 = 41. The answer is 41."
ROW = {
    "id": "a",
    "question": P,
    "response": T,
    "answer": "[0,42]",
    "generator": "small",
    "score": "=high",
    "input_score": "low",
    "error": "none",
    "examples": [{"problem": "1 + 1?"}],
    "components.validity": "mine",
    "meta": {"source": {"name": "quiz"}, "tags": ["easy", "times"]},
}


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
def test_columns_come_back_under_their_own_names(save, tmp_path, suffix):
    summary = score_file(save([ROW]), output := tmp_path / f"out{suffix}", config=FAST)
    (row,) = read_results(output)
    name, result = row
    assert (summary.errors, name, result.answer, row.input) == (0, "a", "42", ROW)
    assert (row.columns["gold"], row.columns["model"], row.columns["trace"]) == ("[0,42]", "small", T)
    assert (row.columns["input_score"], row.columns["input_input_score"]) == ("=high", "low")


def test_a_column_that_the_result_has_is_written_once(save, tmp_path, rows_of):
    source = {"id": 1, "problem": P, "trace": T, "gold": "42", "model": "m", "level": float("nan")}
    score_file(save([source]), output := tmp_path / "out.jsonl", config=FAST)
    (row,) = rows_of(output)
    assert [name for name in row if name.startswith("input_")] == []
    assert next(read_results(output)).input == source | {"level": None}


def test_each_reply_of_a_row_gets_its_own_item_of_a_list(save, tmp_path):
    source = {"problem": P, "responses": [T, WRONG], "passed": [True, False], "level": 2}
    score_file(save([source]), output := tmp_path / "out.jsonl", config=FAST)
    assert [row.input for row in read_results(output)] == [
        {"problem": P, "responses": T, "passed": True, "level": 2},
        {"problem": P, "responses": WRONG, "passed": False, "level": 2},
    ]


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
def test_an_empty_cell_never_takes_the_value_of_a_results_field(save, tmp_path, suffix):
    source = {"problem": P, "trace": T, "answer": None, "score": None}
    score_file(save([source]), output := tmp_path / f"out{suffix}", config=FAST)
    assert next(read_results(output)).input == source
