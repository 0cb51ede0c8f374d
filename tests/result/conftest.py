import pytest

from rafs import score_trace


@pytest.fixture(scope="session")
def silent_failure():
    return score_trace(
        "A bakery fills 8 trays with 7 rolls each and sells 19 rolls. How many rolls are left?",
        ["We count the rolls.", "The trays hold 8 * 7 = 54 rolls.", "So 54 - 19 = 37.", "The answer is 37."],
        gold="37",
        preset="fast",
    )
