import pytest

from rafs import score_trace


@pytest.mark.parametrize(
    ("trace", "reason"),
    [
        (r"\[ 12 \times 11 \] \[ = 122 \]", r"12 \times 11 = 122, which is false: the right value is 132."),
        ("We have 2c + 5 = 45, so 2c = 50.", "2c = 50, which is false: in fact, c = 20."),
        (
            r"Note that \(6\) and \(9\) are relatively prime.",
            '"Note that 6 and 9 are relatively prime", which is false: in fact, gcd(6, 9) = 3.',
        ),
        (
            "From 7 am to 3 pm is 4 hours.",
            '"From 7 am to 3 pm is 4 hours", which is false: the right value is 8 hours.',
        ),
    ],
)
def test_a_refutation_reads_as_a_sentence(trace, reason):
    assert score_trace("Work it out.", [trace], preset="fast").reasons[0] == f"Step 0 claims {reason}"


def test_a_correction_that_only_repeats_the_left_side_is_left_out():
    trace = "$b^5 + b^2 - 1 + b^3 + 1 = b^5 + b^3 + b^2 = 100110_b$"
    result = score_trace("Add $1001_b$ to $b^5 + b^2 - 1$, in base $b$.", [trace], preset="fast")
    assert result.reasons[0] == "Step 0 claims b^5 + b^3 + b^2 = 100110_b, which is false."


def test_no_view_calls_a_statement_the_right_value():
    result = score_trace("Work it out.", "Note that 91 is prime.", preset="fast")
    assert "in fact: 91 = 7 * 13" in str(result)
    assert "<small>in fact</small>" in result._repr_html_()
