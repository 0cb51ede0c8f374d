"""When a result may say that its thresholds are calibrated."""

import shutil
from dataclasses import replace

import pytest

from rafs import Config, Scorer
from rafs.calibration import calibrate, read_labelled
from rafs.rewards import Rewarder
from rafs.scorer.calibrated import calibration_digest
from rafs.verifiers.checkpoint import BUNDLED, Checkpoint, Manifest

FAST = Config(preset="fast")
CHANGES = [
    {"weights": {"validity": 0.123}},
    {"thresholds": {"accept": 1}},
    {"thresholds": {"support": 0.123}},
    {"fusion": {"bias": 1}},
]


class Sure:
    def __init__(self, name):
        self.name = name

    def verify(self, problem, steps):
        return [0.9] * len(steps)


def is_calibrated(config, names=""):
    result = Scorer(config, verifiers=list(map(Sure, names))).score("Double 21.", "21 * 2 = 42.")
    assert any("not calibrated" in reason for reason in result.reasons) != result.calibrated
    return result.calibrated


@pytest.fixture
def labelled(make_rows, save):
    return read_labelled(save(make_rows(80)))


def test_with_no_record_only_the_defaults_are_calibrated():
    assert is_calibrated(FAST) and is_calibrated(Config())
    assert is_calibrated(Config(**FAST.replace(base_rate=0.3).model_dump()))
    assert not any(is_calibrated(FAST.replace(**change)) for change in CHANGES)
    assert not is_calibrated(FAST.replace(calibrated_for=["a"]), "a")


def test_a_calibration_holds_until_something_that_it_depends_on_changes(labelled, save, tmp_path):
    found = calibrate(labelled, FAST)
    config = Config.from_toml(save(found.to_toml(), "config.toml"))
    assert is_calibrated(config) and is_calibrated(config.replace(base_rate=0.3))
    assert Rewarder(config=config).reward("Double 21.", "21 * 2 = 42.").result.calibrated
    for change in [*CHANGES, {"preset": "default"}]:
        assert not is_calibrated(config.replace(**change)), change
    assert not is_calibrated(config, "a")

    folder = shutil.copytree(BUNDLED, tmp_path / "weights")
    moved = config.replace(models={"builtin": str(folder)})
    assert is_calibrated(moved)
    manifest = Manifest.load(folder)
    checkpoint = Checkpoint.load(folder, "fast", manifest)
    retrained = replace(
        checkpoint, network=replace(checkpoint.network, learned_words=checkpoint.network.learned_words[::-1])
    )
    manifest.presets["fast"].sha256 = retrained.save(folder, "fast")
    manifest.save(folder)
    assert not is_calibrated(moved)


def test_a_calibration_is_for_its_own_verifiers_in_any_order(labelled):
    config = calibrate(labelled, FAST, verifiers=[Sure("a"), Sure("b")]).config
    assert [is_calibrated(config, names) for names in ("ba", "a", "ac", "")] == [True, False, False, False]


def test_how_a_model_is_reached_is_no_part_of_a_calibration():
    def digest(**spec):
        models = {"judge": {"name": "j", **spec}, "verifiers": [{"name": "v", **spec}]}
        return calibration_digest(Config(models=models), ["j", "v"], "weights")

    assert digest() == digest(timeout=5, concurrency=2) != digest(temperature=0.5)
