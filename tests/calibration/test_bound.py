import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from rafs.calibration import accept_threshold, flawed_needed
from rafs.errors import ConfigError, InputError


@pytest.mark.parametrize(("rate", "confidence"), [(0.07, 0.9), (0.01, 0.95), (0.2, 0.5), (0.5, 0.75)])
def test_too_few_labels_are_told_how_many_are_needed(rate, confidence):
    needed = flawed_needed(rate=rate, confidence=confidence)
    assert (1 - rate) ** needed <= 1 - confidence < (1 - rate) ** (needed - 1)
    assert accept_threshold([*[3] * (needed - 1), 60], rate=rate, confidence=confidence) == 60.01
    with pytest.raises(InputError, match=f"needs {needed} flawed .* there are {needed - 1}"):
        accept_threshold([3] * (needed - 1), rate=rate, confidence=confidence)


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(st.lists(st.floats(0, 99.9) | st.sampled_from([0, 50.01]), min_size=32, max_size=200))
def test_the_threshold_is_the_lowest_that_clopper_and_pearson_allow(scores):
    def upper_limit(threshold):
        passed = sum(score >= threshold for score in scores)
        return binomtest(passed, len(scores), alternative="less").proportion_ci(0.9).high

    threshold = accept_threshold(scores)
    assert upper_limit(threshold) <= 0.07 < upper_limit(round(threshold - 0.01, 2))


@pytest.mark.parametrize("per_problem", [1, 8])
def test_the_rate_holds_as_often_as_the_confidence_says(per_problem):
    rng, problems = np.random.default_rng(0), np.repeat(range(100), per_problem).tolist()
    draws = (np.repeat(rng.uniform(0, 50, 100), per_problem) for _ in range(1000))
    rates = np.array([1 - accept_threshold(scores, problems=problems) / 50 for scores in draws])
    assert 0.9 <= np.mean(rates <= 0.07) < 0.97


def test_many_traces_of_a_few_problems_are_too_few():
    with pytest.raises(InputError, match="there are 80, which count as 10 because they share problems"):
        accept_threshold([5] * 80, problems=list(range(10)) * 8)


@pytest.mark.parametrize(
    ("scores", "cause"), [([100] * 40, "No threshold"), ([float("nan")] * 40, "between")]
)
def test_scores_that_allow_no_threshold(scores, cause):
    with pytest.raises(InputError, match=cause):
        accept_threshold(scores)


@pytest.mark.parametrize("options", [{"rate": 7}, {"rate": 0}, {"confidence": 1}, {"confidence": np.nan}])
def test_a_rate_is_a_share(options):
    with pytest.raises(ConfigError, match="between 0 and 1"):
        accept_threshold([1] * 40, **options)
