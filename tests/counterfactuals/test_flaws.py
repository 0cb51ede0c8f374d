from random import Random

import pytest

from counterfactuals.flaws import FLAWS
from rafs import score_trace

PROBLEM = "A shop gets 12 boxes of 30 pens. It sells 45 and gives away 15. What are the rest worth at $4?"
STYLES = {
    "plain": [
        "The shop gets 12 * 30 = 360 pens.",
        "That leaves 360 - 45 - 15 = 300 pens.",
        "They are worth 300 * 4 = 1,200 dollars.",
        "The answer is 1,200.",
    ],
    "calculator": [
        "Step 1: It gets 12 x 30 = <<12*30=360>>360 pens.",
        "Step 2: It keeps 360 - 45 - 15 = <<360-45-15=300>>300 pens.",
        "Step 3: They are worth 300 * $4 = $<<300*4=1200>>1200.",
        "Step 4: #### 1200",
    ],
    "latex": [
        "The shop gets \\(12 \\times 30 = 360\\) pens.",
        "What is left:\n\\[360 - 45 - 15 = 300\\]",
        "They are worth \\(300 \\cdot 4 = 1200\\) dollars.",
        "So the value is \\(\\boxed{1200}\\).",
    ],
}
KINDS = {  # Whether the arithmetic is false, and whether the answer stays right.
    "carried_slip": (True, False),
    "cancelling_slips": (True, True),
    "misread_given": (False, False),
    "swapped_givens": (False, False),
    "wrong_operand": (False, False),
    "dropped_given": (False, False),
    "swapped_operation": (False, False),
    "miscopied_answer": (False, False),
    "rationalised_answer": (False, True),
}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("kind", FLAWS)
def test_each_flaw_is_what_its_name_says(kind, style):
    original, (refuted_claims, stays_right) = STYLES[style], KINDS[kind]
    built = [FLAWS[kind](PROBLEM, original, Random(seed)) for seed in range(12)]
    assert len({tuple(steps) for steps, _ in built}) > 1
    for steps, label in built:
        result = score_trace(PROBLEM, steps, gold=1200, preset="fast")
        refuted = [
            at for at, step in enumerate(result.steps) if any(c.verdict == "refuted" for c in step.checks)
        ]
        assert steps[:label] == original[:label]
        assert steps[label] not in original
        assert refuted[:1] == ([label] if refuted_claims else [])
        assert result.answer_correct == stays_right
        if kind == "carried_slip":
            assert (refuted, result.repaired_answer) == ([label], "1200")
        if kind == "miscopied_answer":
            assert label == len(steps) - 1


@pytest.mark.parametrize("kind", FLAWS)
def test_a_seed_fixes_the_flaw(kind):
    assert FLAWS[kind](PROBLEM, STYLES["plain"], Random(3)) == FLAWS[kind](
        PROBLEM, STYLES["plain"], Random(3)
    )


@pytest.mark.parametrize(
    "steps", [[], ["We need a total."], ["1200"], ["12 * 30 = 350.", "The answer is 350."]]
)
def test_a_trace_with_no_sound_working_gives_nothing(steps):
    assert [build(PROBLEM, steps, Random(0)) for build in FLAWS.values()] == [None] * len(FLAWS)


def test_a_number_that_stands_for_two_things_is_left_alone():
    problem = "Ann has 3 bags of 4 apples, and 12 pears. How much fruit has she?"
    steps = ["She has 3 * 4 = 12 apples.", "With the pears that is 12 + 12 = 24.", "The answer is 24."]
    assert {FLAWS["carried_slip"](problem, steps, Random(seed)).label for seed in range(10)} == {1}
