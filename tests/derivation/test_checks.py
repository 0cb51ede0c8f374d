import re
import tomllib
from pathlib import Path

import pytest

from rafs.derivation import Passage, derive
from rafs.reading import read_trace

CASES = tomllib.loads((Path(__file__).parent / "check_cases.toml").read_text(encoding="utf-8"))


def cases(table):
    return [(kind, case) for kind, rows in CASES[table].items() for case in rows]


def findings(case):
    problem, _, trace = case.rpartition(" || ")
    return derive(Passage.of_problem(problem), read_trace(trace)).findings


def refuted(case):
    return [finding for finding in findings(case) if finding.verdict == "refuted"]


@pytest.mark.parametrize(("kind", "case"), cases("refuted"), ids=str)
def test_a_false_claim_is_refuted_with_the_right_value(kind, case):
    text, expected = case
    assert [(finding.kind, finding.expected or "") for finding in refuted(text)[:1]] == [(kind, expected)]


@pytest.mark.parametrize(("kind", "case"), cases("doubted"))
def test_a_claim_with_a_fair_reading_is_only_doubted(kind, case):
    last = findings(case)[-1]
    assert (last.kind, last.verdict, last.doubted) == (kind, "unchecked", True)


@pytest.mark.parametrize(
    "case",
    [
        "The cost of 4 melons = 4 * $45 = $180.",
        "Monthly payment = Total amount / 3 = $765 / 3 = $255.",
        "So, 4 feet = 4 * 12 inches = 48 inches.",
    ],
)
def test_a_number_in_the_label_of_a_sum_raises_no_doubt(case):
    assert [(one.verdict, one.doubted) for one in findings(case)] == [
        ("unchecked", False),
        ("confirmed", False),
    ]


@pytest.mark.parametrize(("kind", "case"), cases("confirmed"))
def test_a_true_claim_is_confirmed(kind, case):
    last = findings(case)[-1]
    assert (last.kind, last.verdict) == (kind, "confirmed")


@pytest.mark.parametrize(("kind", "case"), cases("sound"))
def test_a_sound_claim_is_never_refuted(kind, case):
    assert [(finding.kind, finding.expected) for finding in refuted(case)] == []


def test_a_confirmed_equation_names_the_one_it_follows_from():
    first, _, last = findings("We have $2x + 6 = 14$. Also $y = 1$. Hence $x = 4$.")
    assert last.basis is first.link


@pytest.mark.parametrize("claim", [r"40 \equiv 3 \pmod{7}", "40 ≡ 3 (mod 7)", r"40 \equiv 3 \pmod 7"])
def test_a_refuted_congruence_is_quoted_with_its_modulus(claim):
    trace = f"We have ${claim}$. That is all."
    (finding,) = refuted(trace)
    assert trace[finding.start : finding.end] == claim


def test_a_wrong_solution_is_blamed_on_the_first_equation_that_has_it():
    trace = "Tidy it up as you like. One finds $2x = 10$, so $x = 5$. The answer is $\\boxed{5}$."
    (finding,) = refuted("Solve $3x + 1 = x + 9$ for $x$. || " + trace)
    assert trace[finding.start : finding.end] == "2x = 10"


def test_a_power_of_an_undefined_variable_is_left_unchecked():
    trace = r"Put $w = \frac{1}{r-2}$. Then $w^n = r + 1$ with $n = 3$. Now $r - 2 = 0$, so $r = 2$."
    assert refuted(trace) == []


@pytest.mark.parametrize(
    "text",
    [
        "(" * 50_000 + "1 + 1 = 3",
        "$" + "9^{" * 5_000 + "9" + "}" * 5_000 + " = 3$",
        "$7^{7^{7^{7}}} + 1 = 4$ and $((40!)!)! = 2$",
        "$x^{99999} + 1 = x$, so $x^{99999^{99999}} = 2$",
        "$\\sum_{k=1}^{999999999} k = 1$",
        "$" + "1" * 5_000 + " + 1 = 2$",
        "$1" + "\\%" * 200 + " + \\sqrt{2} = 1" + "\\%" * 200 + "$",
        "\x00\ud800 = \ue000 is prime",
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_what_is_too_large_to_work_out_gives_findings_and_no_error(text):
    assert all(finding.kind != "arithmetic" or "%" in text for finding in refuted(text))


def test_a_pole_is_no_root():
    assert findings("y = 2/(y^2-1), so y = -0.999")[-1].verdict == "refuted"


def values_in(text):
    return {name: float(value) for name, value in re.findall(r"(\w) = ([\d.]+)", text)}


def test_a_false_inequality_is_refuted_by_a_point_that_meets_the_conditions():
    problem = (
        "Let $x$ and $y$ be positive real numbers such that $x + y = 2$. Find the maximum value of $xy$."
    )
    (finding,) = refuted(problem + r" || By AM-GM, $xy \le \frac{x + y}{4}$.")
    x, y = values_in(finding.expected).values()
    assert finding.kind == "counterexample"
    assert x + y == pytest.approx(2, abs=1e-4) and x * y > (x + y) / 4


def test_a_claimed_extreme_is_refuted_by_a_point_that_beats_it():
    problem = r"Let $x$ be a positive real number. Find the minimum value of $x + \frac{1}{x}$."
    (finding,) = refuted(problem + r" || It is $\boxed{4}$.")
    (x,) = values_in(finding.expected).values()
    assert finding.kind == "extreme"
    assert x > 0 and x + 1 / x < 4


def test_an_equation_is_not_held_to_a_false_one_before_it():
    trace = r"So $A = (t + 1)^2 = t^2 + t + 1$. Expanding again, we get $A = t^2 + 2t + 1$."
    assert [finding.kind for finding in refuted(trace)] == ["identity"]


def test_a_rejected_root_is_withdrawn_past_a_side_calculation():
    trace = (
        r"For $x = 2$: $2 = \sqrt{20 - 2(2)} + 3$. Simplify: $2 = \sqrt{16} + 3$. "
        r"Since $\sqrt{16} = 4$: $2 = 4 + 3$. This is not true. The other root is 9 - 3 = 6. The answer is 6."
    )
    found = refuted(trace)
    assert found and all(finding.withdrawn for finding in found)


def test_a_product_of_monomials_is_not_confirmed_by_its_numbers_alone():
    assert [finding.verdict for finding in findings("(4pq) × (3pr) = 12pqr")] == ["unchecked"]
    assert [finding.verdict for finding in findings("4cm × 3cm = 12cm")] == ["confirmed"]
