"""Validity, through verifiers of a user's own."""

import numpy as np
import pytest

from rafs import Config, Scorer, score_traces
from rafs.errors import ConfigError, ModelError

PROBLEM = "A baker has 7 trays of 12 rolls. She sells 30 rolls. How many rolls are left?"
STEPS = ["She has 7 * 12 = 84 rolls.", "Then 84 - 30 = 54 rolls are left.", "The answer is 54."]
ALONE = {"weights": {"shipped": 0, "own": 1}}


class Own:
    def __init__(self, *reply, name="own"):
        self.name, self.reply, self.seen = name, reply, []

    def verify(self, problem, steps):
        self.seen.append((problem, list(steps)))
        return self.reply


def score(*verifiers, steps=STEPS, **settings):
    config = Config(preset="fast", thresholds={"accept": 0, "step": 0.5}, **settings)
    return Scorer(config, verifiers=verifiers).score(PROBLEM, steps)


def test_a_verifier_sees_the_steps_and_is_named():
    own = Own(1, 1, 1)
    assert score(own, steps="\n\n".join(STEPS)).models == {"verifier": "own"}
    assert own.seen == [(PROBLEM, STEPS)]


def test_a_confirmed_sum_does_not_make_a_step_valid():
    result = score(Own(0.99, 0.01, 0.99), fusion=ALONE)
    assert [check.verdict for check in result.steps[1].checks] == ["confirmed"]
    assert (result.decision, result.failure, result.suspect_step) == ("review", "invalid_step", 1)


def test_the_first_of_two_doubted_steps_is_the_suspect():
    assert score(Own(0.05, 0.04, 0.99), fusion=ALONE).suspect_step == 0


def test_a_refutation_overrides_every_verifier():
    result = score(Own(1, 1, 1), steps=[STEPS[0], "Then 84 - 30 = 44.", "The answer is 44."], fusion=ALONE)
    assert result.suspect_step == 1 and max(result.steps[1].probability, result.components.validity) <= 0.01


def test_validity_mixes_the_geometric_mean_with_the_minimum():
    probabilities = 0.9, 0.4, 0.8
    mixed = np.sqrt(np.prod(probabilities) ** (1 / 3) * min(probabilities))
    result = score(Own(*probabilities), fusion=ALONE)
    assert result.components.validity == pytest.approx(mixed, abs=1e-5)
    assert np.prod([step.probability for step in result.steps]) == pytest.approx(mixed, abs=1e-5)


def test_weights_and_bias_add_in_log_odds():
    fusion = {"weights": {"shipped": 0, "own": 2, "other": 1}, "bias": np.log(3)}
    result = score(Own(0.8, 0.8, 0.8), Own(0.2, None, None, name="other"), fusion=fusion)
    odds = 3 * 4**2 / 4
    assert result.components.validity == pytest.approx(odds / (1 + odds), abs=1e-5)


def test_unfitted_a_verifier_moves_the_score_its_own_way():
    assert score(Own(0.01, 0.01, 0.01)).score < score().score < score(Own(1, 1, 1)).score


def test_a_verifier_with_no_opinion_moves_nothing_and_is_reported():
    result, without = score(Own(None, None, None)), score()
    assert (result.score, result.steps) == (without.score, without.steps)
    [added] = set(result.reasons) ^ set(without.reasons)
    assert "'own' had no opinion" in added


def test_a_batch_is_verified_in_one_call():
    class Batched(Own):
        def verify_batch(self, traces):
            self.seen.append(len(traces))
            return [np.full(len(steps), 0.9, dtype="float32") for _, steps in traces]

    own = Batched()
    score_traces(
        [{"problem": PROBLEM, "trace": STEPS}] * 3, scorer=Scorer(Config(preset="fast"), verifiers=[own])
    )
    assert own.seen == [3]


def test_a_wrong_number_of_scores_is_an_error():
    with pytest.raises(ModelError, match="'own' gave 2 scores for 3 steps"):
        score(Own(1, 1))


@pytest.mark.parametrize("verifiers", [[Own(), Own()], [Own(name="shipped")], [len]])
def test_verifiers_that_cannot_be_told_apart_or_called_are_refused(verifiers):
    with pytest.raises(ConfigError, match="verifier"):
        score(*verifiers)
