import random

import pytest
from scipy.stats import binomtest

from rafs import InputError, Results, score_traces
from rafs.batch import BadRow, Scored, format_summary, summarise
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


def test_silent_failures_are_split_by_their_basis():
    silent = {"decision": "review", "answer_correct": True, "quadrant": "silent_failure"}
    run = [result(str(n), basis="proof" if n else "estimate", **silent) for n in range(4)]
    summary = summarise(run)
    assert (summary.accuracy.proved.count, summary.accuracy.likely.count) == (3, 1)
    assert "Proved silent 3 75.0%" in " ".join(format_summary(summary).split())


def test_a_breakdown_by_any_column_and_by_model_when_there_are_several():
    def row(number, model, level):
        columns = {"model": model, "meta": {"Level": level}, "input_score": number % 2}
        return Scored(number, result(str(number), answer_correct=level == 2), columns)

    run = [row(0, "a", 10), row(1, "a", 2.0), row(2, "a", "2"), row(3, "b\x1b[2J", None)]
    assert summarise(run[:3]).groups == {}
    summary = summarise(Results(run), by=["meta.level", "score", "decision"])
    sizes = {
        column: [(name, own.scored) for name, own in by.items()] for column, by in summary.groups.items()
    }
    assert sizes == {
        "model": [("a", 3), ("b\x1b[2J", 1)],
        "meta.level": [("2", 2), ("10", 1), ("(none)", 1)],
        "score": [("0", 2), ("1", 2)],
        "decision": [("accept", 4)],
    }
    text = " ".join(format_summary(summary).split())
    assert "a 3 100.0% 50.0 33.3%" in text and "\x1b" not in text
    with pytest.raises(InputError, match=r"no column 'level'.* meta"):
        summarise(run, by="level")


def test_groups_that_are_numbers_go_by_value_and_result_files_are_groups(tmp_path):
    rows = [
        {"problem": "6 * 7?", "trace": "6 * 7 = 42.", "t": t} for t in (0.5, "hot", 0.25, -1, 10, None, 2)
    ]
    results, paths = score_traces(rows, preset="fast"), [tmp_path / "a.jsonl", tmp_path / "b.csv"]
    assert list(results.summary(by="t").groups["t"]) == ["-1", "0.25", "0.5", "2", "10", "hot", "(none)"]
    for path in paths:
        results.export(path)
    groups = Results.load(*paths).summary(by="source_file").groups["source_file"]
    assert {name: group.scored for name, group in groups.items()} == {str(path): 7 for path in paths}
