import random

import pytest
from scipy.stats import binomtest

from rafs.batch import BadRow, format_summary, summarise
from rafs.result import Components, Result


def result(problem="p", *, score=50, decision="accept", **fields):
    return Result(
        score=score,
        decision=decision,
        reasons=[],
        problem=problem,
        steps=[],
        components=Components(),
        **fields,
    )


RUN = [
    *(result(f"a{n}", score=100, answer_correct=True, quadrant="faithful_success") for n in range(5)),
    result(
        "b",
        score=10,
        decision="review",
        failure="silent_failure",
        answer_correct=True,
        quadrant="silent_failure",
    ),
    *(result(f"c{n}", decision="abstain", answer_correct=True) for n in range(2)),
    *(
        result(f"d{n}", score=0, decision="abstain", answer_correct=False, quadrant="overt_failure")
        for n in range(2)
    ),
    result("no gold"),
    BadRow("x", 12, "the row has \x1b[2Jno trace"),
]


def test_counts():
    summary = summarise(RUN)
    assert (summary.scored, summary.errors) == (11, 1)
    assert summary.decisions == {"accept": 6, "review": 1, "abstain": 4}
    assert summary.scores.histogram == (2, 1, 0, 0, 0, 3, 0, 0, 0, 5)
    accuracy = summary.accuracy
    assert (accuracy.correct.value, accuracy.faithful.value, accuracy.unjudged) == (0.8, 0.5, 2)
    assert sum(accuracy.quadrants.values()) + accuracy.unjudged == accuracy.correct.total


@pytest.mark.parametrize("right", [0, 1, 13, 20])
def test_with_one_trace_a_problem_the_interval_is_wilsons(right):
    rate = summarise(result(str(n), answer_correct=n < right) for n in range(20)).accuracy.correct
    assert (rate.low, rate.high) == pytest.approx(tuple(binomtest(right, 20).proportion_ci(method="wilson")))


def test_the_interval_holds_when_samples_of_a_problem_go_together():
    rng = random.Random(0)
    made = {(n, right): result(str(n), answer_correct=right) for n in range(30) for right in (False, True)}
    covered = 0
    for _ in range(200):
        ease = [rng.betavariate(0.3, 0.3) for _ in range(30)]
        run = [made[n, rng.random() < ease[n]] for n in range(30) for _ in range(16)]
        rate = summarise(run).accuracy.correct
        covered += rate.low <= 0.5 <= rate.high
    assert covered >= 180


def test_the_text_has_the_headline_figures_and_no_control_characters():
    text = " ".join(format_summary(summarise(RUN)).split())
    assert "Accuracy 8 80.0% 95% interval 49.0% to 94.3%" in text
    assert "Faithful accuracy 5 50.0%" in text
    assert "2 of 8 right answers could not be judged" in text
    assert "1 error row" in text and "line 12: the row has [2Jno trace" in text


def test_suspected_failures_and_proofs_are_counted_apart():
    right = {"decision": "review", "failure": "invalid_step", "answer_correct": True}
    run = [result(str(n), basis="estimate", quadrant="suspected_failure", **right) for n in range(3)]
    summary = summarise([*run, result(basis="proof", quadrant="silent_failure", **right)])
    accuracy = summary.accuracy
    assert summary.bases == {"proof": 1, "estimate": 3}
    assert (accuracy.faithful.value, accuracy.suspected.value, accuracy.unjudged) == (0, 0.75, 0)
    text = " ".join(format_summary(summary).split())
    assert "proof 1 25.0%" in text and "Suspected 3 75.0%" in text


def test_nothing_is_said_of_what_was_not_measured():
    assert summarise([]).scores is None
    assert "ccuracy" not in format_summary(summarise([result()]))
