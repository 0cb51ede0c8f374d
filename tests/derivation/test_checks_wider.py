"""Units, totals, calculus, named quantities and number facts in words."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.derivation.test_checks import findings

CASES = tomllib.loads((Path(__file__).parent / "wider_cases.toml").read_text(encoding="utf-8"))


def cases(table):
    return [(kind, case) for kind, rows in CASES[table].items() for case in rows]


def refuted(case):
    return [(one.kind, one.expected or "") for one in findings(case) if one.verdict == "refuted"]


@pytest.mark.parametrize(("kind", "case"), cases("refuted"), ids=str)
def test_a_false_claim_is_refuted_with_the_right_value(kind, case):
    text, expected = case
    assert refuted(text)[:1] == [(kind, expected)]


@pytest.mark.parametrize(("kind", "case"), cases("doubted"), ids=str)
def test_a_changed_number_is_doubted(kind, case):
    text, expected = case
    assert (kind, expected) in [(one.kind, one.expected) for one in findings(text) if one.doubted]
    assert refuted(text) == []


@pytest.mark.parametrize(("kind", "case"), cases("confirmed"))
def test_a_true_claim_is_confirmed(kind, case):
    assert (kind, "confirmed") in [(one.kind, one.verdict) for one in findings(case)]
    assert refuted(case) == []


@pytest.mark.parametrize(("kind", "case"), cases("sound"))
def test_a_fair_claim_is_not_refuted(kind, case):
    assert refuted(case) == []


def test_a_claim_in_the_thinking_is_found_once():
    trace = r"<think>So $\int_0^1 2x \, dx = 3$. And 9:30 + 45 minutes = 10:45.</think> It is 3."
    assert [kind for kind, _ in refuted(trace)] == ["calculus", "clock"]


def test_common_units_do_not_load_pint():
    program = (
        "import sys; from rafs.derivation import Passage, derive; from rafs.reading import read_trace;"
        "derive(Passage.of_problem(''), read_trace('2 hours = 120 minutes. 3 feet = 30 inches.'));"
        "sys.exit('pint' in sys.modules or 'mpmath' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize(
    "text",
    [
        "$" + r"\int_0^1 " * 6 + "x" + " dx" * 6 + " = 7$",
        "$" + r"\int " * 2000 + "x" + " dx" * 2000 + " = 7$",
        r"$\int_0^1 \frac{1}{x} dx = 7$",
        r"$\sum_{n=1}^\infty n^{n^n} = 7$",
        "There are 5 primes between 1 and 99999999999.",
        "- a: 1\n" * 3000 + "- Total: 7",
    ],
    ids=range(6),
)
def test_what_is_too_large_or_diverges_is_left_unchecked(text):
    assert refuted(text) == []
