from types import SimpleNamespace

import joblib
import psutil
import pytest

from rafs.batch.engines.sizing import count_workers
from rafs.batch.plan import Batches
from rafs.config import Config


@pytest.mark.parametrize(
    ("settings", "characters", "free_gigabytes", "workers"),
    [
        ({"preset": "fast"}, 10**9, 64, 32),
        ({"preset": "fast"}, 10**4, 64, 1),
        ({"preset": "fast"}, 2 * 10**6, 64, 4),
        ({}, 2 * 10**6, 64, 1),
        ({}, 10**9, 64, 4),
        ({}, 10**9, 5, 2),
        ({}, 10**9, 1, 1),
        ({"preset": "fast", "models": {"verifiers": ["some/large-model"]}}, 10**9, 64, 1),
    ],
)
def test_workers_on_a_machine_of_32_cores(monkeypatch, settings, characters, free_gigabytes, workers):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 32)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=free_gigabytes << 30))
    assert count_workers(Batches([], 1000, characters), Config(**settings)) == workers
