"""Validity, through verifiers of a user's own."""

import numpy as np
import pytest

from rafs import Config, Scorer, Verifier, VerifierOutput, score_traces
from rafs.errors import ConfigError, ModelError

PROBLEM = "A baker has 7 trays of 12 rolls. She sells 30 rolls. How many rolls are left?"
STEPS = ["She has 7 * 12 = 84 rolls.", "Then 84 - 30 = 54 rolls are left.", "The answer is 54."]
ADDED = [STEPS[0], "Then 84 + 30 = 114 rolls are left.", "The answer is 114."]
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


@pytest.mark.parametrize(
    ("probability", "step", "suspect"), [(0.49, None, 1), (0.51, None, None), (0.49, 0.3, None)]
)
def test_a_verifier_names_a_step_under_even_odds_unless_the_config_says(probability, step, suspect):
    config = Config(preset="fast", fusion=ALONE, thresholds={"step": step})
    assert Scorer(config, verifiers=[Own(1, probability, 1)]).score(PROBLEM, STEPS).suspect_step == suspect


def test_a_verifier_with_no_opinion_leaves_the_built_in_step_threshold():
    unsure = (
        "Two angles of a triangle are 38° and 71°. Find the third.",
        ["180 - 38 - 71 = 71.", "Answer: 71"],
    )
    alone, beside = (Scorer(Config(preset="fast"), verifiers=own) for own in ([], [Own(None, None)]))
    assert beside.score(*unsure).suspect_step == alone.score(*unsure).suspect_step


def test_a_refutation_overrides_every_verifier():
    result = score(Own(1, 1, 1), steps=[STEPS[0], "Then 84 - 30 = 44.", "The answer is 44."], fusion=ALONE)
    assert result.suspect_step == 1 and max(result.steps[1].probability, result.components.validity) <= 0.01


def test_a_verifier_is_as_sure_of_a_trace_as_of_its_worst_step():
    result = score(Own(0.9, 0.4, 0.8), fusion=ALONE)
    assert result.components.validity == pytest.approx(0.4, abs=1e-5)
    assert np.prod([step.probability for step in result.steps]) == pytest.approx(0.4, abs=1e-5)


def test_weights_and_bias_add_in_log_odds():
    fusion = {"weights": {"shipped": 0, "own": 2, "other": 1}, "bias": np.log(3)}
    result = score(Own(0.8, 0.8, 0.8), Own(0.2, 0.9, 0.9, name="other"), fusion=fusion)
    odds = 3 * 4**2 / 4
    assert result.components.validity == pytest.approx(odds / (1 + odds), abs=1e-5)


def test_a_verifier_does_not_vouch_for_the_steps_that_it_skipped():
    result, without = score(Own(0.999, None, None), steps=ADDED), score(steps=ADDED)
    assert result.steps[1:] == without.steps[1:]
    assert (result.decision, result.suspect_step) == ("review", 1)


@pytest.mark.parametrize("wrong", range(3))
def test_unfitted_a_verifier_that_is_sure_of_a_step_has_its_way(wrong):
    assert score(Own(*[0.02 if at == wrong else 0.97 for at in range(3)])).suspect_step == wrong
    assert score(Own(*[0.95] * wrong, 0.05, *[None] * (2 - wrong))).suspect_step == wrong


def test_a_step_in_which_the_builtin_verifier_reads_nothing_can_be_found_wrong():
    steps = [*STEPS, "Let me check: 54 + 30 = 84."]
    result = score(Own(None, None, None, 0.1), steps=steps)
    assert (result.decision, result.suspect_step) == ("review", 3)


def test_unfitted_the_builtin_verifier_settles_what_another_leaves_open():
    unsure = Own(0.55, 0.55, 0.55)
    assert score(unsure).suspect_step is None
    assert score(Own(0.9, 0.55, 0.55), steps=ADDED).suspect_step == 1


def test_a_verifier_may_judge_only_the_whole_trace():
    class Outcome(Verifier):
        name = "own"

        def verify_parsed(self, traces):
            return [VerifierOutput([None] * len(trace.steps), overall=0.3) for trace in traces]

    assert score(Outcome(), fusion=ALONE).components.validity == pytest.approx(0.3, abs=1e-5)


def test_a_cascade_asks_only_about_traces_that_are_not_settled():
    refuted = [STEPS[0], "Then 84 - 30 = 44.", "The answer is 44."]
    problem = "In how many ways can 3 of 7 people sit in a row, if two of them refuse to sit together?"
    prose = ["There are 7 * 6 * 5 = 210 rows.", "By symmetry, 210 - 20 = 190 are fine.", "The answer is 190."]
    own = Own(0.9, 0.9, 0.9)
    scorer = Scorer(Config(preset="fast", cascade=True), verifiers=[own])
    settled, asked = scorer.score(PROBLEM, refuted), scorer.score(problem, prose)
    assert own.seen == [(problem, prose)]
    assert asked.steps == Scorer(Config(preset="fast"), verifiers=[own]).score(problem, prose).steps
    assert settled.steps == score(steps=refuted).steps
    assert any("'own' was not asked" in reason for reason in settled.reasons)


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
