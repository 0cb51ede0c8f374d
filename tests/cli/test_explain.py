import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from rafs import Config
from rafs.batch import score_file
from rafs.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples/traces.jsonl"
FAST = ("--preset", "fast")
ROW = {"problem": "What is 6 times 7?", "trace": "6 * 7 = 42.\n\nThe answer is 42."}


@pytest.fixture
def explain(monkeypatch, capsys):
    """Run the command, and return what it printed with its white space evened out."""

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["rafs", "explain", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return " ".join((printed.err if status else printed.out).replace("│", " ").split())

    return run


def scored(source, output):
    score_file(source, output, config=Config(preset="fast"), workers=1)
    return output


def test_the_first_example_is_a_silent_failure(explain):
    shown = explain(EXAMPLES, *FAST)
    assert shown.startswith("rolls, row 1 of 14. Choose another with --id or --row. REVIEW")
    assert "silent failure from step 0" in shown
    assert "▶ 0" in shown
    assert "✗ 8 * 7 = 54 right value: 56" in shown


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("tickets-a", "ACCEPT"),
        ("paint", "invalid step from step 0"),
        ("sign", "invalid step from step 1"),
        ("train", "extraction error"),
        ("committee", "ABSTAIN"),
        ("garden", "cut off"),
    ],
)
def test_the_examples_show_each_kind_of_verdict(explain, name, verdict):
    assert verdict in explain(EXAMPLES, "--id", name, *FAST)


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_a_trace_and_its_saved_result_read_the_same(explain, tmp_path, suffix):
    shown = explain(EXAMPLES, "--id", "tickets-b", *FAST)
    assert "2 samples compared" in shown
    assert explain(scored(EXAMPLES, tmp_path / f"out.{suffix}"), "--row", 3) == shown


def test_text_takes_the_place_of_a_file(explain):
    shown = explain(
        "--problem", ROW["problem"], "--trace", "6 * 7 = 48. The answer is 48.", "--gold", 42, *FAST
    )
    assert "right value: 42" in shown
    assert "not the gold answer" in shown


def test_settings_are_read_from_a_file(explain, tmp_path):
    (settings := tmp_path / "rafs.toml").write_text('preset = "fast"\n[thresholds]\naccept = 100')
    assert "threshold of 100" in explain(EXAMPLES, "--id", "ladder", "--config", settings)


def test_standard_input_is_read_and_any_terminal_encoding_will_do():
    command = [sys.executable, "-m", "rafs", "explain", "-", "--row", "2", *FAST]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    shown = subprocess.check_output(command, input=EXAMPLES.read_bytes(), env=environment)
    assert b"2 samples compared" in shown


def test_a_bad_row_spoils_only_itself(explain, tmp_path):
    (source := tmp_path / "in.jsonl").write_text("{broken\n" + json.dumps(ROW))
    for file in ((source, *FAST), (scored(source, tmp_path / "out.jsonl"),)):
        assert "line 1: not valid JSON" in explain(*file, status=2)
        assert "6 * 7 = 42" in explain(*file, "--id", 2)


def test_an_id_that_is_repeated_is_not_guessed_at(explain, tmp_path):
    (source := tmp_path / "in.jsonl").write_text(f"{json.dumps(ROW | {'id': 'a'})}\n" * 2)
    assert "in rows 1, 2: choose one with --row" in explain(source, "--id", "a", *FAST, status=2)


def test_a_result_is_not_scored_again(explain, tmp_path):
    assert "already scored" in explain(scored(EXAMPLES, tmp_path / "out.jsonl"), *FAST, status=2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "name a file"),
        (("--trace", "1 + 1 = 2"), "give --problem and --trace"),
        ((EXAMPLES, "--trace", "1 + 1 = 2"), "take the place of a file"),
        ((EXAMPLES, "--id", "rolls", "--row", 1), "not both"),
        ((EXAMPLES, "--id", "nobody"), "no trace with id 'nobody'"),
        ((EXAMPLES, "--row", 99), "no trace with row 99: it holds 14"),
        (("missing.jsonl",), "missing.jsonl: No such file"),
    ],
)
def test_a_mistake_is_named(explain, arguments, message):
    assert message in explain(*arguments, status=2)
