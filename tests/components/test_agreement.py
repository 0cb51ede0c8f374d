"""Consensus and stability, and how the components make the score."""

import math

import pytest

from rafs import Config, Scorer, score_trace, score_traces

PROBLEM = "A shop sells 6 red pens and 9 blue pens at 4 coins each. How many coins does it take?"
BY_TOTAL = "It sells 6 + 9 = 15 pens. That is 15 * 4 = 60 coins. The answer is 60."
REWORDED = "Pens sold: $9 + 6 = 15$.\n\nTakings: $4 \\times 15 = 60$.\n\n\\boxed{60}"
BY_COLOUR = "Red pens take 6 * 4 = 24. Blue pens take 9 * 4 = 36. So 24 + 36 = 60. The answer is 60."
UNRELATED = "Note that 770 / 70 = 11. Then 11 + 49 = 60. The answer is 60."
NO_ANSWER = "<think>First I count the"


def components(trace, *samples):
    return score_trace(PROBLEM, trace, samples, preset="fast").components


def consensus(*answers):
    return components(*(f"\\boxed{{{answer}}}" if answer else NO_ANSWER for answer in answers)).consensus


def test_answers_are_clustered_by_their_value():
    assert consensus("0.5", "\\frac{1}{2}", "2/4", "0.50") == 1


@pytest.mark.parametrize("answers", ["1112", "1122", "1123", "11123", "1234"])
def test_consensus_is_one_minus_the_normalised_entropy_smoothed(answers):
    shares = [answers.count(answer) / len(answers) for answer in set(answers)]
    entropy = -sum(share * math.log(share) for share in shares) / math.log(len(answers))
    floor = consensus(*"12")
    assert 0 < floor < 0.1
    assert consensus(*answers) == pytest.approx(floor + (1 - floor) * (1 - entropy), abs=1e-5)


def test_the_minority_gets_only_its_share_of_the_credit():
    floor = consensus(*"12")
    assert consensus(*"2111") - floor == pytest.approx((consensus(*"1112") - floor) / 3, abs=1e-5)


def test_tied_answers_are_all_modal():
    assert consensus(*"11223") == consensus(*"22113") > consensus(*"31122")


def test_a_sample_with_no_answer_counts_and_agrees_with_nothing():
    assert consensus("1", "1", None, None) == consensus(*"1123") < consensus(*"11")
    assert consensus(None, None, None) == consensus(*"12")


def test_stability_needs_a_sample_with_the_same_answer():
    other = "6 + 9 = 15. The answer is 15."
    assert components(BY_TOTAL, other, NO_ANSWER).stability is None
    assert components(BY_TOTAL, BY_COLOUR, other).stability == components(BY_TOTAL, BY_COLOUR).stability


def test_stability_compares_claims_and_not_wording():
    assert components(BY_TOTAL, REWORDED).stability == 1


def test_two_valid_methods_are_stable_and_unrelated_stories_are_not():
    methods, stories = (components(BY_TOTAL, other).stability for other in (BY_COLOUR, UNRELATED))
    assert 0 < stories < 0.2 < 0.6 < methods < 1
    assert components(BY_TOTAL, BY_COLOUR, UNRELATED).stability < methods


def test_a_row_is_never_its_own_sample_but_its_twin_is():
    row = {"problem": PROBLEM, "trace": BY_TOTAL}
    assert score_traces([row], preset="fast")[0].components.consensus is None
    twins = score_traces([row, row], preset="fast")
    assert [(one.n_samples, one.components.stability) for one in twins] == [(2, 1)] * 2


@pytest.mark.parametrize("samples", [[], ["The answer is 7."], [BY_COLOUR, "The answer is 7."]])
def test_the_score_is_the_weighted_geometric_mean_of_what_was_measured(samples):
    weights = {"validity": 4, "support": 3, "consensus": 2, "stability": 1}
    result = Scorer(Config(preset="fast", weights=weights)).score(PROBLEM, BY_TOTAL, samples)
    measured = result.components.model_dump(exclude_none=True)
    product = math.prod(value ** weights[name] for name, value in measured.items())
    assert len(measured) == 2 + len(samples)
    assert result.score == pytest.approx(100 * product ** (1 / sum(map(weights.get, measured))), rel=1e-3)


def test_support_that_cannot_be_measured_does_not_drop_out():
    result = score_trace(PROBLEM, "I worked it all out in my head. The answer is 60.", preset="fast")
    assert result.components.support is None and 0 < result.score < 90 * result.components.validity**0.5
