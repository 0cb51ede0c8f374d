import pickle

import pytest

from rafs import Config, RafsError, Scorer, score_trace
from rafs.errors import ConfigError, InputError, ModelError, OutputError


@pytest.fixture
def toml(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "rafs.toml").write_bytes(text.encode(encoding))
        return tmp_path / "rafs.toml"

    return write


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"wieghts": {}}, "unknown setting 'wieghts'"),
        ({"thresholds": {"acept": 80}}, "unknown setting 'thresholds.acept'"),
        ({"models": {"judge": {"name": "a", "key": "b"}}}, "unknown setting 'models.judge.key'"),
        ({"preset": "slow"}, "'preset'.*'default', 'fast' or 'accurate'"),
        ({"thresholds": {"accept": 101}}, "'thresholds.accept'"),
        ({"thresholds": {"step": 50}}, "'thresholds.step'"),
        ({"thresholds": {"min_interventions": 0}}, "'thresholds.min_interventions'"),
        ({"weights": {"validity": 0}}, "'weights.validity'"),
        ({"weights": {"support": 0}}, "'weights.support'"),
        ({"weights": {"consensus": -1}}, "'weights.consensus'"),
        ({"weights": {"stability": float("nan")}}, "'weights.stability'"),
        ({"fusion": {"weights": {"prm": "heavy"}}}, "'fusion.weights.prm'"),
        ({"preset": 1, "colour": 2}, "'preset'.*; unknown setting 'colour'"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(ConfigError, match=message):
        Config(**settings)
    with pytest.raises(ConfigError, match=message):
        Config().replace(**settings)


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_toml_changes_only_what_it_names(toml, encoding, newline):
    config = Config.from_toml(
        toml(newline.join(['preset = "fast"', "[thresholds]", "accept = 70"]), encoding)
    )
    assert config == Config(preset="fast", thresholds={"accept": 70})
    assert (config.thresholds.step, config.weights) == (Config().thresholds.step, Config().weights)


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("preset = fast", "utf-8", "line 1"),
        ("[weights]\nvalidty = 1", "utf-8", "weights.validty"),
        ('preset = "fast"', "utf-16", "decode"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(toml, text, encoding, cause):
    with pytest.raises(ConfigError, match=rf"rafs\.toml: .*{cause}"):
        Config.from_toml(toml(text, encoding))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ConfigError, match=r"absent\.toml"):
        Config.from_toml(tmp_path / "absent.toml")


def test_settings_are_values():
    config = Config(fusion={"weights": {"prm": 2}}, models={"verifiers": ["prm"]})
    copies = pickle.loads(pickle.dumps(config)), Config.model_validate_json(config.model_dump_json())
    assert len({config, *copies}) == 1
    assert config.replace(preset="fast").fusion == config.fusion
    with pytest.raises(ValueError, match="frozen"):
        config.preset = "fast"


def test_the_scorer_refuses_what_is_not_a_setting():
    with pytest.raises(ConfigError, match="not dict"):
        Scorer({"preset": "fast"})
    with pytest.raises(ConfigError, match="'preset'"):
        score_trace("Add 3 and 4.", "3 + 4 = 7", preset="slow")


@pytest.mark.parametrize("kind", [ConfigError, InputError, ModelError, OutputError])
def test_errors_are_one_family_that_crosses_processes(kind):
    error = pickle.loads(pickle.dumps(kind("why")))
    assert isinstance(error, RafsError) and (type(error), str(error)) == (kind, "why")
