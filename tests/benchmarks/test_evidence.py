"""The evidence benchmark, on a small data folder."""

import gzip
import json
import sys

import pytest

from benchmarks import evidence, metrics
from verifiers.data import path_of


def solution(boxes, slip=0):
    left = boxes * 7 - 9 + slip
    return f"There are {boxes} * 7 = {boxes * 7} pens.\nSo {boxes * 7} - 9 = {left} are left.\n#### {left}"


@pytest.fixture
def data(tmp_path, monkeypatch):
    """GPT-3 slips three times on each problem, and Qwen once."""
    problems = {
        n: {
            "problem": f"There are {n} boxes of 7 pens. 9 are sold. How many are left?",
            "gold": str(n * 7 - 9),
        }
        for n in range(11, 15)
    }
    slips = {"samples-gsm8k-gpt3-k4": (0, 1, 2, 3), "samples-gsm8k-qwen25-k8": (0, 0, 1)}
    files = {
        name: [row | {"samples": [solution(n, slip) for slip in own]} for n, row in problems.items()]
        for name, own in slips.items()
    }
    for name in ("processbench-gsm8k", "processbench-math", "mr-gsm8k"):
        files[name] = [
            row | {"steps": [solution(n, slip), f"So the answer is {row['gold']}."], "label": slip - 1}
            for n, row in problems.items()
            for slip in (0, 1)
        ]
    (tmp_path / "dev").mkdir()
    for name, rows in files.items():
        path_of(tmp_path, f"dev/{name}").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    monkeypatch.setattr(metrics, "DRAWS", 20)
    monkeypatch.setattr(evidence, "LEAST_WRONG", 10)
    return tmp_path


def test_the_tables_count_the_right_traces(data, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["evidence", str(data), "--preset", "fast"])
    evidence.main()
    printed = capsys.readouterr().out
    assert "| gsm8k-gpt3-k4, % | 0.0 (0.0 to 0.0), n = 12 |" in printed
    assert "gsm8k-qwen25-k8" not in printed
    assert "| Right Qwen2.5 above wrong GPT-3, % | 100.0 (100.0 to 100.0), n = 24 |" in printed
    assert "| ProcessBench: flawed accepted, % | 0.0 (0.0 to 0.0), n = 8 |" in printed
    assert printed.count("Nonsense accepted") == 4


def test_copies_of_a_problem_do_not_narrow_an_interval():
    rows = [{"problem": f"Problem {n}", "hit": n % 2} for n in range(10)]
    once, copied = (evidence.share("Hits", own, lambda row: row["hit"]) for own in (rows, rows * 9))
    assert once[2] == copied[2] != "50.0 (50.0 to 50.0)"
