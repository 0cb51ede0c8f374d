"""Reasons name what was seen. The thresholds are at their highest, so that every note is quoted."""

import pytest

from rafs import Config, Scorer
from rafs.scorer import Request

TULIPS = "A florist has 6 buckets of 15 tulips. She sells 23 tulips. How many tulips are left?"
STOCK = "She has 6 * 15 = 90 tulips."
SOUND = [STOCK, "Then 90 - 23 = 67 tulips are left.", "The answer is 67."]
PENS = "Tom has $12. A box holds 5 pens. How many pens are in 4 boxes?"


@pytest.fixture(scope="module")
def scorer():
    return Scorer(Config(preset="fast", thresholds={"support": 1, "step": 1}))


def examine(scorer, problem, steps):
    [(result, outputs)] = scorer.examine([[Request(problem, steps)]])
    return result, outputs


def test_nothing_is_seen_in_sound_work(scorer):
    _, outputs = examine(scorer, TULIPS, SOUND)
    assert (outputs.notes, outputs.support_notes) == ({}, [])


@pytest.mark.parametrize(
    ("problem", "step", "note"),
    [
        (TULIPS, "So 6 * 15 - 47 = 43 tulips are left.", "No working or given was found for 47."),
        (
            "Ann has 12 apples. Ben has 7 apples. Ben triples his apples. How many apples has Ben now?",
            "Ben now has 12 * 3 = 36 apples.",
            "This step uses 12 and speaks of 'ben', which the problem mentions with 7.",
        ),
        (
            PENS,
            "There are 4 * 12 pens = 48 pens.",
            "In the problem $12 counts 'dollar', but here it counts 'pen'.",
        ),
        (
            TULIPS,
            "So 23 / 6 = 3.83 tulips are left.",
            "23 / 6 does not look like a calculation that the question calls for.",
        ),
    ],
    ids=["a number from nowhere", "another's number", "a price as a count", "a senseless operation"],
)
def test_the_suspect_steps_note_is_a_reason(scorer, problem, step, note):
    result, outputs = examine(scorer, problem, [step])
    assert outputs.notes == {0: note}
    assert (result.basis, result.suspect_step) == ("estimate", 0) and note in result.reasons


@pytest.mark.parametrize(
    ("steps", "note"),
    [
        (["4 + 4 = 8.", "The answer is 8."], "The answer was not traced back to any number of the problem."),
        ([STOCK, "The answer is 90."], "The answer does not use the problem's 23."),
        ([STOCK, "Then 90 - 47 = 43.", "The answer is 43."], "No working or given was found for 47."),
    ],
)
def test_an_unsupported_answer_says_what_is_missing(scorer, steps, note):
    result = scorer.score(TULIPS, steps)
    assert result.failure == "unsupported_answer" and note in result.reasons
