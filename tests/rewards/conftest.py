import os
from pathlib import Path

import pytest


@pytest.fixture
def trainers():
    """A folder with the real verl, OpenRLHF and verifiers, whose pins clash with those of our other tests.

    pip install --target FOLDER verifiers==0.4.0
    pip install --target FOLDER --no-deps verl==0.9.1 openrlhf==0.11.2
    """
    if not (folder := os.environ.get("RAFS_TEST_TRAINERS")):
        pytest.skip("RAFS_TEST_TRAINERS names no folder with verl, OpenRLHF and verifiers")
    return Path(folder).resolve()
