"""An internal fault costs one completion its checks. Many stop the run."""

import pytest

from rafs import Config, ModelError, RafsError, Scorer
from rafs.rewards import Rewarder, Rollout, grading, trl_reward

PROBLEM, SOUND, SILENT = "Double 21.", "21 * 2 = 42.", "21 * 3 = 42."
BAD = f"Boom. {SILENT}"


@pytest.fixture
def faulty(monkeypatch):
    """A scorer with a bug that one word sets off."""
    real = Scorer.score_cases

    def score_cases(self, cases):
        if any("Boom" in case.request.trace for case in cases):
            raise RecursionError("too deep")
        return real(self, cases)

    monkeypatch.setattr(Scorer, "score_cases", score_cases)


def test_one_fault_gets_answer_match_and_is_counted_and_logged(faulty, caplog):
    logged = {}
    texts = [SOUND, BAD, SILENT, "Boom. 21 * 2 = 44."]
    rewards = trl_reward()([PROBLEM] * 4, texts, answer=["42"] * 4, log_metric=logged.__setitem__)
    assert rewards == [Rewarder().reward(PROBLEM, SOUND, 42).value, 1, 0.8, 0]
    assert logged["rafs/fault"] == 0.25
    assert len(caplog.records) == 1 and "Traceback" in caplog.text and "too deep" in caplog.text


def test_with_no_gold_a_fault_earns_nothing(faulty):
    reward = Rewarder().reward(PROBLEM, BAD)
    assert (reward.value, reward.fault, reward.steps) == (0, "RecursionError: too deep", [])


def test_a_fault_in_reading_the_answer_earns_nothing(monkeypatch):
    monkeypatch.setattr(grading, "read_trace", lambda *_, **__: 1 / 0)
    reward = Rewarder().reward(PROBLEM, SOUND, 42)
    assert (reward.value, reward.metrics["rafs/fault"]) == (0, 1)


def test_a_fault_in_comparing_a_group_docks_nothing(monkeypatch, caplog):
    monkeypatch.setattr("rafs.rewards.rewarder.consensus", lambda *_: 1 / 0)
    rollouts = [Rollout(PROBLEM, text) for text in (SOUND, "21 + 2 = 23.")]
    assert Rewarder(group=True).rewards(rollouts) == Rewarder().rewards(rollouts)
    assert "could not be compared" in caplog.text


def test_rare_faults_never_stop_a_run_and_many_do(faulty):
    rewarder, bad = Rewarder(), Rollout(PROBLEM, BAD, 42)
    for _ in range(60):
        rewarder.rewards([bad, *[Rollout(PROBLEM, "7", 42)] * 29])
    with pytest.raises(RafsError, match="of the last 1000 completions could not be scored: RecursionError"):
        for _ in range(30):
            rewarder.rewards([bad])


def test_a_model_that_can_not_be_loaded_stops_the_run_at_once(tmp_path):
    with pytest.raises(ModelError):
        Rewarder(config=Config(models={"builtin": str(tmp_path)})).reward(PROBLEM, SOUND, 42)
