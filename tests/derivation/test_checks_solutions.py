"""Answers against the problem's solutions, stray terms in algebra, and numbers of so many digits."""

import pytest

from tests.derivation.test_checks import findings

ANSWERS = [  # The problem, a right answer, a wrong one, and what the refutation says.
    ("Find all real solutions to $x^3 = 9x$.", "-3, 0, 3", "3, -3", "0 is also a solution"),
    ("Find all positive solutions of $x^2 = x + 6$.", "x = 3", "-2, 3", "-2 is not a solution"),
    (r"Find all solutions to $\sqrt{x + 6} = x$.", "3", "3, -2", "-2 is not a solution"),
    ("What is the sum of all solutions of $x^2 + 10 = 7x$?", "7", "5", "7"),
    ("What is the product of the roots of $2x^2 + 3 = 7x$?", r"\frac{3}{2}", "3", "1.5"),
    ("Find the largest integer $n$ such that $n^2 < 50$.", "7", "6", "7"),
    ("Find the least integer $n$ such that $3n + 1 > 10$.", "4", "3", "3 is not a solution"),
    ("How many integers $n$ satisfy $n^2 < 6n$?", "5", "7", "5"),
    (r"How many integers $n$ satisfy $|n - 2| \le 3$?", "7", "6", "at least 7"),
    (r"Solve $x^2 \ge 4$.", r"(-\infty, -2] \cup [2, \infty)", r"[2, \infty)", "-2 is also a solution"),
    (r"Solve $\frac{x - 1}{x - 4} < 0$.", r"x \in (1, 4)", "[1, 4)", "1 is not a solution"),
]
FAIR = [
    r"Solve $x^2 + 1 = 2000x$. || We get $\boxed{1000 + \sqrt{999999}, 1000 - \sqrt{999999}}$.",
    r"What is the sum of the roots of $(x - 1)^2 (x - 3) = 0$? || It is $\boxed{5}$.",
    r"What is the sum of the roots of $(x - 1)^2 (x - 3) = 0$? || It is $\boxed{4}$.",
    r"How many solutions does $x^3 = 8$ have? || It has $\boxed{3}$.",
    r"Find all solutions to $x^2 = 2$. || They are $\boxed{1.41, -1.41}$.",
    r"Find all solutions to $\frac{x^2 - 4}{x - 2} = 2x$. || There is $\boxed{\text{none}}$.",
    r"Find all solutions to $\frac{x (x^2 - 2)}{x^2 - 2} = 1$. || It is $\boxed{1}$.",
    r"Find all solutions to $x^2 = 9$. || They are $\boxed{3}$ and $\boxed{-3}$.",
    r"Find all solutions to $x^2 = 9$. || They are $\boxed{\pm 3}$.",
    r"Find all values of $x$ such that $x^2 = 9$ and $x > 0$. || It is $\boxed{3}$.",
    r"How many integers $n$ satisfy $(n - 500)^2 < 4$? || There are $\boxed{3}$.",
    r"How many even integers $n$ satisfy $n^2 < 10$? || There are $\boxed{3}$.",
    r"Find the least integer $n$ such that $n^2 > 10$ and $n > 0$. || It is $\boxed{4}$.",
    r"Solve $x^2 = 4x$. Give the largest solution as your answer. || It is $\boxed{4}$.",
    r"Find all solutions to $x^2 = 9$. Enter their sum as your answer. || It is $\boxed{0}$.",
    r"Find all solutions to $x^2 = 9$. Give the product in your answer. || It is $\boxed{-9}$.",
    r"Find the smallest value of $x$ such that $x^2 \le 9$. || It is $\boxed{-3}$.",
    r"Let $x$ be an integer such that $2 < x < 4$. Find $x^2$. || It is $\boxed{9}$.",
    r"We get $y = 2(x + 1) + x = 3x + 2 = 2x + 2$, so $x = 0$.",
    r"Here $w^2 = w + 1$. So $w^3 = w^2 + w = 2w + 1$.",
    r"Modulo 2, $(n + 1)^2 = n^2 + 2n + 1 = n^2 + 1$.",
    r"If $m = 2k + 1 = 2k + 2$, then we are done.",
    "So 007 is a three-digit number.",
    "So 1,000 is a four-digit number.",
    "The smallest three-digit multiple of 7 is 105.",
    "The largest two-digit prime is 97.",
    "The smallest two-digit multiple of 6 is 12, and the largest three-digit perfect cube is 729.",
]


def refuted(case):
    return [(one.kind, one.expected) for one in findings(case) if one.verdict == "refuted"]


@pytest.mark.parametrize(("problem", "right", "wrong", "expected"), ANSWERS)
def test_an_answer_is_held_to_the_solutions(problem, right, wrong, expected):
    assert refuted(rf"{problem} || So the answer is $\boxed{{{right}}}$.") == []
    assert refuted(rf"{problem} || So the answer is $\boxed{{{wrong}}}$.") == [("solution", expected)]


@pytest.mark.parametrize(
    "case",
    [
        r"She has $(x - 7 + 30) - 5 = x + 13 - 5 = x + 8$ left.",
        r"A triangle has sides $a$ and $b$. || So $S = (a + b)^2 - ab = a^2 + 3ab + b^2$.",
    ],
)
def test_a_stray_term_is_refuted(case):
    assert [kind for kind, _ in refuted(case)] == ["identity"]


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("So 121 is a two-digit number.", "3"),
        ("The smallest three-digit multiple of 7 is 107.", "105"),
        ("The largest two-digit number divisible by 8 is 88.", "96"),
        ("The largest two-digit prime is 91.", "97"),
    ],
)
def test_a_claim_about_a_length_is_refuted(case, expected):
    assert ("digits", expected) in refuted(case)


@pytest.mark.parametrize("case", FAIR)
def test_a_fair_claim_is_not_refuted(case):
    assert refuted(case) == []


def test_wrong_intervals_are_refuted_where_they_are_first_stated():
    case = "Solve $x^2 < 9$. || Take roots.\n\nThe solution is $(0, 3)$.\n\nSo we get $\\boxed{(0, 3)}$."
    assert [one.sentence.step for one in findings(case) if one.verdict == "refuted"] == [1]


def test_a_final_answer_needs_no_box():
    assert refuted("Compute $41 + 17 - 9$. || The final answer is 47.") == [("asked", "49")]
    assert refuted("Compute $41 + 17 - 9$. || The final answer is 49.") == []
