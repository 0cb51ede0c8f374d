import pytest

from rafs import score_trace

MULTIPLES = "What is the sum of the multiples of 9 that are less than 80?"
LOOP = "total = 0\nfor n in range(80):\n    if n % 9 == 0:\n        total = total + n\nprint(total)"


def with_code(code, output, answer):
    trace = f"```python\n{code}\n```\n```output\n{output}\n```\nThe answer is \\boxed{{{answer}}}."
    return score_trace(MULTIPLES, trace, gold="324", preset="fast")


def test_an_answer_that_a_program_works_out_is_faithful():
    assert with_code(LOOP, 324, 324).quadrant == "faithful_success"


def test_a_program_that_cannot_be_followed_is_not_accepted_on_its_output_alone():
    assert with_code(LOOP.replace("== 0", "== 1"), 324, 324).decision == "review"


def test_an_answer_that_differs_from_the_output_is_an_extraction_error():
    assert with_code(LOOP, 324, 342).failure == "extraction_error"


@pytest.mark.parametrize("code", ["print(324)", "x = 18\nprint(x * x)"])
def test_a_program_that_ignores_the_problem_supports_nothing(code):
    result = with_code(code, 324, 324)
    assert result.score == 0 and result.decision != "accept"


@pytest.mark.parametrize(
    ("problem", "working", "ending"),
    [
        (
            "Un panadero llena 14 bandejas con 12 panes cada una y vende 45. ¿Cuántos panes quedan?",
            "En total hay 14 × 12 = {} panes. Después de la venta quedan {} - 45 = {} panes.",
            "La respuesta es {}.",
        ),
        (
            "Ein Bäcker füllt 14 Bleche mit je 12 Brötchen und verkauft 45. Wie viele bleiben übrig?",
            "Insgesamt sind es 14 · 12 = {} Brötchen. Nach dem Verkauf bleiben {} - 45 = {}.",
            "Die Antwort lautet {}.",
        ),
        (
            "面包师装了14盘面包，每盘12个，卖出45个。还剩多少个？",
            "一共有14×12={}个。卖出后还剩{}-45={}个。",
            "答案是{}。",
        ),
    ],
)
def test_in_another_language_the_verdict_rests_on_the_maths_and_says_so(problem, working, ending):
    def score(trace):
        return score_trace(problem, trace, gold="123", preset="fast")

    sound = score(working.format(168, 168, 123) + ending.format(123))
    assert sound.quadrant == "faithful_success"
    assert "rests on the maths" in sound.reasons[-1]
    assert score(working.format(178, 178, 133) + ending.format(133)).basis == "proof"
    assert score("100 + 23 = 123. " + ending.format(123)).failure == "unsupported_answer"
