import pytest

from rafs.derivation import Passage, derive
from rafs.reading import read_trace

PENS = "A box holds 6 pens and there are 9 boxes. Then 4 pens are lost. How many are left?"
EQUATION = "Three times a number plus 5 is 20. What is the number?"


def read(problem, trace):
    derivation = derive(Passage.of_problem(problem), read_trace(trace, problem=problem))
    assert any(one.verdict == "refuted" or one.kind == "not asserted" for one in derivation.findings)
    return derivation


@pytest.mark.parametrize(
    ("problem", "trace"),
    [
        (PENS, "6 * 9 = 56. Wait, that is wrong: 6 * 9 = 54. Then 54 - 4 = 50. The answer is 50."),
        (
            PENS,
            "<think>6 + 9 = 16. That leads nowhere. I will count by boxes. They are all full. None is open. "
            "Alternatively, 6 * 9 = 54 and 54 - 4 = 50.</think>The answer is 50.",
        ),
        (
            r"Solve $x = \sqrt{x + 6}$.",
            "$x^2 - x - 6 = 0$, so $x = 3$ or $x = -2$. Try $x = -2$:\n\\[ -2 = \\sqrt{-2 + 6} \\]\n"
            "Add under the root:\n\\[ -2 = \\sqrt{4} \\]\n\\[ -2 = 2 \\]\n"
            "So it is not a valid solution. The answer is 3.",
        ),
        (EQUATION, "We check if 3 * 4 + 5 = 20. It is too small. (20 - 5) / 3 = 5. The answer is 5."),
        (EQUATION, "Taking 4 would mean $3 * 4 + 5 = 20$. Instead (20 - 5) / 3 = 5. The answer is 5."),
        (EQUATION, "With 4, 3 * 4 + 5 = 20, so we reject it. (20 - 5) / 3 = 5. The answer is 5."),
        (EQUATION, "Try 4: 3 * 4 + 5 = 20? No. Try 5: (20 - 5) / 3 = 5. The answer is 5."),
        (
            EQUATION,
            "$3x + 5 = 20$, so $3x = 25$. Wait, that is a mistake. $3x = 15$, so $x = 5$. The answer is 5.",
        ),
    ],
)
def test_a_trial_or_a_mended_slip_does_not_stand(problem, trace):
    assert read(problem, trace).refuted_claims == []


@pytest.mark.parametrize(
    "words",
    [
        ".",
        "?",
        ", which is false.",
        ". Wait, that is a mistake.",
        ". Actually, it is 54.",
        ". This is a contradiction.",
        ". Alternatively, no.",
    ],
)
@pytest.mark.parametrize("wrap", ["{}", "<think>{}</think>The answer is the one above."])
@pytest.mark.parametrize(
    ("problem", "trace"),
    [
        (PENS, "6 * 9 = 56{} Then 56 - 4 = 52. The answer is 52."),
        (PENS, "Consider 56. Now 6 * 9 = 56{} Then 56 - 4 = 52. The answer is 52."),
        (PENS, "6 * 9 = 54. Then 54 - 4 = 9{} The answer is 9."),
        (PENS, "Total = 6 * 9\nTotal = 56{} Then 56 - 4 = 52. The answer is 52."),
        (PENS, "The product of 6 and 9 is 56{} Then 56 - 4 = 52. The answer is 52."),
        (EQUATION, "$3x + 5 = 20$, so $3x = 24${} So $x = 8$. The answer is 8."),
        (EQUATION, "$3x + 5 = 20$, so $3x = 24${} $3x = 15$ too. So $x = 8$. The answer is 8."),
        (EQUATION, "$3x + 5 = 20$, so $x = 8${} The answer is 8."),
    ],
)
def test_words_alone_withdraw_nothing_that_the_answer_rests_on(problem, trace, words, wrap):
    text = trace.format(words)
    if wrap != "{}":
        text = wrap.format(text).replace("the one above.", text.rpartition("answer is ")[2])
    assert read(problem, text).refuted_claims


@pytest.mark.parametrize(
    ("problem", "trace"),
    [
        (PENS, "6 * 9 = 56? So 9 * 6 = 56? Then 56 - 4 = 52. The answer is 52."),
        (PENS, "Suppose 6 * 9 = 56. Then 56 - 4 = 52. The answer is 52."),
        (PENS, "6 * 9 = 56. So 9 * 6 = 56. So 54 = 56. That is false. Then 56 - 4 = 52. The answer is 52."),
        (EQUATION, "$3x + 5 = 20$, so $3x = 24$, which we reject. So $x = 8$. The answer is 8."),
    ],
)
def test_a_slip_that_is_dressed_as_a_trial_stands_if_the_answer_rests_on_it(problem, trace):
    assert read(problem, trace).refuted_claims


def test_a_retraction_that_mends_nothing_leaves_an_idle_slip_standing():
    trace = "6 + 9 = 16. Oops. Anyway 6 * 9 = 54 and 54 - 4 = 50. The answer is 50."
    assert [slip.expected for slip in read(PENS, trace).refuted_claims] == ["15"]


@pytest.mark.parametrize("pause", ["Wait.", "Hmm, okay.", "But wait, let me double-check that.", "Actually,"])
@pytest.mark.parametrize(
    "trace",
    [
        "We have 3x + 5 = 20. {} So x = 6. The answer is 6.",
        "3x + 5 = 20\n{}\n3x = 18\nx = 6\nThe answer is 6.",
        "<think>3x + 5 = 20\n3x = 15\n{}\nx = 6\n</think>The answer is 6.",
        "We have 2x + 4 < 20. {} Subtracting 4 gives 2x < 24. So x < 12.",
        "Total = 14 + 9 + 20\n{}\nTotal = 53\nThe answer is 53.",
    ],
)
def test_a_pause_before_a_slip_does_not_hide_it(trace, pause):
    assert read(EQUATION, trace.format(pause)).refuted_claims


def test_the_equation_of_the_problem_cannot_be_taken_back():
    assert read("Solve 3x + 5 = 20.", "3x + 5 = 20. Wait, no. So x = 6. The answer is 6.").refuted_claims
