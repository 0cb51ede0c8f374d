"""Counterfactuals by replay, and the support that they give."""

from fractions import Fraction

import pytest

from rafs import score_trace

PROBLEM = "A baker has 7 trays of 12 rolls. She sells 30 rolls. How many rolls are left?"
STEPS = ["She has 7 * 12 = 84 rolls.", "Then 84 - 30 = 54 rolls are left.", "The answer is 54."]


def score(trace, problem=PROBLEM):
    return score_trace(problem, trace, preset="fast")


def edits(result):
    """For each edited text: its step, what replaces it, and the answer that is then expected."""
    pairs = ((edit.edit.split(" → "), edit) for edit in result.counterfactuals)
    return {old: (edit.step, new, edit.expected_answer) for (old, new), edit in pairs}


def test_each_edit_expects_the_answer_that_the_working_would_give():
    result = score(STEPS)
    solutions = {
        "7": (None, lambda trays: trays * 12 - 30),
        "12": (None, lambda rolls: 7 * rolls - 30),
        "30": (None, lambda sold: 84 - sold),
        "84": (0, lambda baked: baked - 30),
    }
    assert edits(result).keys() == solutions.keys()
    for old, (step, new, expected) in edits(result).items():
        assert new not in (old, "54")
        assert (step, int(expected)) == (solutions[old][0], solutions[old][1](int(new)))
    assert {edit.sensitivity for edit in result.counterfactuals} == {1} and result.components.support > 0.9


def test_one_calculation_is_tested_through_its_givens():
    result = score("13 * 4 = 52. The answer is 52.", "Pens cost 4 each. What do 13 pens cost?")
    assert {old: step for old, (step, _, _) in edits(result).items()} == {"13": None, "4": None}


def test_no_edit_gives_the_answer_away():
    result = score("8 + 4 = 12. The answer is 12.", "Add 8 and 4.")
    assert edits(result) and "12" not in [new for _, new, _ in edits(result).values()]


def test_an_edited_percentage_reaches_its_decimal():
    result = score("0.2 * 80 = 16. Then 80 - 16 = 64. The answer is 64.", "Take 20% off a price of 80.")
    _, new, expected = edits(result)["20%"]
    assert Fraction(expected) == 80 * (1 - Fraction(new.removesuffix("%")) / 100)


def test_a_linear_equation_is_solved_again():
    trace = "Let x be the number, so $3x + 5 = 26$.\n\n$3x = 21$\n\n$x = 7$\n\nThe answer is 7."
    _, new, expected = edits(score(trace, "Multiply a number by 3 and add 5 to get 26. Find it."))["5"]
    assert float(Fraction(expected)) == pytest.approx((26 - int(new)) / 3)


def test_an_idle_step_neither_lifts_nor_sinks_support():
    padded = score([STEPS[0], "By the way, 400 + 500 = 900.", *STEPS[1:]])
    assert padded.components.support == pytest.approx(score(STEPS).components.support, abs=0.05)
    assert "900" not in edits(padded)


def test_an_answer_that_ignores_the_working_is_insensitive_to_it():
    result = score([*STEPS[:2], "Some go stale.", "So she has 977 rolls."])
    assert {edit.sensitivity for edit in result.counterfactuals} == {0} and result.components.support < 0.3


def test_a_number_from_nowhere_on_the_way_lowers_support():
    result = score([STEPS[0], "Then 84 - 47 = 37 rolls are left.", "The answer is 37."])
    assert result.components.support < score(STEPS).components.support


def test_a_long_trace_has_a_few_edits_from_its_first_step_to_its_last():
    steps = [f"Then {7 + 12 * at} + 12 = {19 + 12 * at}." for at in range(40)]
    edited = [edit.step for edit in score([*steps, "The answer is 487."]).counterfactuals]
    assert len(edited) < 10 and {0, 38} <= set(edited)
