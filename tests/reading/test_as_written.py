"""Answers as models write them, and whether they are graded as right."""

import numpy as np
import pytest

from rafs import score_trace
from rafs.maths.answers import equivalent
from rafs.reading import gold_answer, has_answer, read_trace
from rafs.rewards import Rewarder

PROBLEM = "A crate holds 8 rows of 6 jars, and 5 break. How many jars are left?"
WORK = "The crate holds 8 * 6 = 48 jars. Then 48 - 5 = 43."
ENDINGS = ["So 43 jars are left.", "There are **43** jars left.", "The answer is 43 jars.", "\\boxed{43}"]


def answer(trace, problem=PROBLEM):
    return read_trace(trace, problem=problem).answer


def is_right(trace, gold, problem=PROBLEM):
    return has_answer(read_trace(trace, problem=problem), gold_answer(gold), problem)


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize(
    "aside",
    [
        "Let me know if you have any questions!",
        "Let me know if your answer is different",
        "Hope this helps! 😊",
        "Does that make sense?",
        "Would you like to see what happens if 7 jars break?",
        "Want me to try it with n = 9 rows?",
        "I can also show you:\n- 2 other methods\n- a case with 9 rows",
        "If you need more help, feel free to ask. Good luck! Have a great day!",
        "**Check:** 43 + 5 = 48 ✓",
        "Check: 43 + 5 = 48",
        "Substituting back, 43 + 5 = 48.",
        "Want to try one yourself? What if 7 broke?",
        "Let's verify: 43 + 5 = 48, and 48 / 6 = 8. So the answer is correct.",
        "### Verification\n\n43 + 5 = 48.\n48 / 8 = 6, which matches the problem.",
        "To double-check, 43 + 5 = 48.\n\nLet me know if anything is unclear.",
        "Note: with 9 rows there would be 49.",
    ],
)
def test_what_follows_the_answer_does_not_hide_it(ending, aside):
    assert answer(f"{WORK} {ending}\n\n{aside}") == "43"


def test_a_sign_off_does_not_change_the_reward():
    trace = f"{WORK} So 43 jars are left."
    plain, polite = (Rewarder().reward(PROBLEM, trace + end, "43").value for end in ("", " Any questions?"))
    assert polite == pytest.approx(plain, abs=0.05)
    assert polite > 0.5


@pytest.mark.parametrize(
    "trace",
    [
        "8 * 6 = 48. Check: 48 / 6 = 8. Then 48 - 5 = 43 are left.",
        "8 * 6 = 48. Let's check how many are left: 48 - 5 = 43.",
        "So 44 are left. Check: 44 + 5 = 49. Oops, that is wrong. It is 43.",
        "8 * 6 = 48. Note that 5 break. So there are 43 left.",
    ],
)
def test_a_check_on_the_way_is_not_the_end(trace):
    assert answer(trace) == "43"


@pytest.mark.parametrize(
    "trace",
    [
        "There are 43 jars left. Here is why:\n\n1. It has 8 rows.\n2. Each has 6.\n3. It loses 5.",
        "**43**\n\nThe crate holds 8 * 6 = 48 jars. It is 43 once we take away the 5.",
        "43 jars are left.\n\nThe crate holds 8 * 6 = 48, and some of them break.",
        "43\n\nExplanation: 48 - 5 = 43, as the crate holds 8 * 6 = 48.",
        "Answer: 43 jars are left.\n\nIt has 8 rows. Each has 6. That is 48. We take 5. It held 48.",
        "There are 40 left. Here is why. 8 * 6 = 48. So 48 - 5 = 43 are left.",
    ],
)
def test_the_answer_may_come_first(trace):
    assert answer(trace) == "43"


NEXT = "A bus has 12 rows of 4 seats. How many seats is that?"


@pytest.mark.parametrize("ending", ["\n#### 43", " The answer is 43.", " So \\boxed{43}."])
@pytest.mark.parametrize(
    "run_on",
    [
        f"\n\nQuestion: {NEXT}\nAnswer: 12 * 4 = 46.\n#### 46",
        f"\n\nQ: {NEXT}\nA: 12 * 4 = 46. The answer is 46.\n\nQ: What is 2 + 2?\nA: 4",
        f"\n\n**Problem 2:** {NEXT}\nSolution: \\boxed{{46}}",
        f"\n[Question]{NEXT}\n[Answer] \\boxed{{46}}",
        f"<|endoftext|>{NEXT} It is \\boxed{{46}}.",
        f"<|im_end|>\n<|im_start|>user\n{NEXT}<|im_end|>\n<|im_start|>assistant\n<think>12 * 4 = 46",
        f"\n\n{NEXT} 12 * 4 = 46, so \\boxed{{46}}.",
        "\n\nQuestion: A bus has 12 rows of",
    ],
)
def test_another_problem_after_the_answer_is_in_no_sentence(ending, run_on):
    alone, read = (read_trace(WORK + ending + more, problem=PROBLEM) for more in ("", run_on))
    assert (read.answer, read.cut_off, read.sentences) == ("43", False, alone.sentences)


def test_a_slip_in_another_problem_is_not_judged():
    result = score_trace(PROBLEM, f"{WORK}\n\nQ: {NEXT}\nA: 12 * 4 = 46.", gold=43, preset="fast")
    assert result.answer_correct
    assert not [check for step in result.steps for check in step.checks if check.verdict == "refuted"]


@pytest.mark.parametrize(
    "trace",
    [
        "Q: How many fit in the crate?\nA: 8 * 6 = 48\nQ: What remains once 5 break?\nA: 43",
        f"Question: {NEXT}\n#### 48\n\nQuestion: {PROBLEM}\n#### 43",
        f"<think>The answer is 48.\nQuestion: what if 7 broke? No.</think>{WORK}",
        f"The answer is 48.\n\nWait, is that so? What about the 5? {WORK} The answer is 43.",
    ],
)
def test_a_question_on_the_way_is_not_another_problem(trace):
    assert answer(trace) == "43"


def test_babble_after_the_answer_is_no_cut():
    assert answer(f"{WORK} So \\boxed{{43}} are left.\n\nmarble parseRow(); 河流 ladder,") == "43"


@pytest.mark.parametrize(
    ("after", "final"),
    [
        ("\n\nThe crate has 41 jars left.", "41"),
        ("There are 41 jars left.", "41"),
        (". Wait, I forgot two. 43 - 2 = 41.\n\nSo it is 41.", "41"),
        (".\n\nThe answer is 41 jars.", "41"),
        (".\n\nWe get **41**.", "41"),
        (".\n\n41", "41"),
        (". Wait, two more broke. That leaves 43 - 2 = 41 jars.", "41"),
        (". So 43 of the 48 jars are left.", "43"),
        (". This is 90% of the jars.", "43"),
        (". The other 5 jars broke.", "43"),
        (". If none broke, 48 jars would be left.", "43"),
    ],
)
def test_an_early_box_yields_to_another_answer_at_the_end(after, final):
    assert answer(f"{WORK} So \\boxed{{43}}{after}") == final


@pytest.mark.parametrize(
    ("after", "final"),
    [
        ("She had 24 pens at first.", "19"),
        ("She starts with 4 * 6 = 24 and gives away 5.", "19"),
        ("So 24 pens are left.", "24"),
    ],
)
def test_looking_back_at_the_working_gives_no_new_answer(after, final):
    problem = "Ann has 4 boxes of 6 pens and gives away 5. How many pens are left?"
    trace = f"4 * 6 = 24 pens. 24 - 5 = 19.\n\\boxed{{19}}\n\n{after}"
    assert read_trace(trace, problem=problem).answer == final


def test_a_box_that_never_closes_yields_to_a_later_one():
    assert answer("I will use \\boxed{\\}:\n\\boxed{43}") == "43"


FARM = "A farm has hens and goats, 11 in all, with 30 legs. How many hens and how many goats are there?"
PARTS = "A square has sides of 7.\n(a) Find its area.\n(b) Find its perimeter."


@pytest.mark.parametrize(
    ("problem", "trace", "gold"),
    [
        ("", "The answer is 7 hens and 4 goats.", "7, 4"),
        (FARM, "So there are 7 hens and 4 goats.", [7, 4]),
        (FARM, "So h = 7 and g = 4.", "(7, 4)"),
        (FARM, "There are \\boxed{7} hens and \\boxed{4} goats.", "7, 4"),
        (FARM, "**Answer:**\n- Hens: 7\n- Goats: 4", "7, 4"),
        (FARM, "Hens: \\boxed{7}, goats: \\boxed{4}\n\n\\boxed{7, 4}", "7, 4"),
        (PARTS, "(a) 7 * 7 = 49.\n\n(b) 4 * 7 = 28.", "49, 28"),
        (PARTS, "**(a)** It is \\boxed{49}.\n\n**(b)** It has 4 sides. So 4 * 7 = \\boxed{28}.", "49, 28"),
        (PARTS, "(a) 7 * 7 = 49. (b) 4 * 7 = 28.\n\n\\boxed{49, 28}", "49, 28"),
    ],
)
def test_an_answer_may_have_several_parts(problem, trace, gold):
    assert is_right(trace, gold, problem)
    assert not any(is_right(trace, part, problem) for part in (7, 4, 49, 28))


def test_labelled_parts_have_an_order_and_may_repeat():
    assert not is_right("\\boxed{28, 49}", "49, 28", PARTS)
    assert answer("\\boxed{16}, \\boxed{16}", PARTS) == "16, 16"


CHOICES = "Which are even? Choose all that apply.\nA. 12\nB. 15\nC. 18\nD. 21"


@pytest.mark.parametrize("gold", ["AC", "A, C", ["A", "C"], "['C', 'A']"])
@pytest.mark.parametrize(
    "trace",
    [
        "\\boxed{AC}",
        "\\boxed{\\text{A, C}}",
        "The answers are (A) and (C).",
        "Answer: C and A are even.",
        "故选AC。",
    ],
)
def test_several_choices(trace, gold):
    assert is_right(trace, gold, CHOICES)
    assert not any(is_right(trace, other, CHOICES) for other in ("A", "ACD", "BC"))


@pytest.mark.parametrize(
    "gold", [["43"], (43,), "['43']", '["43"]', "[43]", np.array(["43"]), [43, "43.0"], "４３"]
)
def test_gold_may_come_in_a_list(gold):
    assert score_trace(PROBLEM, WORK, gold=gold, preset="fast").answer_correct


def test_a_list_of_gold_holds_parts_and_not_alternatives():
    assert not is_right(WORK, [43, 48])
    assert gold_answer(str(["\\frac{1}{2}"])) == "\\frac{1}{2}"
    assert score_trace(PROBLEM, WORK, gold=[], preset="fast").answer_correct is None


@pytest.mark.parametrize(
    ("a", "b", "equal"),
    [
        ("9 cm", "9 km", False),
        ("9 \\text{ cm}^2", "9 \\text{ cm}", False),
        ("9 km/h", "9 mph", False),
        ("9 m/s", "9 m/min", False),
        ("\\$9", "9 cents", False),
        ("9^\\circ", "9 radians", False),
        ("9千米", "9米", False),
        ("9 cm", "9", True),
        ("9 cm", "9 centimeters", True),
        ("9 cm^2", "9 square centimeters", True),
        ("9 mph", "9 miles per hour", True),
        ("9 miles", "9 miles per day", True),
        ("\\$9", "9 dollars", True),
        ("9 eggs", "9 boxes", True),
        ("9 horas", "9 h", True),
    ],
)
def test_units_that_differ_are_not_equal(a, b, equal):
    assert equivalent(a, b) == equivalent(b, a) == equal


@pytest.mark.parametrize("answer", ["27 m²", "27m^2", "27 m^{3}"])
@pytest.mark.parametrize(
    ("problem", "is_unit"),
    [
        ("A room is 3 m by 9 m.", True),
        ("Its sides are 3 and 9 metres.", True),
        (r"A side is $3 \text{ m}$.", True),
        ("Simplify $3 m \\cdot 9 m$.", False),
        ("Expand 9m(3m).", False),
        ("A room is 3m by 9m.", True),
        ("A rectangle is $3m$ meters by $9m$ meters.", False),
        ("A square has side m meters.", False),
    ],
)
def test_a_power_of_m_is_a_unit_where_the_problem_measures_in_meters(answer, problem, is_unit):
    assert equivalent(answer, "27", problem) == is_unit
    assert not equivalent(answer, "27 m", problem)


@pytest.mark.parametrize("ending", ["So it is 9 meters long.", "It is \\boxed{9} m.", "It is **9** metres."])
def test_the_unit_after_an_answer_counts(ending):
    right, wrong = (
        score_trace("Add 4 m to 5 m.", f"4 + 5 = 9. {ending}", gold=gold, preset="fast")
        for gold in ("9 m", "9 km")
    )
    assert (right.answer_correct, wrong.quadrant) == (True, "overt_failure")


PROBLEMS = {
    "es": "Una mesa cuesta 850 euros y una silla 400 euros. ¿Cuánto cuestan las dos?",
    "pt": "Uma mesa custa 850 reais e uma cadeira 400 reais. Quanto custam as duas?",
    "fr": "Une table coûte 850 euros et une chaise 400 euros. Combien coûtent les deux ?",
    "de": "Ein Tisch kostet 850 Euro und ein Stuhl 400 Euro. Wie viel kosten beide?",
    "zh": "一张桌子850元，一把椅子400元。一共多少元？",
}


@pytest.mark.parametrize(
    ("language", "trace", "gold"),
    [
        ("es", "La respuesta es 1.250.", 1250),
        ("es", "Sumamos los precios. Por lo tanto, las 2 cosas cuestan 1.250 euros", 1250),
        ("es", "**Respuesta final:** 12,5 euros\n\n¡Espero que te sirva! ¿Tienes otra duda?", 12.5),
        ("es", "El total es 1.250 euros.\n\nComprobación: 1.250 - 400 = 850", "1.250"),
        ("es", "El resultado es $\\boxed{12{,}5}$.", "25/2"),
        ("es", "El resultado es 1.125.", "9/8"),
        ("es", "El punto es \\boxed{(1,2)}.", "(1, 2)"),
        ("pt", "A resposta é R$ 1.250,50.", 1250.5),
        ("pt", "Somamos os preços. As duas custam 1.250 reais", 1250),
        ("pt", "Resposta: 12,5", "12,5"),
        ("fr", "La réponse est 1\u202f250,5 €.", 1250.5),
        ("fr", "On additionne les prix. Les deux coûtent donc 1 250 euros !", 1250),
        ("fr", "**Réponse :** 0,75\n\nN'hésitez pas si vous avez une question", 0.75),
        ("de", "Die Antwort lautet 1.250 Euro.", 1250),
        ("de", "Wir addieren die Preise. Zusammen fallen 1.250,50 € an", 1250.5),
        ("de", "Antwort: 1,5 Millionen", 1_500_000),
        ("zh", "850＋400＝１２５０（元）\n答：一共１２５０元。", 1250),
        ("zh", "把两个价格相加。所以一共是1250元", 1250),
        ("zh", "2件家具一共1250元！希望对你有帮助！还有问题吗？", 1250),
        ("zh", "答案是 $\\boxed{1250元}$", 1250),
        ("zh", "【答案】1.5万", 15000),
        ("zh", "价格相加。\n故选：B。", "B"),
    ],
)
def test_other_languages(language, trace, gold):
    assert not read_trace(trace, problem=PROBLEMS[language]).cut_off
    assert is_right(trace, gold, PROBLEMS[language])
    assert not any(is_right(trace, other, PROBLEMS[language]) for other in (1.25, 250, 5))


@pytest.mark.parametrize(
    "trace",
    [
        "Сложим цены. Всего получается 1250 рублей",
        "कीमतें जोड़ें। कुल 1250 रुपये हैं।",
        "値段を足します。合計は1250円です",
    ],
)
def test_no_script_makes_a_trace_cut_off(trace):
    assert answer(trace, "") == "1250"


@pytest.mark.parametrize(
    "trace",
    ["Sumamos los precios. El total es de", "Wir addieren die Preise. Das ist 850 +", "把价格相加。总价是"],
)
def test_a_cut_shows_in_other_languages_too(trace):
    assert read_trace(trace).cut_off
