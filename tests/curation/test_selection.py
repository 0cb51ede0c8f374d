"""Which traces are kept. Scores are given, so that these hold for any weights."""

import pytest

from rafs import ConfigError, InputError, Result, Results
from rafs.batch import Scored
from rafs.result import Components

VERDICTS = {
    "accept": {"decision": "accept", "basis": "estimate"},
    "doubt": {"decision": "review", "basis": "estimate"},
    "proof": {"decision": "review", "basis": "proof"},
    "abstain": {"decision": "abstain"},
}


def problem(name, *traces, gold=None):
    """Each trace is an answer, a score and a verdict. Its id is the problem's name and its place."""
    for at, (answer, score, verdict) in enumerate(traces):
        correct = None if gold is None else answer == gold
        fields = {"reasons": [], "steps": [], "components": Components(), **VERDICTS[verdict]}
        result = Result(problem=name, answer=answer, score=score, answer_correct=correct, **fields)
        row = {"trace": f"{name}{at}", "model": at % 2, "source_columns": ["trace"]}
        yield Scored(f"{name}{at}", result, row)


def kept(rows, *keep, **options):
    return [row.id for row in Results(rows).select(*keep, **options).rows()]


def test_the_filter_wants_an_accepted_trace_with_no_plausible_rival():
    rows = [
        *problem("a", ("1/2", 90, "accept"), ("0.5", 60, "doubt"), ("3", 1, "proof")),
        *problem("b", ("4", 90, "accept"), ("4", 90, "accept"), ("5", 60, "doubt")),
        *problem("c", ("4", 90, "accept"), ("5", 1, "proof"), ("6", 1, "proof")),
        *problem("d", ("4", 90, "accept")),
    ]
    assert kept(rows) == ["a0", "d0"]
    assert kept(rows, share=0.3) == ["a0", "a1", "d0"]
    assert kept(rows, share=1) == ["a0", "a1", "b0", "b1", "b2", "c0", "d0"]


def test_gold_decides_for_the_filter_and_never_for_a_vote():
    rows = list(problem("a", ("5", 95, "accept"), ("5", 90, "accept"), ("4", 85, "accept"), gold="4"))
    assert kept(rows) == kept(rows, share=1) == ["a2"]
    assert kept(rows, "best") == kept(rows, "vote") == ["a0"]
    assert Results(rows).to_pandas("sft", keep="vote").empty


def test_best_of_n_and_the_weighted_vote():
    traces = [("1", 90, "accept"), ("2", 60, "doubt"), ("2.0", 70, "doubt"), *[("3", 5, "proof")] * 3]
    rows = [*problem("a", *traces), *problem("b", (None, 0, "abstain"), ("7", 0, "abstain"))]
    assert kept(rows, "best") == ["a0", "b1"]
    assert kept(rows, "vote") == ["a2", "b1"]
    assert kept(rows, "vote", by="model") == ["a0", "a1", "b0", "b1"]


def test_a_pair_needs_more_than_a_lower_score():
    rows = [
        *problem("a", ("1", 90, "accept"), ("1", 30, "doubt"), (None, 0, "abstain")),
        *problem("b", ("1", 90, "accept"), ("1", 9, "proof")),
        *problem("c", ("1", 90, "accept"), ("2", 40, "doubt")),
        *problem("d", ("1", 90, "accept"), ("2", 70, "doubt"), ("2", 70, "doubt")),
        *problem("e", ("1", 95, "accept"), ("2", 85, "accept"), gold="2"),
    ]
    pairs = Results(rows).to_pandas("dpo")[["chosen_id", "rejected_id"]]
    assert pairs.values.tolist() == [["b0", "b1"], ["c0", "c1"], ["e1", "e0"]]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"format": "kto"}, ConfigError, "one of input, results"),
        ({"keep": "top"}, ConfigError, "one of filter, best"),
        ({"share": 25}, ConfigError, "as in 0.25"),
        ({"keep": "best", "share": 0.5}, ConfigError, "goes with the filter"),
        ({"format": "dpo", "keep": "best"}, ConfigError, "leave out keep"),
        ({"by": "levl"}, InputError, "no column 'levl'"),
    ],
)
def test_a_bad_choice_is_named(options, error, message):
    with pytest.raises(error, match=message):
        Results(problem("a", ("1", 90, "accept"))).to_pandas(**options)
