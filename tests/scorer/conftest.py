import pytest

from rafs import Config, Scorer


@pytest.fixture(scope="session")
def lenient():
    """A scorer that accepts whatever can be accepted, so that no test depends on the verifier's weights."""
    return Scorer(Config(preset="fast", thresholds={"accept": 0, "step": 0}))


@pytest.fixture(scope="session")
def strict():
    """One that accepts nothing and suspects no step, so that it names the weakest component."""
    return Scorer(Config(preset="fast", thresholds={"accept": 100, "step": 0}))
