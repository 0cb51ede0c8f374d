"""Equality of final answers. The cases are in `answer_cases.toml`."""

import pickle
import tomllib
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rafs.maths.answers import canonical, equivalent

TABLES = tomllib.loads(Path(__file__).with_name("answer_cases.toml").read_text(encoding="utf-8"))
SPELLINGS = [text for table in TABLES.values() for group in table["same"] for text in group]


@pytest.mark.parametrize("name", TABLES)
def test_answers_cluster_as_the_table_says(name):
    clusters = {}
    for group in TABLES[name]["same"]:
        for text in group:
            clusters.setdefault(canonical(text, TABLES[name].get("problem", "")), []).append(text)
    assert list(clusters.values()) == TABLES[name]["same"]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("12", 12),
        ("\\$1,200.50", Fraction(2401, 2)),
        ("x = -\\frac{2}{3}", Fraction(-2, 3)),
        ("\\sqrt{2}", pytest.approx(2**0.5)),
        ("2i", None),
        ("2x", None),
        ("1, 2", None),
        ("7^{7^{7^7}}", None),
    ],
)
def test_number(text, number):
    assert canonical(text).number == number


def test_a_tower_prints_as_it_was_written():
    tower = "8^{8^{8^{8}}} - 5"
    answer = canonical(tower)
    assert (str(answer), repr(answer)) == (tower, f"Answer(text={tower!r})")
    assert pickle.loads(pickle.dumps(answer)) == answer


def test_worker_threads_agree_with_the_main_thread():
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(canonical, SPELLINGS)) == list(map(canonical, SPELLINGS))


@pytest.mark.parametrize("count", [30, 300, 50_000])
@pytest.mark.parametrize(
    ("left", "right"),
    [("(", ")"), ("\\{", "\\}"), ("{±1,", "}"), ("2^{", "}"), ("x=", ""), ("x+", ""), ("9", ""), ("-", "!")],
)
def test_deep_or_long_answers_equal_only_themselves(left, right, count):
    first, second = (left * count + middle + right * count for middle in ("3", "4"))
    assert equivalent(first, first)
    assert not equivalent(first, second)


PIECES = [
    *"()[]{},:=<±^_%!|&/ -.\x00\ud800²٣",
    "\\{",
    "\\}",
    "\\frac",
    "\\cup",
    "\\text{",
    " or ",
    "\\\\",
    "≈",
]


@settings(max_examples=800, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.sampled_from(SPELLINGS), max_size=7).map("".join))
def test_any_text_has_a_form_that_equals_itself(text):
    assert len({canonical(text), canonical(text)}) == 1


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.fractions(max_denominator=10**9), st.fractions(max_denominator=10**9), st.integers(1, 99))
def test_fractions_are_equal_exactly_when_their_values_are(a, b, factor):
    def written(value):
        return f"\\frac{{{value.numerator * factor}}}{{{value.denominator * factor}}}"

    assert equivalent(str(a), written(a))
    assert equivalent(str(a), written(b)) == (a == b)
