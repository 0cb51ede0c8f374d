import numpy as np
import pytest

from benchmarks.metrics import auroc, banded_auroc, f1, percent


def test_f1_counts_only_the_exact_step():
    assert f1(np.array([0, 2, -1, -1]), np.array([0, 1, -1, -1])) == pytest.approx(100 * 2 / 3)


def test_a_measure_of_one_kind_of_trace_is_not_a_number():
    assert np.isnan([auroc([True, True], [1, 2]), f1(np.array([-1]), np.array([-1]))]).all()


def test_bands_take_away_what_length_alone_tells():
    length = np.repeat(np.arange(5), 4)
    flawed = np.tile(np.arange(4), 5) < length
    assert auroc(flawed, length) > 0.8
    assert banded_auroc(flawed, length, length) == 0.5


def test_an_interval_is_near_the_binomial_one():
    share, low, _, high = percent([True, False] * 50).replace("(", "").replace(")", "").split()
    assert [float(share), float(low), float(high)] == pytest.approx([50, 40.2, 59.8], abs=1.5)
