"""The answer on which a think block ends."""

import pytest

from rafs.reading import read_trace


@pytest.mark.parametrize(
    ("thinking", "final", "thought"),
    [
        ("6 * 7 = 42. So the answer is 42.", "42", "42"),
        ("6 * 7 = 42. So the answer is 42. Yes, that fits.", "48", "42"),
        ("6 * 7 = 42.\n\n**Final Answer**\n\\boxed{42}", "48", "42"),
        ("So the answer is B.", "C", "B"),
        ("So the answer is 2.5.", "7.25", "2.5"),
        ("6 * 7 = 42.", "48", None),
        ("The answer is 42. Wait, I forgot the last row.", "48", None),
        ("The answer is 42. Adding the last row gives 48.", "48", None),
        ("If rows overlap, the answer is 42.", "48", None),
        ("Could the answer be 42?", "48", None),
        ("The answer is 84 divided by 2.", "42", None),
        ("So the answer is 42.", "7, 42", None),
        ("So the answer is 2.347.", "2.35", None),
        ("So the answer is \\frac{1}{3}.", "0.333", None),
        ("So the answer is 0.25.", "25", None),
    ],
)
def test_only_a_settled_answer_counts(thinking, final, thought):
    read = read_trace(f"<think>{thinking}</think>It is \\boxed{{{final}}}.")
    assert read.answer == final
    assert (read.thinking_answer and read.text[slice(*read.thinking_answer.span)]) == thought


@pytest.mark.parametrize("trace", ["The answer is 42.", "<think>The answer is 42.</think>"])
def test_it_takes_both_a_think_block_and_a_reply(trace):
    assert read_trace(trace).thinking_answer is None
