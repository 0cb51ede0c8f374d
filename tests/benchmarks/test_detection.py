"""The detection benchmark, on a small set in ProcessBench's public layout."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from benchmarks import detection, metrics, tables
from verifiers.data import split_of


def rows():
    """Half of the traces slip in their second step. Only the test half's labels name that step."""
    for boxes in range(11, 31):
        problem = f"There are {boxes} boxes of 7 pens. 9 pens are sold. How many are left?"
        stock = boxes * 7
        for slip in (0, 1):
            steps = [
                f"There are {boxes} * 7 = {stock} pens.",
                f"So {stock} - 9 = {stock - 9 + slip} are left.",
            ]
            label = int(split_of(problem) == "test") if slip else -1
            yield {"problem": problem, "steps": steps, "label": label, "final_answer_correct": True}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the benchmark with a copy of the manual."""
    for subset in ("gsm8k", "math"):
        (tmp_path / f"{subset}.json").write_text(json.dumps(list(rows())))
    monkeypatch.setattr(tables, "PAGES", [Path(shutil.copy(page, tmp_path)) for page in tables.PAGES])
    monkeypatch.setattr(metrics, "DRAWS", 20)

    def run(*options):
        monkeypatch.setattr(sys, "argv", ["detection", str(tmp_path), *options])
        detection.main()

    return run


def written():
    return {
        m["name"]: m["body"] for page in tables.PAGES for m in tables.MARKED.finditer(page.read_text("utf-8"))
    }


def test_the_test_half_is_written_as_totals(run, capsys):
    before = written()
    run("--split", "test", "--write")
    after, printed = written(), capsys.readouterr().out
    changed = [name for name in after if after[name] != before[name]]
    assert changed == ["headline", "f1", "ranking", "decisions"]
    assert printed == "".join(f"{after[name]}\n" for name in changed)
    assert "| Its exact checks alone | 100.0 (100.0 to 100.0) | 100.0 (100.0 to 100.0) |" in after["f1"]


def test_the_dev_half_is_the_default_and_is_only_printed(run, capsys):
    before = written()
    run()
    assert "| Its exact checks alone | 0.0 (0.0 to 0.0) | 0.0 (0.0 to 0.0) |" in capsys.readouterr().out
    assert written() == before


@pytest.mark.parametrize("options", [["--split", "dev"], ["--split", "test", "--nli"]])
def test_only_the_plain_test_run_may_write(run, capsys, options):
    with pytest.raises(SystemExit):
        run("--write", *options)
    assert "--write needs --split test" in capsys.readouterr().err
