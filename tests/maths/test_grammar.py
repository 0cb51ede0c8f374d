from fractions import Fraction

import pytest

from rafs.maths import Point, at_point, find_chains, parse, tokenize
from rafs.maths.expand import expanded
from rafs.maths.roots import numerator, roots


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2(3)", 6),
        ("1,250 + 750", 2000),
        (r"1{,}250 - \frac12", Fraction(2499, 2)),
        ("-2^2", -4),
        (r"0.\overline{3}", Fraction(1, 3)),
        (r"\sqrt[3]{-27}", -3),
        (r"\left\lfloor \frac{7}{2} \right\rfloor + |1 - 4|", 6),
        (r"{5 \choose 2} \cdot 3!", 60),
        (r"25\% \times 80", 20),
        ("212_3", 23),
        ("i^{14763}", -1j),
    ],
)
def test_values_are_exact(text, value):
    assert parse(text).value == value


@pytest.mark.parametrize("text", ["1/0", "0^0", "9^{9^9}", "200!", "29_3", r"\binom{10^9}{400}", "(1/2)!"])
def test_what_is_undefined_or_too_large_has_no_value(text):
    assert parse(text).value is None


@pytest.mark.parametrize("text", ["(1 + 2", "1 +", r"\frac{1}", r"\unknown{3}", "(" * 30 + "1" + ")" * 30])
def test_what_is_not_one_whole_expression_is_not_read(text):
    assert parse(text) is None


@pytest.mark.parametrize(
    "text", ["1/2x", "2^3^2", r"\log 8", r"\sin 30", "[3.5]", "5!!", r"\sum_{k=1}^3 k + 1"]
)
def test_two_fair_readings_make_a_tree_ambiguous(text):
    assert parse(text).ambiguous


@pytest.mark.parametrize(
    ("first", "second"), [(r"m\angle ABC", "∠CBA"), (r"\overline{AB}", "AB"), ("2f(x)", "f(x) + f(x)")]
)
def test_two_spellings_have_one_fingerprint(first, second):
    assert at_point(parse(first)) == at_point(parse(second)) is not None


def test_tokens_keep_their_places():
    text = "Pay  $5 for\t\\(x_1 \\le \\text{ two } 3.50\\)\n∠A"
    pieces = [text[token.start : token.end] for token in tokenize(text)]
    assert pieces == [
        "Pay",
        "$",
        "5",
        "for",
        "\\(",
        "x",
        "_",
        "1",
        "\\le",
        "\\text{ two }",
        "3.50",
        "\\)",
        "\n",
        "∠A",
    ]


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("3 boxes * 12 pens = 36 pens", [[36, 36]]),
        ("It is 1 or -1", [[1], [-1]]),
        ("5 apples and -3", [[5], [-3]]),
        ("7 (3+4=7)", [[7], [7, 7]]),
        ("$7(3+4=7)$", [[7], [7, 7]]),
        ("2*3 = <<2*3=6>>6", [[6, 6], [6, 6]]),
        ("\\[ 2 + 2 \\]\n\\[ = 4 \\]", [[4, 4]]),
    ],
)
def test_chains_are_found_in_prose(text, sides):
    assert [[side.value for side in chain.sides] for chain in find_chains(tokenize(text))] == sides


def test_roots_are_found_at_any_low_degree():
    polynomial = numerator(parse("x^3 + 11x"), parse("6x^2 + 6"), "x", Point())
    assert sorted(roots(polynomial)) == pytest.approx([1, 2, 3])
    assert numerator(parse("2^x"), parse("8"), "x", Point()) is None


def test_only_a_small_polynomial_is_expanded():
    assert expanded(parse("(x - 1)(x + 1)/2")) == "x^2/2 - 1/2"
    assert expanded(parse("(a + b + c + d)^{12}")) is None
    assert expanded(parse(r"\sqrt{x}")) is None
