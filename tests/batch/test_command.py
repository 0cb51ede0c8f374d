import json
import os
import pty
import subprocess
from contextlib import suppress

import pytest

from rafs.batch import read_results, score_file, score_traces
from rafs.config import Config
from rafs.errors import InputError, ModelError
from rafs.scorer import Scorer

FAST = Config(preset="fast")


def test_rows_come_in_order_with_their_ids_and_a_summary(tmp_path, save, make_rows, run_score, rows_of):
    rows = make_rows(12)
    done = run_score(save(rows), "-o", out := tmp_path / "out.jsonl")
    expected = zip(rows, score_traces(rows, preset="fast"), strict=True)
    assert rows_of(out) == [
        {"id": row["id"], **result.model_dump(), "gold": row["answer"], "trace": row["trace"]}
        | {"input_answer": row["answer"], "source_columns": list(row)}
        for row, result in expected
    ]
    assert done.returncode == 0
    assert "Scored 12 traces" in done.stdout and "Faithful accuracy" in done.stdout
    assert "12/12" in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]


def test_a_bad_row_is_an_error_row_and_the_run_goes_on(tmp_path, save, make_rows, run_score, rows_of):
    first, last = map(json.dumps, make_rows(2))
    long = json.dumps({"id": "long", "problem": "Count.", "trace": "1" * 1_000_001})
    done = run_score(save(f"{first}\n\n{{oops\n{long}\n{last}\n"), "-o", out := tmp_path / "out.jsonl")
    good, broken, too_long, also_good = rows_of(out)
    assert (good["n_samples"], also_good["n_samples"]) == (2, 2)
    assert broken == {"id": 2, "line": 3, "error": broken["error"]} and "JSON" in broken["error"]
    assert too_long["id"] == "long" and "1,000,000" in too_long["error"]
    assert done.returncode == 1
    assert "2 error rows" in done.stdout and "line 3" in done.stdout


def test_a_pipeline_with_options_and_a_config(save, run_score):
    table = "Task;Reply\n" + "What is 6 times 7?;6 * 7 = 42. The answer is 42.\n" * 2
    config = save("[thresholds]\nmin_interventions = 50\n", "rafs.toml")
    options = ["--problem-column", "task", "--trace-column", "reply", "--no-group", "--config", config]
    done = run_score("-", *options, input=table)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(row["id"], row["n_samples"], row["decision"]) for row in rows] == [
        (1, 1, "abstain"),
        (2, 1, "abstain"),
    ]
    assert "Scored 2 traces" in done.stderr


@pytest.mark.parametrize("redirected", [False, True])
def test_the_input_is_never_overwritten(save, make_rows, run_score, redirected):
    path = save(make_rows(2))
    before = path.read_bytes()
    with path.open() as stdin:
        done = run_score("-" if redirected else path, "-o", path, stdin=stdin)
    assert (done.returncode, path.read_bytes()) == (2, before)
    assert "is an input" in done.stderr


def test_rows_are_not_appended_to_the_input(save, make_rows, score_command):
    path = save(make_rows(2))
    before = path.read_bytes()
    with path.open("a") as stdout:
        done = subprocess.run(score_command(path), stdout=stdout, stderr=subprocess.DEVNULL)
    assert (done.returncode, path.read_bytes()) == (2, before)


def test_a_reader_that_stops_early_causes_no_traceback(save, make_rows, score_command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(score_command(save(make_rows(140))), **pipes) as process:
        assert json.loads(process.stdout.readline())["n_samples"] == 4
        process.stdout.close()
        assert b"Traceback" not in process.stderr.read()


def test_a_terminal_gets_a_bar_with_rate_and_time_left(tmp_path, save, make_rows, score_command):
    screen, terminal = pty.openpty()
    command = score_command(save(make_rows(8)), "-o", tmp_path / "out.jsonl")
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal, env=environment):
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert all(part in shown.decode() for part in ("━", "8/8", "traces/s", "left"))


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_flat_files_hold_the_same_results(tmp_path, save, make_rows, suffix):
    rows = make_rows(8)
    score_file(save(rows), out := tmp_path / f"out{suffix}", config=FAST)
    assert [row.result for row in read_results(out)] == score_traces(rows, preset="fast")


def test_half_an_emoji_in_any_cell_is_scored(tmp_path, save, rows_of):
    row = {"id": "a\ud83d", "problem": "Add 2 and 2. \ud83d", "trace": "2 + 2 = 4 \ud83d", "gold": "4\ud83d"}
    summary = score_file(save([row]), out := tmp_path / "out.jsonl", config=FAST)
    assert (summary.scored, rows_of(out)[0]["id"]) == (1, row["id"])


def test_an_empty_input_is_an_error_and_spares_the_old_output(save):
    out = save("old", "out.jsonl")
    with pytest.raises(InputError, match="has no rows"):
        score_file(save("\n"), out, config=FAST)
    assert out.read_text() == "old"


def test_a_trace_that_breaks_the_scorer_costs_only_its_own_row(
    tmp_path, save, make_rows, monkeypatch, rows_of
):
    rows, score_groups = make_rows(12), Scorer.score_groups
    expected = score_traces(rows, preset="fast")

    def fragile(self, groups):
        if any(request.trace == "poison" for group in groups for request in group):
            raise RecursionError
        return score_groups(self, groups)

    monkeypatch.setattr(Scorer, "score_groups", fragile)
    summary = score_file(
        save([rows[0] | {"trace": "poison"}, *rows]), out := tmp_path / "out.jsonl", config=FAST
    )
    bad, *good = read_results(out)
    assert (summary.errors, bad.line) == (1, 1) and "RecursionError" in bad.error
    assert [row.result for row in good] == expected


@pytest.mark.parametrize("workers", [1, 2])
def test_a_model_that_fails_stops_the_run_and_blames_no_row(tmp_path, save, workers):
    (empty := tmp_path / "model").mkdir()
    config = Config(models={"nli": str(empty), "embedding": str(empty)})
    prose = "A square is a kind of rectangle.\n\nSo its corners are right angles.\n\nThe answer is yes."
    rows = [{"problem": f"Has square {n} a right angle?", "trace": prose} for n in range(140)]
    with pytest.raises(ModelError, match="model"):
        score_file(save(rows), tmp_path / "out.jsonl", config=config, workers=workers)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "model"]
