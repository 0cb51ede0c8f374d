"""Real processes, really stopped."""

import os
import random
import re
import resource
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

from rafs.batch import journal, on_disk, score_file
from rafs.config import Config
from rafs.errors import OutputError
from rafs.scorer import Scorer, scorer_for
from rafs.verifiers.checkpoint import BUNDLED

FAST = Config(preset="fast")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"


@pytest.fixture
def start(long_run, out, score_command):
    started = []

    def launch(workers):
        command = score_command(long_run[0], "-o", out, "--workers", workers)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, start_new_session=True, **pipes))
        return started[-1]

    yield launch
    for process in started:
        with process:
            process.kill()


def resumed(stderr):
    found = re.search(r"Resuming: ([\d,]+) of", stderr)
    return int(found[1].replace(",", "")) if found else 0


def test_a_run_killed_at_random_points_gives_the_same_file(long_run, out, start, wait_until_saved):
    rng, expected = random.Random(0), long_run[1]
    for share in sorted(rng.uniform(0, 0.8) for _ in range(4)):
        process = start(rng.choice([1, 2]))
        wait_until_saved(process, out, share * len(expected))
        time.sleep(rng.uniform(0, 0.02))
        process.kill()
        process.communicate()  # The workers share the pipe, so this also waits for them to stop.
        assert not out.exists() or out.read_bytes() == expected
    _, stderr = start(2).communicate()
    assert resumed(stderr) > 0
    assert out.read_bytes() == expected
    assert list(out.parent.iterdir()) == [out]


def test_a_kill_while_the_output_is_written_loses_nothing(long_run, out, start):
    process = start(1)
    while process.poll() is None and not list(out.parent.glob(".*.draft")):
        time.sleep(0.001)
    process.kill()
    process.communicate()
    start(1).communicate()
    assert (out.read_bytes(), list(out.parent.iterdir())) == (long_run[1], [out])


@pytest.fixture
def _interruptible():
    """A shell's background job ignores Ctrl-C, and its children would inherit that."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.usefixtures("_interruptible")
def test_ctrl_c_stops_cleanly_and_the_run_resumes(long_run, out, start, wait_until_saved):
    process = start(2)
    assert wait_until_saved(process, out, len(long_run[1]) // 3)
    os.killpg(process.pid, signal.SIGINT)
    _, stderr = process.communicate()
    assert process.returncode == 130
    assert "same command" in stderr and "Traceback" not in stderr
    assert resumed(start(1).communicate()[1]) > 0
    assert out.read_bytes() == long_run[1]


def test_a_killed_worker_is_replaced(long_run, out, start, wait_until_saved):
    process = start(2)
    assert wait_until_saved(process, out, len(long_run[1]) // 10)
    workers = psutil.Process(process.pid).children()
    assert len(workers) == 2
    for worker in workers:
        worker.kill()
    process.communicate()
    assert out.read_bytes() == long_run[1]


def test_a_run_resumes_after_the_disk_takes_no_more(long_run, out, run_score):
    source, expected = long_run
    limit = len(expected) * 2 // 3
    done = run_score(
        source, "-o", out, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert (done.returncode, out.exists()) == (2, False)
    assert "disk is full" in done.stderr and "Traceback" not in done.stderr
    assert resumed(run_score(source, "-o", out).stderr) > 0
    assert out.read_bytes() == expected


@pytest.fixture
def scored_before_stop(monkeypatch):
    """Run `score_file` for at most some batches, and count the traces that were scored."""

    def run(*arguments, batches=-1, **options):
        counts, score_groups = [], Scorer.score_groups

        def counted(self, groups):
            if len(counts) == batches:
                raise KeyboardInterrupt
            counts.append(sum(map(len, groups)))
            return score_groups(self, groups)

        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(Scorer, "score_groups", counted)
            score_file(*arguments, workers=1, **{"config": FAST} | options)
        return sum(counts)

    return run


@pytest.mark.parametrize("change", ["trace", "config", "group"])
def test_results_of_another_input_or_config_are_never_used(out, save, make_rows, scored_before_stop, change):
    rows = make_rows(140)
    assert scored_before_stop(save(rows), out, batches=1) > 0
    options = {"config": {"config": FAST.replace(thresholds={"accept": 1})}, "group": {"group": False}}
    if change == "trace":
        rows[0]["trace"] = rows[0]["trace"].replace("She", "Ada")
    assert scored_before_stop(save(rows), out, **options.get(change, {})) == 140


def test_rows_of_another_schema_version_are_never_used(out, save, make_rows, scored_before_stop, monkeypatch):
    path = save(make_rows(140))
    with monkeypatch.context() as patch:
        patch.setattr(on_disk, "SCHEMA_VERSION", 1)
        assert scored_before_stop(path, out, batches=1) > 0
    assert scored_before_stop(path, out) == 140


def test_results_of_other_weights_are_never_used(out, save, make_rows, scored_before_stop, tmp_path):
    folder = shutil.copytree(BUNDLED, tmp_path / "weights")
    config, path = FAST.replace(models={"builtin": str(folder)}), save(make_rows(140))
    first = scored_before_stop(path, out, batches=1, config=config)
    assert scored_before_stop(path, out, config=config) == 140 - first
    scored_before_stop(path, out, batches=1, config=config)
    loaded = scorer_for(config)
    shutil.copytree(BUNDLED, folder, dirs_exist_ok=True)  # New files with the old sizes and dates.
    assert scored_before_stop(path, out, config=config) == 140
    assert scorer_for(config) is not loaded


def test_a_mistyped_command_costs_an_interrupted_run_nothing(out, save, make_rows, scored_before_stop):
    source = save(make_rows(140))
    first = scored_before_stop(source, out, batches=1)
    scored_before_stop(source, out, batches=1, group=False)
    assert scored_before_stop(source, out) == 140 - first


def test_two_runs_do_not_share_an_output(out, save, make_rows):
    with (
        journal.open_journal(journal.journal_path(out), "other"),
        pytest.raises(OutputError, match="Another run"),
    ):
        score_file(save(make_rows(2)), out, config=FAST)


def test_a_stranger_in_the_journals_place_is_left_alone(out, save, make_rows):
    notes = save("my notes " * 50, "out.jsonl.partial")
    with pytest.raises(OutputError, match="Move or delete"):
        score_file(save(make_rows(2)), out, config=FAST)
    assert notes.read_text() == "my notes " * 50
