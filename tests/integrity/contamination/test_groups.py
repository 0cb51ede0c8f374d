import pytest

from rafs.errors import InputError
from rafs.integrity.contamination import Problem, Solution, assess, compare_scores, summarise_assessments


def test_three_above_six_is_one_order_in_84():
    test = compare_scores([0.9, 0.8, 0.7], [0.1, 0.2, 0.3, 0.4, 0.5, 0.6])
    assert (test.u, test.r, test.auroc, test.high) == (0, 1, 1, 1)
    assert test.p == pytest.approx(2 / 84)
    assert 0.5 < test.low < 0.7


def test_ties_count_half():
    assert compare_scores([1, 3], [1, 2]).auroc == 2.5 / 4
    tied = compare_scores([1, 1], [1, 1])
    assert (tied.p, tied.r) == (1, 0)


def test_an_empty_group_is_refused():
    with pytest.raises(InputError):
        compare_scores([], [1])


def test_a_summary_compares_labelled_groups_and_latencies(gold, varied):
    old = Problem("a\x1b[2J", (Solution(varied[2], latency=2),) * 3, gold, group="old")
    new = Problem("b", tuple(Solution(text, latency=9) for text in varied), gold, group="new")
    [summary] = summarise_assessments(assess([old, new, new]))
    assert summary.comparisons["new", "old"].sizes == (2, 1) and summary.comparisons["new", "old"].auroc == 0
    assert summary.latency == {"contaminated": 2, "genuine": 9}
    assert "U = 0" in str(summary) and "far from gold" in str(summary) and "\x1b" not in str(summary)
