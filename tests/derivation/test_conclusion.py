"""Whether the reported answer is the one that the working reaches."""

import pytest

from rafs import score_trace

JARS = "A crate holds 6 rows of 5 jars. 8 jars are sold. How many are left?"
WORK = "There are 6 * 5 = 30 jars. 30 - 8 = 22 jars are left."
SYSTEM = "Adding gives 2x = 14, so x = 7. Then 7 + y = 10, so y = 3."


@pytest.mark.parametrize(
    ("problem", "trace", "derived"),
    [
        (JARS, f"{WORK} So there are 23 jars left.\n#### 23", "22"),
        (JARS, f"{WORK} So 22 jars are left. The answer is 28.", "22"),
        (JARS, f"{WORK} Check: 22 + 8 = 30. The answer is 23.", "22"),
        (JARS, f"{WORK} The answer is -22.", "22"),
        ("What do 3 pens cost at $2.50 each?", "3 * 2.50 = $7.50. The answer is $7.", "7.5"),
        (JARS, f"{WORK} The answer is 977.", "22"),
        (JARS, "6 * 5 - 8 = 22.\n#### 22\nThe answer is 977.", "22"),
        ("What do 77 bikes cost at $250 each?", "77 * 250 = 19,250. The answer is 19.", "19250"),
        ("What share of 10 is 3?", "3 / 10 = 0.3. The answer is 0.7.", "0.3"),
        ("What is 5 minus 8?", "5 - 8 = -3. The answer is 3.", "-3"),
        ("Multiply 1/2000 by 1/3000.", "1/2000 * 1/3000 = 1/6000000. The answer is 1/5000000.", "1/6000000"),
    ],
)
def test_another_number_at_the_close_is_an_extraction_error(problem, trace, derived):
    result = score_trace(problem, trace, preset="fast")
    assert (result.failure, result.derived_answer) == ("extraction_error", derived)


@pytest.mark.parametrize(
    ("problem", "trace"),
    [
        ("3 lessons last 40 minutes each. How many hours is that?", "3 * 40 = 120 minutes. The answer is 2."),
        ("A van holds 4 people. How many vans do 30 people need?", "30 / 4 = 7.5 vans. The answer is 8."),
        ("What percent of 40 is 10?", "10 / 40 = 0.25. The answer is 25%."),
        ("He buys for 8 and sells for 5. What is his loss?", "5 - 8 = -3. The answer is 3."),
    ],
)
def test_another_form_of_the_result_is_no_extraction_error(problem, trace):
    assert score_trace(problem, trace, preset="fast").failure != "extraction_error"


@pytest.mark.parametrize(
    ("problem", "trace"),
    [
        ("What angle do (3, 1) and (1, -3) make?", "3*1 + 1*(-3) = 0, so they are orthogonal. Answer: 90"),
        ("Write 4 times 5 in base 6.", "4 * 5 = 20, so 20_{10} = 32_6.\n\n\\boxed{32_6}"),
        ("What is the least even number over 5 * 7?", "5 * 7 = 35, and next comes 36.\nAnswer: 36"),
        ("How many real roots has x^2 - 5x + 1?", "25 - 4 = 21. As 21 is positive, there are 2. Answer: 2"),
        ("A ride costs 4 and a snack 9. How many trips does 65 buy?", "A trip costs 4 + 9 = 13. Answer: 5"),
        ("Of 40 birds and 35 bats, 30 leave. How many stay?", "There are 40 + 35 = 75. The answer is 45."),
        ("Pay 40, 60 and 3 * 35. What is due?", "3 * 35 = 105. We add the fees to it. The answer is 205."),
        ("What is 0.7071 of 31,000 miles, roughly?", "0.7071 * 31000 = 21920.1. The answer is 21,900."),
    ],
)
def test_a_last_step_that_is_not_written_out_is_no_extraction_error(problem, trace):
    assert score_trace(problem, trace, preset="fast").failure != "extraction_error"


def test_a_pair_must_hold_the_solutions_that_were_found():
    problem = "Solve x + y = 10 and x - y = 4."
    right, wrong = (
        score_trace(problem, rf"{SYSTEM} The answer is \boxed{{{pair}}}.", preset="fast")
        for pair in ("(7, 3)", "(7, 4)")
    )
    assert (right.failure, wrong.failure) == (None, "unsupported_answer")


def test_a_word_is_not_what_a_calculation_reaches():
    result = score_trace(JARS, f"{WORK} The answer is blue.", preset="fast")
    assert (result.decision, result.derived_answer) == ("review", "22")


@pytest.mark.parametrize("trace", ["x = 4", r"\boxed{\frac{8}{2}}", r"The answer is $\boxed{2\sqrt{4}}$."])
def test_an_answer_that_looks_like_a_formula_is_still_bare(trace):
    result = score_trace("Solve 2x + 6 = 14.", trace, preset="fast")
    assert (result.decision, result.score) == ("abstain", 0)


@pytest.mark.parametrize("trace", [r"\boxed{(-6, 2)}", "The answer is 2, -6.", "#### x^2 + y^2 = 40"])
def test_a_compound_answer_is_still_bare(trace):
    result = score_trace(
        "Find the circle on which $2x + 6y = 0$ has a chord of length 4.", trace, preset="fast"
    )
    assert (result.decision, result.score) == ("abstain", 0)


def test_a_choice_of_boxes_earns_nothing_where_one_answer_is_asked_for():
    result = score_trace(JARS, rf"{WORK} The answer is \boxed{{22}} or \boxed{{30}}.", preset="fast")
    assert (result.decision, result.score) == ("abstain", 0)


def test_slips_that_cancel_in_algebra_are_a_silent_failure():
    steps = ["2x + 6 = 14.", "Subtract 6: 2x = 20.", "Divide by 2: x = 4.", "The answer is 4."]
    result = score_trace("Solve 2x + 6 = 14.", steps, preset="fast")
    assert (result.failure, result.suspect_step, result.repaired_answer) == ("silent_failure", 1, "4")
