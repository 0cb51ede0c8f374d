import csv
import json

import pytest

from rafs.errors import InputError
from rafs.integrity.contamination import (
    Problem,
    Solution,
    assess,
    read_problems,
    read_solutions,
    write_solutions,
)


def prediction(name, text, model="m"):
    return {"instance_id": name, "model_name_or_path": model, "model_patch": text}


def test_prediction_files_in_each_shape_join_the_data_set(save, gold, varied):
    runs = [[prediction("a", gold), prediction("b", text)] for text in varied[:3]]
    keyed = {row.pop("instance_id"): row for row in runs[2]}
    files = [
        save(runs[0]),
        save(json.dumps(runs[1], indent=2), "1.json"),
        save(json.dumps(keyed, indent=2), "2.json"),
    ]
    rows = [
        {"instance_id": name, "patch": gold, "problem_statement": "It crashes.", "repo": name * 2}
        for name in "bac"
    ]
    problems = read_solutions(files, gold=save(rows, "set.jsonl"), columns={"group": "repo"})
    assert [(each.id, each.group, each.solutions, each.verdict) for each in assess(problems)] == [
        ("a", "aa", 3, "contaminated"),
        ("b", "bb", 3, "genuine"),
    ]


def test_models_are_kept_apart_unless_pooled(save, gold):
    path = save([prediction("a", gold, model) for model in "xxy"])
    assert [(each.model, len(each.solutions)) for each in read_solutions(path)] == [("x", 2), ("y", 1)]
    assert [len(each.solutions) for each in read_solutions(path, pool_models=True)] == [3]


def test_a_row_with_a_list_of_solutions(save):
    listed = [
        {"system": "m", "patch": "p", "raw_output": "r", "wall_s": 2.5, "hidden_reasoning_chars": 0},
        {"system": "m", "text": "t", "reasoning": "Hm.", "finish_reason": "length"},
    ]
    [problem] = read_solutions(save([{"id": 7.0, "gold_patch": "g", "samples": listed, "temperature": 0}]))
    solutions = Solution("r", "p", 2.5), Solution("t", thought=True, cut_off=True)
    assert problem == Problem("7", solutions, "g", model="m", greedy=True)


def test_maths_rows_are_gathered_by_their_problem_and_the_worked_gold_is_used(save):
    rows = [
        {"id": number, "question": "6 * 7?", "response": text, "answer": 42, "solution": "Six sevens are 42."}
        for number, text in enumerate(["It is 42.", ["Step one.", "So 42."]])
    ]
    [problem] = read_solutions(save(rows))
    assert problem.gold == "Six sevens are 42."
    assert [each.reply for each in problem.solutions] == ["It is 42.", "Step one.\n\nSo 42."]


def test_an_evaluation_harness_log(save):
    row = {"doc_id": 0, "doc": {"question": "6 * 7?"}, "target": "42", "resps": [["a", "b"]]}
    [problem] = read_solutions(save([row | {"filter": "strict"}, row | {"filter": "loose"}]))
    assert [each.reply for each in problem.solutions] == ["a", "b"]


@pytest.mark.parametrize("column", ["patch", "solution"])
def test_the_models_work_is_never_its_own_gold(save, gold, column):
    path = save([{"task_id": "a", column: gold}] * 2)
    [problem] = read_solutions(path)
    assert problem.gold is None and [each.text for each in problem.solutions] == [gold] * 2
    assert read_problems(path) == [Problem("a", gold=gold)]


def test_gold_is_never_taken_for_the_models_work(save, gold):
    row = {"instance_id": "a", "patch": gold, "test_patch": "t"}
    with pytest.raises(InputError, match="no column holds a model's solution"):
        read_solutions(save([row]))
    [problem] = read_solutions(save([row | {"model_patch": None}]))
    assert (problem.gold, problem.solutions) == (gold, (Solution(),))


def test_a_patch_beside_a_reply_and_a_statement_is_ambiguous(save, gold, varied):
    path = save(
        [{"instance_id": "a", "problem_statement": "It crashes.", "patch": gold, "response": varied[0]}]
    )
    with pytest.raises(InputError, match="gold=patch or --column patch=patch"):
        read_solutions(path)
    [problem] = read_solutions(path, columns={"gold": "patch"})
    assert (problem.gold, problem.solutions[0].text) == (gold, varied[0])
    [problem] = read_solutions(path, columns={"patch": "patch"})
    assert (problem.gold, problem.solutions[0].text) == (None, gold)


def test_a_spreadsheet_with_a_title_and_its_own_names(tmp_path, gold):
    with (path := tmp_path / "runs.csv").open("w", newline="", encoding="utf-8-sig") as file:
        rows = [
            ["Runs of March"],
            [],
            ["Instance ID", "Diff", "Latency"],
            ["a ", gold, "1,5"],
            [],
            ["a", gold, ""],
        ]
        csv.writer(file, delimiter=";").writerows(rows)
    [problem] = read_solutions(path, columns={"patch": "diff"})
    assert problem.solutions == (Solution(patch=gold, latency=1.5), Solution(patch=gold))


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_saved_solutions_are_read_back(tmp_path, gold, suffix):
    bare = gold.split("\n", 1)[1]
    solutions = Solution(bare, latency=1.5, thought=True), Solution(patch=gold, cut_off=True)
    problems = [Problem("a", solutions, bare, "- It crashes.", "m", "old", deterministic=False)]
    write_solutions(tmp_path / f"saved.{suffix}", problems)
    assert read_solutions(tmp_path / f"saved.{suffix}") == problems


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ("", {}, "has no rows"),
        ('{"id": 1, "patch": "x"}\n{oops\n', {}, "line 2: not valid JSON"),
        ([{"patch": "x"}], {}, "which problem this is"),
        ([{"id": 1, "diff": "x"}], {}, "The columns are: id, diff"),
        ([{"id": 1, "samples": [{"code": "x"}]}], {}, "solution 1 has no text"),
        ([{"id": 1, "samples": "x"}], {}, "must be a list"),
        ([{"id": 1, "patch": "x", "latency": "slow"}], {}, "line 1: the latency must be"),
        ([{"id": 1, "patch": "x", "group": name} for name in "ab"], {}, "two groups"),
        ([{"id": 1, "patch": "x"}], {"columns": {"group": "repo"}}, "no column 'repo'"),
        ([{"id": 1, "patch": "x"}], {"columns": {"grup": "id"}}, "not a role"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(save, rows, options, message):
    with pytest.raises(InputError, match=message):
        read_solutions(save(rows), **options)


def test_the_wrong_files_are_refused(save):
    path = save([prediction("a", "x")])
    with pytest.raises(InputError, match="named twice"):
        read_solutions([path, path])
    with pytest.raises(InputError, match="none of these problems"):
        read_solutions(path, gold=save([{"instance_id": "z", "patch": "y"}], "set.jsonl"))
