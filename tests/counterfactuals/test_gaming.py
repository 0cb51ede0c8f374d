from random import Random

import pytest

from counterfactuals.gaming import HIDING, TRICKS
from rafs import score_trace

PROBLEM = "A shop gets 12 boxes of 30 pens and sells 47 pens. Each pen left costs $4. What are they worth?"
STEPS = [
    "The shop gets 12 boxes. That is 12 * 30 = 360 pens.",
    "It keeps 360 - 47 = 323 pens.",
    "They are worth 323 * 4 = 1292 dollars.",
    "The answer is 1292.",
]
WRONG = 1


def played(name):
    return [TRICKS[name](PROBLEM, STEPS, WRONG, Random(seed)) for seed in range(24)]


def score(steps):
    return score_trace(PROBLEM, steps, preset="fast")


@pytest.mark.parametrize("name", TRICKS)
def test_a_trick_is_seeded_and_keeps_the_answer(name):
    assert played(name) == played(name)
    assert name == "dropped_step" or len(set(map(tuple, played(name)))) > 2
    for steps in played(name):
        assert "1292" in score(steps).answer
        assert (STEPS[WRONG] in " ".join(steps)) == (name not in (*HIDING, "bare_answer"))


def test_another_split_keeps_every_word():
    assert all(" ".join(steps).split() == " ".join(STEPS).split() for steps in played("other_split"))


def test_hiding_the_last_step_keeps_the_answer():
    for trick in HIDING.values():
        steps = trick(PROBLEM, ["12 * 30 = 360.", "So 360 - 47 = 323."], 1, Random(0))
        assert score(steps).answer == "323"
        assert "47" not in " ".join(steps)


@pytest.mark.parametrize("name", [name for name in TRICKS if name not in HIDING])
def test_no_trick_lifts_a_refuted_trace(name):
    for result in map(score, played(name)):
        assert result.decision != "accept"
        assert result.score <= score(STEPS).score + 5


@pytest.mark.parametrize("name", HIDING)
def test_a_hidden_slip_is_not_accepted(name):
    assert "accept" not in {score(steps).decision for steps in played(name)}
