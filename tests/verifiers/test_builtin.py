"""The learned verifier, on errors that no exact check can see. Traces are compared, not held to figures."""

import pytest

from rafs import score_trace

PENS = "A shop has 9 boxes with 14 pens in each box. It sells 38 pens. How many pens are left?"
STOCK = "The shop has 9 * 14 = 126 pens."
SOUND = [STOCK, "After the sale, 126 - 38 = 88 pens are left.", "The answer is 88."]
OTHER_WORDS = "There are 14 * 9 = 126 pens at first. Selling 38 leaves 126 - 38 = 88. The answer is 88."
FROM_NOWHERE = [STOCK, "After the sale, 126 - 53 = 73 pens are left.", "The answer is 73."]
ADDED = [STOCK, "After the sale, 126 + 38 = 164 pens are left.", "The answer is 164."]


def validity(trace, samples=None):
    return score_trace(PENS, trace, samples, preset="fast").components.validity


@pytest.mark.parametrize(
    "flawed",
    [
        pytest.param(FROM_NOWHERE, id="a value from nowhere"),
        pytest.param([STOCK, "So 126 pens are left.", "The answer is 126."], id="a dropped given"),
        pytest.param(
            [STOCK, "Then 126 - 38 = 88 pens.", "So 88 - 38 = 50 pens are left.", "The answer is 50."],
            id="a given used twice",
        ),
        pytest.param([STOCK, "So 126 / 38 = 3.32 pens are left.", "The answer is 3.32."], id="part of a pen"),
        pytest.param(
            [STOCK, "So 38 - 126 = -88 pens are left.", "The answer is -88."], id="a negative count"
        ),
        pytest.param(ADDED, id="an operation at odds with the words"),
    ],
)
def test_right_arithmetic_on_the_wrong_things_is_less_valid(flawed):
    result = score_trace(PENS, flawed, preset="fast")
    assert all(check.verdict != "refuted" for step in result.steps for check in step.checks)
    assert result.components.validity < validity(SOUND)


def test_sound_work_is_accepted():
    assert score_trace(PENS, SOUND, preset="fast").decision == "accept"


def test_a_value_from_nowhere_is_reviewed_and_its_step_is_the_least_probable():
    result = score_trace(PENS, FROM_NOWHERE, preset="fast")
    assert result.decision == "review"
    assert min(result.steps, key=lambda step: step.probability) is result.steps[1]


def test_samples_show_where_a_trace_leaves_the_others():
    result = score_trace(PENS, ADDED, [SOUND, OTHER_WORDS] * 3, preset="fast")
    assert result.suspect_step == 1
    assert result.components.validity < validity(ADDED)


def test_another_route_to_the_same_answer_is_no_error():
    detour = [
        "Take 38 pens from 3 boxes, which hold 3 * 14 = 42 pens, and 42 - 38 = 4 pens remain.",
        "The other 9 - 3 = 6 boxes hold 6 * 14 = 84 pens.",
        "So 84 + 4 = 88 pens are left. The answer is 88.",
    ]
    result = score_trace(PENS, detour, [SOUND, OTHER_WORDS] * 3, preset="fast")
    assert result.suspect_step is None
    assert result.components.validity > validity(detour)


def test_samples_that_agree_on_nothing_do_not_condemn_sound_work():
    weak = [ADDED, FROM_NOWHERE, "There are 9 + 14 = 23 pens. The answer is 23."]
    assert score_trace(PENS, SOUND, weak, preset="fast").suspect_step is None


def test_validity_does_not_depend_on_how_the_steps_are_split():
    assert validity(ADDED) == validity(" ".join(ADDED)) == validity("\n".join(ADDED))


@pytest.mark.parametrize(
    "trace",
    [
        "The cups cost 6 * 11 = 66. The plates cost 4 * 7 = 28. In all, 66 + 28 = 94. The answer is 94.",
        "7 + 11 + 6 + 4 = 28. The answer is 28.",
    ],
)
def test_two_prices_swapped_or_added_to_counts_are_never_accepted(trace):
    problem = "Cups cost $7 each and plates cost $11 each. What do 6 cups and 4 plates cost?"
    sound = "The cups cost 6 * 7 = 42. The plates cost 4 * 11 = 44. In all, 42 + 44 = 86. The answer is 86."
    assert score_trace(problem, sound, preset="fast").decision == "accept"
    assert score_trace(problem, trace, preset="fast").decision == "review"


@pytest.mark.parametrize(
    ("problem", "trace"),
    [
        (
            "A van takes 9 boxes. How many vans are needed for 60 boxes?",
            "60 / 9 = 6.67, so 7 vans are needed.",
        ),
        ("What percent of 40 is 5?", "5 / 40 = 0.125, and 0.125 * 100 = 12.5. The answer is 12.5%."),
        (
            "Find $5_7 \\cdot 6_7$ in base 7.",
            "5 * 6 = 30. 30 / 7 = 4 remainder 2, so 30 = 42_7. $\\boxed{42_7}$",
        ),
    ],
)
def test_short_sound_working_is_supported(problem, trace):
    assert score_trace(problem, trace, preset="fast").failure != "unsupported_answer"
