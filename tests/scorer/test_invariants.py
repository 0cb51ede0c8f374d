"""What holds for every trace."""

import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from operator import add, mul, sub

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rafs import Config, Result, Scorer, score_trace, score_traces
from rafs.errors import ModelError

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)

PROBLEM = "Start from 17, and work as you are told. What do you reach?"
OPERATIONS = {"+": add, "-": sub, "*": mul}
PIECES = [
    *"017$xy==+-*/^!(){}[]<,.",
    *["12", "84", "3.5", "1,000", "50%", "\\frac", "\\sqrt", "\\boxed{", "\\[", "\\]"],
    *["The answer is ", "####", "<think>", "</think>", "Wait, ", " of ", "half ", " ", "\n", "\n\n"],
    *["\x00", "\ud800", "é", "7 * 12 = 84. ", "2x + 6 = 14. ", "x = 4. ", "9^{9^{9}}"],
]


@st.composite
def workings(draw, *, slip=False):
    """The steps of a running calculation, and the index of the one that is wrong."""
    moves = draw(st.lists(st.tuples(st.sampled_from("+-*"), st.integers(3, 40)), min_size=1, max_size=5))
    wrong = draw(st.integers(0, len(moves) - 1)) if slip else None
    value, steps = 17, []
    for at, (sign, operand) in enumerate(moves):
        result = OPERATIONS[sign](value, operand) + (draw(st.integers(2, 9)) if at == wrong else 0)
        steps.append(f"Then ${value} {sign} {operand} = {result}$.")
        value = result
    return [*steps, f"The answer is {value}."], wrong


noise = st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(max_size=60)
traces = noise | st.booleans().flatmap(lambda slip: workings(slip=slip)).map(lambda made: made[0])


class Constant:
    name = "constant"

    def __init__(self, reply):
        self.reply = reply

    def verify(self, problem, steps):
        if isinstance(self.reply, Exception):
            raise self.reply
        return [self.reply] * len(steps)


@seeded
@given(traces, st.sampled_from([None, []]))
def test_nothing_is_made_up(trace, samples):
    result = score_trace(PROBLEM, trace, samples, preset="fast")
    assert (result.components.consensus, result.components.stability, result.n_samples) == (None, None, 1)
    assert all(edit.method == "replay" and edit.observed_answer is None for edit in result.counterfactuals)


@seeded
@given(workings(slip=True), st.floats(1e-6, 1), st.integers(0, 8))
def test_a_standing_refutation_means_review_and_a_low_score(working, weight, agreeing):
    steps, wrong = working
    config = Config(
        preset="fast",
        weights={"validity": weight, "consensus": 10},
        thresholds={"accept": 0, "step": 0},
        fusion={"weights": {"shipped": 0, "constant": 5}},
    )
    result = Scorer(config, verifiers=[Constant(1)]).score(PROBLEM, steps, [steps] * agreeing)
    assert (result.decision, result.suspect_step) == ("review", wrong) and result.score < 25


@seeded
@given(workings())
def test_true_working_is_confirmed(working):
    result = score_trace(PROBLEM, working[0], preset="fast")
    assert {check.verdict for step in result.steps for check in step.checks} == {"confirmed"}


@seeded
@given(
    st.lists(st.integers(2, 99), min_size=3, max_size=3),
    st.sampled_from(
        ["({}+{})({} = {}", "{} + \\mystery{{{}}} + {} = {}", "{} ⊕ {} + {} = {}", "({} + {} * {} = {}"]
    ),
    st.integers(0, 999),
)
def test_what_was_not_read_in_full_is_never_refuted(numbers, form, stated):
    result = score_trace(PROBLEM, form.format(*numbers, stated), preset="fast")
    assert "refuted" not in {check.verdict for step in result.steps for check in step.checks}


@seeded
@given(st.integers(1, 999), st.integers(2, 99), st.integers(1, 4))
def test_a_value_rounded_at_the_precision_written_is_never_refuted(top, bottom, places):
    text = f"{top} / {bottom} = {float(round(Fraction(top, bottom), places)):.{places}f}"
    assert [check.verdict for check in score_trace(PROBLEM, text, preset="fast").steps[0].checks] == [
        "confirmed"
    ]


@seeded
@given(workings(), st.floats().filter(lambda value: not 0 <= value <= 1) | st.text(max_size=3))
def test_a_verifier_that_talks_nonsense_gives_no_verdict(working, reply):
    with pytest.raises(ModelError, match="no probability"):
        Scorer(Config(preset="fast"), verifiers=[Constant(reply)]).score(PROBLEM, working[0])


@seeded
@given(workings(), st.sampled_from([ValueError, KeyError, OverflowError, RecursionError, OSError]))
def test_a_verifier_that_fails_gives_no_verdict(working, kind):
    with pytest.raises(kind):
        Scorer(Config(preset="fast"), verifiers=[Constant(kind())]).score(PROBLEM, working[0])


@seeded
@given(traces, st.lists(traces, max_size=5), st.randoms(use_true_random=False))
def test_the_result_is_the_same_alone_in_a_batch_on_a_thread_and_in_any_order(trace, samples, random):
    alone = score_trace(PROBLEM, trace, samples, preset="fast")
    random.shuffle(samples)
    with ThreadPoolExecutor(3) as pool:
        runs = [pool.submit(score_trace, PROBLEM, trace, samples, preset="fast") for _ in range(3)]
    rows = [{"problem": "Add 3 and 4.", "trace": "3 + 4 = 8"}]
    rows += [{"problem": PROBLEM, "trace": one} for one in (*samples, trace)]
    assert [run.result() for run in runs] == [alone] * 3
    assert score_traces(rows, preset="fast", workers=1)[-1] == alone


@settings(seeded, max_examples=40)
@given(workings(), st.lists(workings(), min_size=20, max_size=24), st.randoms(use_true_random=False))
def test_the_order_does_not_choose_among_many_agreeing_samples(working, others, random):
    steps = working[0]
    samples = [other[:-1] + steps for other, _ in others]
    before = score_trace(PROBLEM, steps, samples, preset="fast")
    random.shuffle(samples)
    assert score_trace(PROBLEM, steps, samples, preset="fast") == before


@settings(seeded, max_examples=300)
@given(noise, noise, st.lists(noise, max_size=2))
def test_any_text_gives_a_result_that_serialises(problem, trace, samples):
    result = score_trace(problem, trace, samples, preset="fast")
    assert Result.model_validate_json(result.model_dump_json()) == result
    assert 0 <= result.score <= 100 and result.reasons
    assert all(value is None or 0 <= value <= 1 for value in result.components.model_dump().values())
    assert result.suspect_step is None or 0 <= result.suspect_step < len(result.steps)
    assert result.answer is not None or (result.score == 0 and result.decision != "accept")


@seeded
@given(form=st.sampled_from(["{}", "\\boxed{{{}}}", "3 + {} = 4", "$x = {}$", "<<{}=1>>1", "#### {}\\pi"]))
def test_trace_text_is_never_run(tmp_path_factory, form):
    mark = tmp_path_factory.mktemp("run") / "mark"
    text = form.format(f"__import__('os').mkdir('{mark}')")
    score_trace(text, text, [text], gold=text, preset="fast", reported_answer=text)
    assert not mark.exists()


def calls(problem, trace, samples):
    """The functions called to score a trace: a measure of work that a busy machine can't disturb."""
    count, earlier = 0, sys.getprofile()

    def tally(*_):
        nonlocal count
        count += 1

    sys.setprofile(tally)
    try:
        score_trace(problem, trace, samples, preset="fast")
    finally:
        sys.setprofile(earlier)
    return count


@pytest.mark.parametrize("grown", ["problem", "trace", "samples"])
@pytest.mark.parametrize(
    "line",
    [
        "Then {0} + 7 = {1}.\n\n",
        "{0} + 8 = {1}, and ",
        "{0} + 7 = ",
        "$x + {0} = {1}$\n\n",
        "Box {0} holds {1} pens. ",
    ],
)
def test_work_grows_no_faster_than_the_text(grown, line):
    def work(count):
        lines = [line.format(7 * at + 17, 7 * at + 24) for at in range(count)]
        ending = f"The answer is {7 * count + 17}."
        parts = {"problem": PROBLEM, "trace": lines[0] + ending, "samples": []}
        parts[grown] = [one + ending for one in lines] if grown == "samples" else "".join(lines) + ending
        return calls(**parts)

    work(2)
    assert work(320) < 5 * work(80)
