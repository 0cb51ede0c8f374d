from tests.models.conftest import server  # noqa: F401
