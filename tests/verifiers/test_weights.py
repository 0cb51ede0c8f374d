"""A folder of weights, and the manifest that says what they were trained for."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import rafs
from rafs import Config, Scorer
from rafs.errors import ModelError
from rafs.verifiers.checkpoint import BUNDLED, Checkpoint, Manifest, feature_names

PROBLEM = "A florist has 6 buckets of 15 tulips. She sells 23 tulips. How many tulips are left?"
TRACE = "She has 6 * 15 = 90 tulips. Then 90 - 23 = 67 tulips are left. The answer is 67."
PRESETS = ("fast", "default")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED, tmp_path / "weights")


def scorer_of(folder, preset="fast", **settings):
    return Scorer(Config(preset=preset, models={"builtin": str(folder)}, **settings))


def edit_manifest(folder, edit):
    path = folder / "manifest.json"
    manifest = json.loads(path.read_bytes())
    edit(manifest)
    path.write_text(json.dumps(manifest))


def test_a_copy_of_the_weights_gives_the_same_result(folder):
    assert scorer_of(folder).score(PROBLEM, TRACE) == Scorer(Config(preset="fast")).score(PROBLEM, TRACE)


@pytest.mark.parametrize("model", feature_names())
def test_a_feature_renamed_in_the_manifest_makes_loading_fail(folder, model):
    def rename(manifest):
        manifest["features"][model][0] = "renamed"

    edit_manifest(folder, rename)
    with pytest.raises(ModelError, match=rf"other features.*'{model}'.*renamed"):
        scorer_of(folder)


def test_features_in_another_order_make_loading_fail(folder):
    edit_manifest(folder, lambda manifest: manifest["features"]["alone"].reverse())
    with pytest.raises(ModelError, match="their order"):
        scorer_of(folder)


def test_a_feature_renamed_in_the_code_makes_loading_fail(tmp_path):
    package = shutil.copytree(Path(rafs.__file__).parent, tmp_path / "rafs")
    name = next(name for name in feature_names()["alone"] if name.startswith("doubted_"))
    for path in package.glob("verifiers/features/*.py"):
        path.write_text(path.read_text("utf-8").replace(name, "renamed"), "utf-8")
    done = subprocess.run(
        [sys.executable, "-c", "import rafs; rafs.Scorer(rafs.Config(preset='fast'))"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    error = done.stderr.splitlines()[-1]
    assert "ModelError" in error and "other features" in error and name in error and "renamed" in error


@pytest.mark.parametrize("preset", PRESETS)
def test_a_changed_file_is_refused(folder, preset):
    path = folder / f"{preset}.npz"
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    with pytest.raises(ModelError, match=rf"{preset}\.npz is not the file that its manifest describes"):
        scorer_of(folder, preset)


@pytest.mark.parametrize(
    ("preset", "name"), [("fast", "fast.npz"), ("default", "default.npz"), ("fast", "manifest.json")]
)
def test_a_missing_file_is_refused(folder, preset, name):
    (folder / name).unlink()
    with pytest.raises(ModelError, match=name):
        scorer_of(folder, preset)


@pytest.mark.parametrize("text", ["", "{}", "[1]"])
def test_a_broken_manifest_is_refused(folder, text):
    (folder / "manifest.json").write_text(text)
    with pytest.raises(ModelError, match="is no manifest"):
        scorer_of(folder)


@pytest.fixture
def gloomy(folder):
    """Other weights, which give each claim a far higher hazard, with thresholds of their own."""
    manifest = Manifest.load(folder)
    checkpoint = Checkpoint.load(folder, "fast", manifest)
    trees = checkpoint.models.alone.general
    raised = replace(trees, leaves=trees.leaves + 2 / len(trees.leaves))
    models = replace(checkpoint.models, alone=replace(checkpoint.models.alone, general=raised))
    entry = manifest.presets["fast"]
    entry.sha256, entry.accept, entry.step = (
        replace(checkpoint, models=models).save(folder, "fast"),
        1.5,
        0.001,
    )
    manifest.save(folder)
    return folder


def test_other_weights_are_used_with_their_own_thresholds(gloomy):
    scorer = scorer_of(gloomy)
    result, usual = scorer.score(PROBLEM, TRACE), Scorer(Config(preset="fast")).score(PROBLEM, TRACE)
    assert result.components.validity < usual.components.validity
    assert (scorer.thresholds.accept, scorer.thresholds.step) == (1.5, 0.001)
    assert result.decision == "accept" and result.calibrated


def test_a_threshold_in_the_config_wins_over_the_weights_own(gloomy):
    scorer = scorer_of(gloomy, thresholds={"accept": 100})
    assert (scorer.thresholds.accept, scorer.thresholds.step) == (100, 0.001)
    result = scorer.score(PROBLEM, TRACE)
    assert result.decision == "review" and not result.calibrated


@pytest.mark.parametrize("preset", PRESETS)
def test_a_pickled_scorer_keeps_its_weights(gloomy, preset):
    scorer = scorer_of(gloomy, preset)
    fresh = pickle.dumps(scorer)
    result = scorer.score(PROBLEM, TRACE)
    for pickled in (fresh, pickle.dumps(scorer)):
        assert pickle.loads(pickled).score(PROBLEM, TRACE) == result
