"""An answer that is given in two units."""

import pytest

from rafs import score_trace
from rafs.reading import read_trace


@pytest.mark.parametrize(
    ("trace", "problem", "answer"),
    [
        ("The answer is 150 cents, or $1.50.", "How many cents do they cost?", "150"),
        ("The answer is 150 cents, or $1.50.", "What do they cost, in dollars?", "$1.50"),
        ("The answer is 150 cents, or $1.50.", "What do they cost?", "150"),
        ("The answer is 240 cm (2.4 m).", "How long is it?", "240"),
        ("The answer is 3 h 45 min, or 225 minutes.", "How many minutes is that?", "225"),
        ("The answer is 3 h 45 min, or 225 minutes.", "How long does it take?", "3 h 45 min"),
        ("So it takes 1.5 hours, or 90 minutes.", "How many hours does it take?", "1.5"),
        ("So it takes 1.5 hours, or 90 minutes.", "It is 3 in hours. How many minutes is half?", "90"),
        (r"The answer is $1,500 \text{ g}$ or $1.5 \text{ kg}$.", "How many kilograms?", "1.5"),
        (r"\boxed{75 \text{ minutes, or } 1 \text{ hour } 15 \text{ minutes}}", "How long?", "75"),
    ],
)
def test_one_measure_in_two_units_is_read_in_the_unit_asked_for(trace, problem, answer):
    assert read_trace(trace, problem=problem).answer == answer


@pytest.mark.parametrize(
    "hedge",
    ["240 cm or 2.5 m", "240 cm or 2.4 kg", "240 cm or 2.4 m or 3 m", "240 cm or 2.4 m^2", "5 ms or 5 ss"],
)
def test_forms_that_differ_stay_a_hedge(hedge):
    assert read_trace(rf"\boxed{{{hedge}}}", problem="How many meters?").answer == hedge


def test_a_restated_answer_is_graded_right():
    result = score_trace(
        "A stamp costs 25 cents. How many cents do 7 stamps cost?",
        "They cost 7 * 25 = 175 cents. The answer is 175 cents, or $1.75.",
        gold="175",
        preset="fast",
    )
    assert result.quadrant == "faithful_success"
