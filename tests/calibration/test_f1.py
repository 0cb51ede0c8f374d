import pytest

from rafs.calibration import processbench_f1


def test_f1_is_the_harmonic_mean_of_each_pair_and_zero_when_either_is():
    found = processbench_f1([0.5, 0.2, 1, 0, 0], [0.5, 0.8, 1, 1, 0])
    assert found.tolist() == pytest.approx([0.5, 0.32, 1, 0, 0])
