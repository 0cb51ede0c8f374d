import random
import subprocess
import sys

import pytest

from rafs import Config, Scorer, score_traces
from rafs.calibration import calibrate, read_labelled
from rafs.errors import InputError, ModelError

FAST = Config(preset="fast")


class Noisy:
    """Doubts a step in bold, by `insight` standard deviations of its noise."""

    def __init__(self, name, insight):
        self.name, self.insight = name, insight

    def verify(self, problem, steps):
        odds = random.Random(self.name + problem).gauss(1 - self.insight * ("**" in steps[1]), 1)
        return [0.99, 1 / (1 + 2**-odds), 0.99]


class Mute:
    name = "mute"

    def verify(self, problem, steps):
        return [None] * len(steps)


@pytest.fixture
def disguised(make_rows):
    """Sound traces, of which every other one is labelled flawed and set in bold. Only a plug-in sees that."""

    def make(count, *, seed=0):
        rows = make_rows(2 * count, seed=seed)[::2]
        for row in rows[1::2]:
            row["label"], row["steps"][1] = 1, row["steps"][1].replace("Then", "**Then**")
        return rows

    return make


def rafs(*arguments):
    command = [sys.executable, "-m", "rafs", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def accepted(rows, results, *, flawed):
    pairs = zip(rows, results, strict=True)
    return sum(result.decision == "accept" for row, result in pairs if (row["label"] != -1) == flawed)


def test_the_settings_do_what_the_summary_says(make_rows, save):
    rows = make_rows(200)
    found = calibrate(read_labelled(save(rows)), FAST)
    results = score_traces(rows, config=found.config, workers=1)
    assert (found.flawed, found.valid, found.config.fusion) == (100, 100, FAST.fusion)
    assert accepted(rows, results, flawed=True) == found.flawed_accepted <= 3
    assert accepted(rows, results, flawed=False) == found.valid_accepted


def test_traces_that_cannot_be_accepted_cost_the_valid_ones_nothing(make_rows, save):
    rows = make_rows(80)
    for row in rows[1::2]:
        row["steps"][1] = row["steps"][1].replace("+", "-")
    found = calibrate(read_labelled(save(rows)), FAST)
    assert (found.config.thresholds.accept, found.flawed_accepted, found.valid_accepted) == (0.01, 0, 40)


def test_fusion_trusts_the_verifier_that_knows_and_the_rate_holds_on_new_problems(disguised, save):
    verifiers = [Noisy("sharp", 5), Noisy("blind", 0), Noisy("backwards", -1)]
    found = calibrate(read_labelled(save(disguised(300))), FAST, verifiers=verifiers)
    weights = found.config.fusion.weights
    assert weights["sharp"] > 1 > weights["blind"] and min(weights.values()) >= 0
    assert found.config.calibrated_for == ("backwards", "blind", "sharp")

    rows = disguised(600, seed=1)
    results = score_traces(rows, scorer=Scorer(found.config, verifiers=verifiers))
    assert accepted(rows, results, flawed=True) <= 0.07 * 300
    assert accepted(rows, results, flawed=False) > 0.8 * 300
    assert sum(result.suspect_step == 1 for result in results[1::2]) > 0.8 * 300
    assert all(result.calibrated for result in results)


def test_calibrating_again_starts_afresh(disguised, save):
    traces = read_labelled(save(disguised(80)))
    first = calibrate(traces, FAST, verifiers=[Noisy("sharp", 5)])
    assert calibrate(traces[::-1], first.config, verifiers=[Noisy("sharp", 5)]) == first
    assert calibrate(traces, first.config) == calibrate(traces, FAST)


def test_rows_with_no_label_are_samples(disguised, save):
    rows = disguised(80)
    others = [{"problem": row["problem"], "steps": ["The answer is 1."]} for row in rows[1::2]]
    path = save(rows + others)
    grouped, apart = (calibrate(read_labelled(path, group=group), FAST) for group in (True, False))
    assert (grouped.flawed, grouped.unlabelled) == (40, 40)
    assert grouped.config.thresholds.accept < apart.config.thresholds.accept


@pytest.mark.parametrize(
    ("flawed", "valid", "message"), [(31, 40, "needs 32 flawed.*are 31"), (40, 19, "20 valid.*are 19")]
)
def test_too_few_labels_are_refused_before_any_model_is_asked(
    make_rows, save, server, flawed, valid, message
):
    rows = make_rows(80)
    traces = read_labelled(save(rows[1::2][:flawed] + rows[::2][:valid]))
    with pytest.raises(InputError, match=message):
        calibrate(traces, FAST.replace(models={"judge": server.spec()}))
    assert not server.bodies


def test_a_verifier_that_never_speaks_is_not_called_calibrated(make_rows, save):
    with pytest.raises(ModelError, match="'mute' had no opinion"):
        calibrate(read_labelled(save(make_rows(80))), FAST, verifiers=[Mute()])


def test_the_command_writes_settings_that_score_reads(make_rows, save, server, tmp_path):
    server.respond = lambda body: (
        "First wrong step: " + ("0" if " + " in body["messages"][-1]["content"] else "none")
    )
    path, output = save(make_rows(40)), tmp_path / "config.toml"
    start = save(
        'preset = "fast"\n[weights]\nsupport = 0.3\n[thresholds]\nmin_interventions = 2', "start.toml"
    )
    done = rafs(
        "calibrate", path, "-o", output, "--config", start, "--judge", f"a/b.c@{server.url}", "--rate", 0.2
    )
    assert done.returncode == 0, done.stderr
    assert "20 flawed and 20 valid" in done.stdout and "at most 20%" in output.read_text()

    config = Config.from_toml(output)
    assert (config.preset, config.weights.support, config.thresholds.min_interventions) == ("fast", 0.3, 2)
    assert config.calibrated_for == ("a/b.c",) and config.fusion.weights["a/b.c"] > 0.5
    scored = rafs("score", path, "--config", output, "--workers", 1)
    assert scored.stdout.replace(" ", "").count('"calibrated":true') == 40


def test_the_command_prints_the_settings_and_loses_no_file(make_rows, save):
    path, old = save(make_rows(80)), save("# Mine", "old.toml")
    before = path.read_text()
    printed = save(rafs("calibrate", path, "--preset", "fast").stdout, "printed.toml")
    assert Config.from_toml(printed) == calibrate(read_labelled(path), FAST).config

    over_input = rafs("calibrate", path, "-o", path)
    too_few = rafs("calibrate", path, "-o", old, "--rate", 0.01)
    assert (over_input.returncode, too_few.returncode) == (2, 2)
    assert "is an input" in over_input.stderr and "needs 230 flawed" in too_few.stderr
    assert (path.read_text(), old.read_text()) == (before, "# Mine")
