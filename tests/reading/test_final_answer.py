"""Which answer a trace ends on, and whether it ends at all."""

import numpy as np
import pytest

from rafs.errors import InputError
from rafs.reading import gold_answer, read_trace

MARKED = [
    (r"So $\boxed{\frac{4}{11}}$.", r"\frac{4}{11}"),
    (r"\boxed{\left\{ 1, \frac{2}{\sqrt{3}} \right.}", r"\left\{ 1, \frac{2}{\sqrt{3}} \right."),
    (r"It is $\boxed 7$.", "7"),
    (r"\fbox{ 31 }", "31"),
    (r"The total is \boxed{5^{5^{5^{5}}} - 1}", "5^{5^{5^{5}}} - 1"),
    (r"I get \boxed{40}. Hmm, I forgot one. \boxed{41}", "41"),
    (r"I get \boxed{40}, no wait, \boxed{41}", "41"),
    (r"I get \boxed{40}. That is wrong. The answer is 41.", "41"),
    (r"I get \boxed{40}. This answer is 2 more than a guess.", "40"),
    (r"I get \boxed{40}. I was told to use \boxed{}.", "40"),
    (r"\boxed{40} \boxed{40}", "40"),
    ("3 * 6 = <<3*6=18>>18 eggs\n#### 18", "18"),
    ("3 * 6 = 18 eggs\nA: 18", "18"),
    ("3 * 6 = 18 eggs\n\n# Answer\n\n1,800", "1,800"),
    ("#### Step 1\nAdd 4 and 5 to get 9.\n#### Check\nSo it is 9.", "9"),
    ("**Final Answer:** \\(x + 2\\)", "x + 2"),
    ("**Answer**: -3/4", "-3/4"),
    ("Final Answer: The final answer is $(2, 5)$. I hope it is correct.", "(2, 5)"),
    ("The answer to the question is 14 goats in 2 fields.", "14"),
    ("Answer: Ines has $35 left after 3 days.", "$35"),
    ("The answer is:\n\\[ 2\\sqrt{5}. \\]", "2\\sqrt{5}"),
    ("The answer is 2 hours 15 minutes.", "2 hours 15 minutes"),
    ("The answer is 3 h 45 min.", "3 h 45 min"),
    ("The answer is 1 h 20 min 30 s.", "1 h 20 min 30 s"),
    ("The answer is 2 hours, 15 minutes.", "2 hours, 15 minutes"),
    ("The answer is 5 ft 6 in.", "5 ft 6 in"),
    ("So after the first 10 min, 25 minutes remain.", "25"),
    ("So the total is [1,250] dollars.", "1,250"),
    ("So the range is (−∞, 2] or [3, Infinity).", "(−∞, 2] or [3, Infinity)"),
    ("The answer is [4, infinity).", "[4, infinity)"),
    ("So the range is (-2, 7] here.", "(-2, 7]"),
    ("The answer is (C).", "(C)"),
    ("Answer: 2xy + AB", "2xy + AB"),
    ("\\[ \\text{Answer:} \\frac{1}{6} \\]", "\\frac{1}{6}"),
    ("It has 3 sides, so the right one is option B.", "option B"),
    ("The answer is 4 or 6 apples.", "4 or 6"),
    ("So \\boxed{9}.\n```python\na = 4\nb = 5\nc = a + b\nprint(c)\n```\n", "9"),
    ("Answer: Priya", "Priya"),
    ("Answer: No, 91 is not a prime.", "No"),
    ("<think>\\boxed{1}</think><answer> 2x + 1 </answer>", "2x + 1"),
    ("<think>Maybe \\boxed{8}. No.</think>It is 6.", "6"),
    ("The dot product is 24 - 24 = 0, so the angle is 90 degrees.", "90"),
    ("That is 130 / 40 = 3.25, so 4 buses are needed.", "4"),
    ("<think>3 > 2</think>Priya", "Priya"),
    ("<think>So \\boxed{8}.</think>That was fun.", "8"),
]

CLOSING = [
    ("So after 6 weeks Noor has 48 stamps in 3 albums.", "48"),
    ("He had $90, so after lunch he has $90 - $12 = $78 left for 2 days.", "$78"),
    ("She has 3 * 4 = 12 pens, so she needs 20 - 12 = 8 more.", "8"),
    ("It takes 9 days because 63 / 7 = 9 and 7 * 2 = 14.", "9"),
    ("There are **21** ways to pick 2 of the 7.", "21"),
    ("Thus the value of $n$ for $k = 2$ is $\\frac{1}{6}$.", "\\frac{1}{6}"),
    ("The area is \\(6 \\times 7 = 42\\).", "42"),
    ("So the equation of the line is $y = 2x + 1$.", "y = 2x + 1"),
    ("5 + 11 = 16. So 16 pupils sit at the 4 tables.", "16"),
    ("The 3rd runner finishes at 4:45 pm.", "4:45 pm"),
    ("So it is 37.5% of the cake. I hope that helps!", "37.5%"),
    ("So there are seven.", "seven"),
    ("That makes forty-two in all.", "forty-two"),
    ("So x = 2 or x = -3.", "x = 2 or x = -3"),
    ("Thus $x = 2$ or $x = 7$.", "$x = 2$ or $x = 7$"),
    ("17", "17"),
]


@pytest.mark.parametrize(("trace", "answer"), MARKED + CLOSING)
def test_the_answer_and_its_place(trace, answer):
    read = read_trace(trace)
    assert (read.answer, read.cut_off) == (answer, False)
    assert read.text[slice(*read.answer_span)] == answer


def test_the_problem_tells_the_givens_from_the_answer():
    trace = "So 15 cakes feed 60 guests."
    assert read_trace(trace, problem="How many cakes do 60 guests need?").answer == "15"
    assert read_trace(trace, problem="How many guests do 15 cakes feed?").answer == "60"


@pytest.mark.parametrize(
    "trace",
    [
        r"It is \boxed{4} or \boxed{6}.",
        r"$x = \boxed{4}$ and $x = \boxed{6}$",
        "\\[\\boxed{4}\\]\n\n\\[\\boxed{6}\\]",
        r"\boxed{4}, \boxed{6}, \boxed{4}",
    ],
)
def test_boxes_side_by_side_are_one_answer(trace):
    assert read_trace(trace).answer == "4, 6"


def test_no_length_of_list_leaves_a_single_box():
    for count in range(2, 50):
        assert "," in read_trace(" ".join(f"\\boxed{{{n}}}" for n in range(count))).answer


@pytest.mark.parametrize(
    "trace",
    [
        "",
        " \n",
        "We want the sum.",
        "It is 4. What is half of 10?",
        "It is 4. Next, we take 3.",
        "\\boxed{}",
        "It is $\\boxed{}$.",
        "<answer>\\]",
    ],
)
def test_a_finished_trace_with_no_answer(trace):
    read = read_trace(trace)
    assert (read.answer, read.cut_off) == (None, False)


@pytest.mark.parametrize(
    "trace",
    [
        r"\boxed{\sqrt{7",
        r"First \boxed{3}. Or rather \boxed{\frac{1}{",
        r"<think>It may be \boxed{30}.",
        r"<think>No.</think> \boxed{30} <think>Or is it 31?",
        r"It may be \boxed{30}, but I should test it with",
        r"It may be \boxed{30}. Let me redo the second sum",
        "4 * 5 = 20. Then 20 +",
        "4 * 5 = 20. Then \\[ 20 + 3",
        "4 * 5 = 20. She gives 3 of the remaining",
        "4 * 5 = 20. The answer is",
        {"role": "assistant", "reasoning_content": "It may be 30.", "content": None},
    ],
)
def test_a_cut_off_trace_has_no_answer(trace):
    read = read_trace(trace)
    assert (read.answer, read.answer_span, read.cut_off) == (None, None, True)


@pytest.mark.parametrize(
    "trace",
    [
        "4 * 5 = 20. So she has 20 beads",
        "4 * 5 = 20 beads\nShe has 20 beads",
        "She has 4 bags. 4 * 5 = 20 beads",
        "So \\boxed{20}. Let me know if that helps",
        "<think>So \\boxed{20}<|im_end|>",
    ],
)
def test_a_missing_full_stop_is_not_a_cut(trace):
    assert read_trace(trace).answer == "20"


@pytest.mark.parametrize("reason", ["length", "max_tokens", "MAX_TOKENS", "content_filter"])
def test_the_finish_reason_outranks_the_text(reason):
    assert read_trace("So \\boxed{20}.", finish_reason=reason, reported_answer="20").answer is None
    assert read_trace("<think>So \\boxed{20}.", finish_reason="stop").answer == "20"


def test_a_reported_answer_takes_the_place_of_the_written_one():
    same, other = (read_trace("2 + 6 = 8", reported_answer=answer) for answer in ("\\boxed{8}", "9"))
    assert (same.answer, same.answer_span) == ("8", (8, 9))
    assert (other.answer, other.answer_span) == ("9", None)
    assert read_trace("<think>2 + 6 = 8", reported_answer="8").answer == "8"
    assert read_trace("2 + 6 = 8", reported_answer=" ").answer == "8"


@pytest.mark.parametrize(
    ("gold", "answer"),
    [
        (12, "12"),
        (0.1, "0.1"),
        (1e21, "1" + "0" * 21),
        (np.int64(7), "7"),
        ("2 + 3 = 5\n5 * 4 = 20", "20"),
        ("AB \\cdot CD \\geq 2 BC \\cdot DA", "AB \\cdot CD \\geq 2 BC \\cdot DA"),
        (" x = 2y + 1 ", "x = 2y + 1"),
        ("1, 2 and 5", "1, 2 and 5"),
        ("3 \\text{ apples for each of the boys}", "3 \\text{ apples for each of the boys}"),
        ("\\begin{pmatrix} 1 \\\\\n 2 \\end{pmatrix}", "\\begin{pmatrix} 1 \\\\\n 2 \\end{pmatrix}"),
        ("Two bags hold 2 * 9 = <<2*9=18>>18.\n#### 18", "18"),
        ("Halving gives $\\boxed{\\tfrac12}$, as we hoped.", "\\tfrac12"),
        ("Each has 9. So both hold 18 nuts.", "18"),
    ],
)
def test_gold_answer(gold, answer):
    assert gold_answer(gold) == answer


@pytest.mark.parametrize("gold", [None, True, [["4"]], {"4": 1}, float("nan")])
def test_bad_gold_is_refused(gold):
    with pytest.raises(InputError, match="gold answer must be"):
        gold_answer(gold)
