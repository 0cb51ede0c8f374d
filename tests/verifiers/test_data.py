"""The data folder, and ProcessBench in its public layout."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from verifiers.data import load, path_of, split_of

ROOT = Path(__file__).parents[2]
CARD = """---
configs:
- config_name: default
  data_files:
  - split: gsm8k
    path: gsm8k.json
  - split: math
    path: math.json
---
"""
# The SHA-256 of "abc" starts with 0xba, and that of "123456" with 0x8d.
PROBLEMS = {"dev": "A, b, c?", "test": "123 + 456"}
HALVES = [(split, subset) for split in PROBLEMS for subset in ("gsm8k", "math")]


def row(split, subset):
    return {"id": f"{subset}-{split}", "problem": PROBLEMS[split], "steps": ["One.", "Two."], "label": -1}


@pytest.fixture
def public(tmp_path):
    folder = tmp_path / "Qwen/ProcessBench"
    folder.mkdir(parents=True)
    (folder / "README.md").write_text(CARD)
    for subset in ("gsm8k", "math"):
        (folder / f"{subset}.json").write_text(json.dumps([row(split, subset) for split in PROBLEMS]))
    return folder


@pytest.mark.parametrize(("split", "problem"), PROBLEMS.items())
def test_a_problems_split_ignores_case_spacing_and_punctuation(split, problem):
    assert split_of(problem) == split_of(f"  ${problem.upper()}$!") == split


def test_a_file_of_the_folder_is_read_whole(tmp_path):
    rows = [row(*half) for half in HALVES]
    (tmp_path / "train").mkdir()
    path_of(tmp_path, "train/own").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    assert load(tmp_path, "train/own") == rows


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"processbench-math\.jsonl\.gz"):
        load(tmp_path, "dev/processbench-math")


@pytest.mark.parametrize(("split", "subset"), HALVES)
def test_processbenchs_own_files_are_split_by_the_rule(public, split, subset):
    assert load(public, f"{split}/processbench-{subset}") == [row(split, subset)]


def test_the_hub_name_goes_through_datasets_and_is_split_by_the_rule(public, tmp_path):
    """`datasets` takes a folder of that name in place of the Hub's, and keeps what it read in its cache."""
    names = [f"{split}/processbench-{subset}" for split, subset in HALVES]
    code = (
        "import json, pathlib; from verifiers.data import load;"
        f"print(json.dumps([load(pathlib.Path('Qwen/ProcessBench'), name) for name in {names}]))"
    )
    cache = tmp_path / "cache"
    offline = {"PYTHONPATH": str(ROOT), "HF_HUB_OFFLINE": "1", "HF_DATASETS_CACHE": str(cache)}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=os.environ | offline)
    assert json.loads(printed) == [[row(*half)] for half in HALVES]
    assert list(cache.rglob("*.arrow"))
