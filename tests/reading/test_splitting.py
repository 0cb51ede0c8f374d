"""How a trace is cut into sentences and steps."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rafs.reading import read_trace


def sentences(trace):
    read = read_trace(trace)
    return [read.text[start:end] for start, end in read.sentences]


def steps(trace):
    read = read_trace(trace)
    return [read.text[start:end] for start, end in read.steps]


@pytest.mark.parametrize(
    ("expected", "gap"),
    [
        (["A crate costs $2.50.", "4 crates cost $10."], " "),
        (["Mr. Oda leaves at 9 a.m. and walks.", "He is back by 11 a.m.", "That is 2 hours."], " "),
        (["We have 5! = 120 orders.", "Great!", "Is that all?", "Yes."], " "),
        (["Add 1, 2, ... 9, i.e. the digits.", "They give 45."], " "),
        (["So $x = 4.$", "Then \\(y = 2.\\)", "**Done.**", "Good."], " "),
        (["Take \\(\\left. f \\right. + 1\\) here.", "Done."], " "),
        (["x = 4", "y = 7", "total cost = 11"], "\n"),
        (["7 * 8\n= 56 tiles", "Done."], "\n"),
        (["It is twice the\nwidth of the room.", "Done."], "\n"),
        (["We get:\n2s = 18", "s = 9"], "\n"),
        (["So \\(k = 3\\)", "Therefore the sum is 6."], " "),
        (["Case 2: The number is odd.", "There are two ways:", "First, add."], " "),
        (["The area is\n\n\\[\n3.5 \\cdot 2. \n\n\\]", "\\[ 7 + 1 \\]", "Next, halve it."], "\n"),
        (["If $$a = 2$$ then $$b = 4.$$", "so we stop."], "\n"),
        (["Expand:\n\\begin{align*}\ny &= 2. \\\\\n&= 1 + 1\n\\end{align*}", "Done."], "\n"),
        (["Use $\\begin{pmatrix} 1 \\\\\n2 \\end{pmatrix}$ here.", "Done."], " "),
    ],
)
def test_sentences(expected, gap):
    assert sentences(gap.join(expected)) == expected


@pytest.mark.parametrize(
    "marker",
    ["1. ", "2) ", "(3) ", "- ", "* ", "• ", "Step 4: ", "step 4. ", "**Step 4:** ", "### Step 4: ", "  - "],
)
def test_markers_are_in_the_step_but_not_in_the_sentence(marker):
    trace = f"{marker}8 - 3 = 5"
    assert sentences(trace) == ["8 - 3 = 5"]
    assert steps(trace) == [trace.strip()]


@pytest.mark.parametrize("line", ["-8 + 3 = -5", "2.5 * 2 = 5", "#### 18", "(2) * 3 = 6", "12."])
def test_maths_is_not_taken_for_a_marker(line):
    assert sentences(line) == [line]


@pytest.mark.parametrize("join", [" ".join, "\n".join, "\n\n".join, "\r\n\r\n".join, " \n \n".join, list])
def test_sentences_are_the_same_however_the_steps_are_parted(join):
    work = ["Step 1: 7 * 4 = 28.", "Halve it: \\[ 28 / 2 = 14 \\]", "14 - 5 = 9.", "\\boxed{9}"]
    assert sentences(join(work)) == ["7 * 4 = 28.", *work[1:]]


@pytest.mark.parametrize(
    ("expected", "gap"),
    [
        (["Add. It is 4.\nKeep it.", "Double. It is 8.", "So 8."], "\n\n"),
        (["Add. It is 4.", "Double. It is 8.", "So 8."], "\n"),
        (["Add them.", "Double that.", "So 8."], " "),
        (["1. Add.\n   - 1 + 3 = 4\n\n   Keep it.", "2. Double.\n   - 4 * 2 = 8"], "\n"),
        (["### Add\n\nIt is 4.", "**Double**\n\nIt is 8.", "Thus:\n\n\\[ 8 \\]"], "\n\n"),
        (["Step 1: Add.\nIt is 4.", "Step 2: Double.\nIt is 8."], "\n"),
    ],
)
def test_steps_follow_the_layout(expected, gap):
    assert steps(gap.join(expected)) == expected


def test_a_long_paragraph_among_short_ones_is_split():
    assert len(steps("Start.\n\n" + "Add one more. " * 12 + "\n\nStop.")) == 14


def test_given_steps_are_kept_exactly():
    work = ["  First. Second. ", "", "<think>\n\n1. Third</think>"]
    assert steps(work) == work
    assert sentences(work) == ["First.", "Second.", "Third"]


@pytest.mark.parametrize(
    ("before", "between", "after"),
    [
        ("<think>", "</think>", "<|im_end|>"),
        ("", "\n</think>\n", "</s>"),
        ("<|im_start|>assistant\n<THINKING>", "</THINKING><answer>", "</answer>"),
        ("<think>", "</think>", "<｜end▁of▁sentence｜>"),
        (
            "<|channel|>analysis<|message|>",
            "<|end|><|start|>assistant<|channel|>final<|message|>",
            "<|return|>",
        ),
    ],
)
def test_tags_are_outside_the_steps(before, between, after):
    trace = f"{before}6 + 6 = 12{between}It is 12{after}"
    read = read_trace(trace)
    assert steps(trace) == ["6 + 6 = 12", "It is 12"]
    assert read.steps[0].end < read.thinking_end <= read.steps[1].start
    assert (read.text, read.answer) == (trace, "12")


FRAGMENTS = [
    *"\n .:=$*#{}()-\\!?\x00\ud8007",
    *["\\[", "\\]", "\\(", "\\)", "$$", "\\boxed{", "<think>", "</think>", "<answer>", "1. ", "Step 2:"],
    *["The answer is ", "So ", "the", "\\begin{align}", "\\end{align}", "\n\n", "#### "],
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(TEXTS | st.lists(TEXTS, max_size=4))
def test_spans_are_ordered_and_nested_in_any_text(trace):
    read = read_trace(trace)
    read.text.encode()
    assert len(read.text) == len(trace if isinstance(trace, str) else "\n\n".join(trace))
    for spans in (read.steps, read.sentences):
        assert all(first.end <= second.start for first, second in pairwise(spans))
    for start, end in read.sentences:
        assert read.text[start:end] == read.text[start:end].strip() != ""
        assert any(step.start <= start and end <= step.end for step in read.steps)
    assert (read.answer is None) == (read.answer_span is None)
    assert read.answer != ""
    assert not (read.cut_off and read.answer)


@pytest.mark.parametrize(
    "unit", ["(", "{", "\\[", "\\(", "$", "\\boxed{", "\\begin{a}", "\n", " ", "*", "answer to ", "<|", "1,"]
)
def test_long_runs_of_one_sign_are_read(unit):
    trace = "So it is " + unit * 50_000 + " \\boxed{3}"
    read = read_trace(trace)
    assert read.sentences[-1].end == len(trace)
    assert read.answer == (None if unit == "\\boxed{" else "3")
