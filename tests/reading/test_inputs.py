"""The shapes in which traces and problems arrive."""

import pytest

from rafs.errors import InputError
from rafs.reading import MAX_CHARACTERS, read_problem, read_trace, trace_text

WORK = "22 - 8 = 14"
USER = {"role": "user", "content": "Take 8 from 22."}


@pytest.mark.parametrize(
    "trace",
    [
        {"role": "assistant", "reasoning": WORK, "content": "14"},
        {"role": "assistant", "reasoning_content": WORK, "reasoning": None, "content": "14"},
        {"reasoning_content": WORK, "reasoning": WORK, "content": "14"},
        [
            {"role": "system", "content": "Be brief."},
            USER,
            {"role": "assistant", "thinking": WORK, "content": "14"},
        ],
        {"content": [{"type": "thinking", "thinking": WORK}, {"type": "text", "text": "14"}]},
        {"content": [{"type": "reasoning", "text": WORK}, {"type": "image_url", "image_url": {}}, "14"]},
        {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": WORK}]}, "14"]},
        {"content": "14", "thinking": [{"type": "text", "text": WORK}]},
        {"content": "14", "reasoning_details": [{"type": "reasoning.text", "text": WORK}, {"data": "x"}]},
        {"role": "model", "parts": [{"text": WORK, "thought": True}, {"text": "14"}]},
        [
            {"type": "reasoning", "summary": [{"type": "summary_text", "text": WORK}], "content": []},
            {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "14"}]},
        ],
        [USER, {"role": "assistant", "content": "15"}, USER, {"reasoning": WORK, "content": "14"}],
        [
            {"role": "assistant", "reasoning": WORK, "content": None, "tool_calls": []},
            {"role": "tool", "content": "99"},
            {"role": "assistant", "content": "14"},
        ],
    ],
)
def test_every_message_format_reads_like_the_plain_text(trace):
    assert read_trace(trace) == read_trace(f"<think>\n{WORK}\n</think>\n\n14")
    assert read_trace(trace).answer == "14"


@pytest.mark.parametrize(
    ("trace", "cause"),
    [
        (None, "not NoneType"),
        (b"4", "not bytes"),
        (["a", 3], "holds int, str"),
        (["a", USER], "holds dict, str"),
        ([USER], "role 'assistant'"),
        ({"output": "4"}, "has 'output'"),
        ({"content": 4}, "not int"),
        ({"content": "4", "reasoning": ["a"]}, "'reasoning' must be text"),
    ],
)
def test_a_bad_trace_is_refused_with_its_cause(trace, cause):
    with pytest.raises(InputError, match=cause):
        trace_text(trace)


def test_options_must_be_text():
    with pytest.raises(InputError, match="reported_answer must be text"):
        read_trace("4", reported_answer=[4])


def test_the_limit():
    longest = "a" * MAX_CHARACTERS
    assert read_trace(longest).text == longest
    for trace in (longest + "a", [longest, ""], {"reasoning": longest, "content": "a"}):
        with pytest.raises(InputError, match="limit is 1,000,000"):
            read_trace(trace)
    with pytest.raises(InputError, match="problem has 1,000,001"):
        read_problem(longest + "a")


@pytest.mark.parametrize(
    "trace",
    ["\x1b[31mThe answer is 37.\x1b[0m", "The answer is \x1b[1;32m37\x1b[m.", "The answer is 37.\0\0"],
)
def test_colour_codes_and_padding_are_no_part_of_the_answer(trace):
    read = read_trace(trace)
    assert read.answer == trace[slice(*read.answer_span)] == "37"


def test_lone_surrogates_are_replaced_in_place():
    assert read_trace("a\ud83d\x00 😀 4").text == read_problem("a\udc00\x00 😀 4") == "a\ufffd\x00 😀 4"


def test_the_problem_is_the_last_turn_of_the_user():
    example = [{"role": "user", "content": "Add 1 and 1."}, {"role": "assistant", "content": "2"}]
    prefill = {"role": "assistant", "content": "<think>"}
    assert read_problem([{"role": "system", "content": "Hi."}, *example, USER, prefill]) == USER["content"]
    assert read_problem({"content": [{"type": "text", "text": "Why?"}]}) == "Why?"
    with pytest.raises(InputError, match="role 'user'"):
        read_problem([prefill])


BAGS, PENS = "Al has 6 bags of 7 pens. How many pens has he?", "Bo has 9 pens and loses 2. How many are left?"


@pytest.mark.parametrize(
    ("turns", "kept"),
    [
        ([BAGS, "Are you sure?"], [0]),
        ([PENS, BAGS, "Review your previous answer and find problems with it.", "Go on"], [1]),
        ([BAGS, "你确定吗？"], [0]),
        ([BAGS, "I think it is 41. Are you sure?"], [0, 1]),
        ([PENS, BAGS, "What if each bag holds 8?"], [1, 2]),
        ([BAGS, "If he sells 5 of them, how many are left?"], [0, 1]),
        ([BAGS, "Is the number of pens a prime number?"], [0, 1]),
        ([PENS, BAGS, "How many edges does a cube have?"], [2]),
        ([PENS, f"{BAGS} Check your work."], [1]),
        ([PENS, "I think of a number and add 3 to get 8. What is it?"], [1]),
        ([PENS, "If you made $15 an hour for 8 hours, what would you earn?"], [1]),
        ([PENS, "Socks come in 3 colours. After how many draws can you be sure of a pair?"], [1]),
        ([PENS, "After he got $50, Cy spent $20. How much is left?"], [1]),
        ([BAGS, "You made a small mistake in step 2."], [0, 1]),
        (["Reverse a string in Python.", "Sort a list."], [1]),
    ],
)
def test_a_follow_up_belongs_to_the_problem_before_it(turns, kept):
    reply = {"role": "assistant", "content": "41"}
    chat = [message for turn in turns for message in ({"role": "user", "content": turn}, reply)]
    assert read_problem(chat) == "\n\n".join(turns[at] for at in kept)
