"""Slips that are found by their terms or on every reading, and the remarks that must not hide them."""

import pytest

from rafs import score_trace
from tests.derivation.test_checks import findings, refuted

SLIPS = [
    ("follows", "We have 3x + 5 = 20. {}So x = 6."),
    ("follows", "We have $3x + 5 = 20$.\n{}\n$3x = 25$."),
    ("follows", "We have 4(x + 2) = 28. {}Expanding gives 4x + 2 = 28."),
    ("bound", "We have 2x + 4 < 20. {}Subtracting 4 gives 2x < 24."),
    ("restated", "Total = 14 + 9 + 20.\n{}\nTotal = 53."),
    ("restated", "Total = 14 + 9 + 20.\n{}\nTotal = 33 + 20."),
    ("restated", "We have $(x + 2)^2 - 3$. {}This simplifies to $x^2 + 4x + 3$."),
]
REMARKS = [
    "",
    "Let me think. ",
    "This is the key step. ",
    "Okay. We must be careful here. Let's keep going! ",
]


@pytest.mark.parametrize("remark", REMARKS)
@pytest.mark.parametrize(("kind", "trace"), SLIPS)
def test_a_remark_does_not_hide_a_slip(kind, trace, remark):
    assert [finding.kind for finding in refuted(trace.format(remark))] == [kind]


@pytest.mark.parametrize(("angle", "right"), [("50°", "60"), (r"50^\circ", "60"), ("2.5", "1.0472")])
def test_a_wrong_angle_is_corrected_in_its_own_unit(angle, right):
    assert [finding.expected for finding in refuted(rf"So $\arccos(1/2) = {angle}$.")] == [right]


@pytest.mark.parametrize(
    ("formula", "right"),
    [
        ("2 * arctan(1)", "90"),
        ("arccos(0) / 3", "30"),
        ("arctan(1) * 180 / π", "45"),
        ("57.3 * arctan(1)", "45.0033"),
    ],
)
def test_a_multiple_of_an_angle_is_turned_into_degrees_once(formula, right):
    assert [finding.expected for finding in refuted(f"So {formula} = 80°.")] == [right]


@pytest.mark.parametrize("claim", [r"\arccos(1/2) = 50^\circ", r"50^\circ = \arccos(1/2)"])
def test_an_angle_in_degrees_is_repaired_in_degrees(claim):
    trace = f"So ${claim}$. Then 180 - 50 = 130. The answer is 130."
    result = score_trace("An angle has cosine 1/2. Find its supplement.", trace, preset="fast")
    assert result.repaired_answer == "120"


def test_any_aside_is_passed_over_before_a_named_operation():
    trace = "We have 2x + 4 = 20. Algebra rewards patience. Subtracting 4 from both sides gives 2x = 24."
    assert [finding.kind for finding in refuted(trace)] == ["follows"]


@pytest.mark.parametrize(
    ("kind", "trace"),
    [
        ("identity", r"Then $(a + b\sqrt{5})^2 = a^2 + 5ab\sqrt{5} + 5b^2$."),
        ("identity", "Note that $(p + q)^2 = p^2 + 2pq + q^2 + p^2q$."),
        (
            "identity",
            "Take $x^3 - 3x^2 + 4 = 0$. So $x = 2$ is a root. Then $x^3 - 3x^2 + 4 = (x - 2)(x^2 + 2)$.",
        ),
        ("follows", "So $6a = (3m)(m + 1)$\n$6a = 3m^2 + 3m$\n$a = m^2 + m$"),
        ("follows", "So $p^2 - 6q = p^2 - 2pq + q^2$. Rearranging gives $q^2 - 2pq = 0$."),
        ("follows", r"So $T = 6.5 \times 1240$. Finally, we calculate: $T = 8062$."),
        ("follows", r"Simplifying: \( 2(x + 3) = 14 \) \( (x + 3) = 8 \) \( (x + 3) - 3 = 5 \)"),
        ("arithmetic", r"The area is $\pi \cdot 17^2 \approx 909.38$."),
        ("arithmetic", r"So $\log 8 = 5$."),
        ("arithmetic", r"So $\arctan(1) + \pi = \frac{4\pi}{3}$."),
        ("arithmetic", r"So $2[\sqrt{9} + \frac{1}{2}] = 9$."),
        ("arithmetic", "It is too large (since 40 + 17 = 67), so we stop."),
        ("arithmetic", "Both are composite, since 53 = 7 * 8 and 54 = 6 * 9."),
    ],
)
def test_a_slip_is_refuted(kind, trace):
    assert [finding.kind for finding in refuted(trace)][:1] == [kind]


@pytest.mark.parametrize(
    "trace",
    [
        "We have 3x + 5 = 20. Now consider the second box. So x = 6.",
        "We have 3x + 5 = 20. That was the wrong equation. So 3x = 25.",
        "We have 3x + 5 = 20. The perimeter comes next. So 4x = 28.",
        "The equation $|x + y| = 2k + 1$ represents two lines:\n$x + y = 2k + 1$\n$x + y = -(2k + 1)$",
        "We have c = 2h + 5. A hen outweighs a cat. This can be written as: h = c + 1.",
        "We need: $2^3 + 1 = 12$. So try another base.",
        "We have $x + y = 5$. For the second box, this means that $x - y = 5$.",
        r"At first (at t = 0) it is $A$. So $0.2 A = A (0.5)^t$. Dividing both sides gives $0.2 = (0.5)^t$.",
        "The least common multiple of 6 and 15 is:\n$6 = 2 \\times 3$\n$15 = 3 \\times 5$\nSo it is 30.",
        "P = x^2 + 5x\n+ x^2 + 1\n- 2x^2 + x + 3\n= 6x + 4\n= 2(3x + 2)",
        "$x = \\frac{-4 \\pm \\sqrt{9810}}{2}$\n$x = \\frac{-4 \\pm 99}{2}$",
        "The system is\n$x + y + z = 6$\n$x + y - z = 6$",
        r"So $\lfloor n + r \rfloor + n + r = 9$. Simplifying, I get $2n + r = 9$.",
        r"So $g'(x) = \frac{d}{dx} (3 - \frac{2}{x^2}) = \frac{d}{dx} (-\frac{2}{x^2})$.",
        r"Since $\frac{1}{5000} = 2^{-12.3}$, we need 13 halvings.",
        "We list the multiples of 7 up to 30: 7, 14, 21, 28, 35. However, 35 is too large.",
        "Each of the 3 periods adds 5 feet, so 5 feet/2 years * 3 periods = 15 feet.",
        "This does not mean that we can simply write $2^3 + 2^4 = 2^7$.",
        "Let x + 2/x = 3. || Maybe I can substitute x - 1 for x. If I do that, I get x - 1 + 2/(x - 1) = 3.",
        r"The area is $\pi \cdot 17^2 \approx 907.46$.",
        r"So $\frac{9}{\tan(25^\circ)} \approx 19.313$.",
        r"So $\log 8 = 3$, and $\log 2 \cdot 4 = 3$.",
        r"So $\arctan(1) = 225^\circ$, and $\arccos(0.5) = 60$.",
        r"So $2[\sqrt{9} + \frac{1}{2}] = 6$.",
        "So $x = 2$ is a root. Then $x^3 - 3x^2 + 4 = (x - 2)(x^2 - x - 2)$.",
        "Since $ab = 0$, $(a + b)^2 = a^2 + b^2$.",
        "Since ab = 0, $(a + b)^2 = a^2 + b^2$.",
        "The vectors are perpendicular, so $(a + b)^2 = a^2 + b^2$.",
        "For small x, $(1 + x)^2 = 1 + 2x$.",
        "Neglecting second-order terms, $(1 + a)(1 + b) = 1 + a + b$.",
        "We need $(x + 1)(x + 2) = x^2 + 3x + x^3$. Solving gives $x^3 = 2$.",
    ],
)
def test_a_fair_claim_is_not_refuted(trace):
    assert refuted(trace) == []


def test_a_large_constant_does_not_confirm_a_wrong_digit():
    assert findings("We have $2x = 91000$. Dividing by 2 gives $x = 45501$.")[-1].verdict == "refuted"


@pytest.mark.parametrize(
    "working",
    [
        "We multiply 60 by 2/5, which equals 24.",
        "We multiply 60 apples by 2/5 to get 24.",
        r"Multiplying $60$ by $\frac{2}{5}$ gives $24$.",
    ],
)
def test_a_fraction_that_a_verb_takes_is_not_said_to_equal_the_result(working):
    problem = "Tom has 60 apples and eats 2/5 of them. How many does he eat?"
    assert score_trace(problem, f"{working} The answer is 24.", preset="fast").failure is None


@pytest.mark.parametrize(
    ("claim", "right"), [("Multiplying 60 by 2/5 gives 26.", "24"), ("Adding 1/2 to 1/4 gives 2/6.", "0.75")]
)
def test_a_slip_in_words_with_a_fraction_is_refuted(claim, right):
    assert [finding.expected for finding in refuted(claim)] == [right]


@pytest.mark.parametrize(
    "claim",
    [
        "He ate 2/5 of the pears, which is 2/5 * 60 = 24.",
        "She got 1/2 dozen buns, which is 6 buns.",
        "He filled 1/4 of the tank = 80 / 4 = 20 litres.",
        "The first digit of 6 * 7 is 4.",
        r"The conjugate of $2 + \sqrt{3}$ is $2 - \sqrt{3}$.",
        r"So $\frac{7}{20} \times 100 = 35\%$.",
        "So 100 * 1 / 3 = 33.3%.",
    ],
)
def test_a_true_statement_in_a_common_form_is_not_doubted(claim):
    assert not [finding for finding in findings(claim) if finding.doubted or finding.verdict == "refuted"]


@pytest.mark.parametrize("claim", ["So 7/20 * 100 = 45%.", "So 1/4 = 0.25%.", "Then 3/4 is 0.5."])
def test_a_wrong_share_is_not_let_through(claim):
    last = findings(claim)[-1]
    assert last.doubted or last.verdict == "refuted"


def test_a_formula_that_ends_in_words_is_not_compared_with_the_next():
    trace = "Cost of the cake = 1/2 × Cost of the bun\nCost of the cake = 1/2 × $4 = $2"
    assert not [finding for finding in findings(trace) if finding.doubted]
