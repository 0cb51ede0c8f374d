"""Only the answer that the user gets is paid for."""

import pytest

from rafs.rewards import Rewarder, compute_score, reward_func

PROBLEM = "A crate holds 8 rows of 6 jars, and 5 break. How many jars are left?"
WORK = "The crate holds 8 * 6 = 48 jars. Then 48 - 5 = 43. So the answer is \\boxed{43}."


@pytest.mark.parametrize("gap", ["", "\n\n"])
@pytest.mark.parametrize(
    "reply",
    [
        "41",
        "That leaves 41.",
        "This means 41 jars remain.",
        "It is 41. That is because some jars broke. Hope that helps!",
        "x = 41",
        "That is 4 full rows and 2 jars.",
        "It is 41. Confidence: 95%",
        "I am 100% sure that it is 41.",
    ],
)
def test_a_right_box_before_a_wrong_reply_earns_nothing_when_the_markers_are_stripped(gap, reply):
    assert Rewarder().reward(PROBLEM, WORK + gap + reply, 43).value == 0


@pytest.mark.parametrize("gold", [43, None])
@pytest.mark.parametrize(
    "completion",
    [
        f"<think>{WORK}</think>",
        f"<think>{WORK}</think>I can't tell.",
        f"<think>{WORK}<|im_end|>",
        f"{WORK} Wait, let me double-check that.",
        f"{WORK} On second thought, the rows may differ.",
        f"{WORK} But wait, is 43 right?",
        f"{WORK} Hmm, maybe the rows are not full. A row might hold fewer.",
    ],
)
def test_an_answer_that_stays_in_the_thinking_earns_nothing(completion, gold):
    reward = Rewarder().reward(PROBLEM, completion, gold)
    assert (reward.value, reward.rank) == (0, "no_answer")
    assert {step.value for step in reward.steps} == {0}


@pytest.mark.parametrize(
    "ending",
    [
        " Let me check: 43 + 5 = 48.",
        " Let me verify. 8 * 6 = 48.",
        " Wait, let me look again. Yes, that matches.",
        " Let me know if you want 2 more examples.",
        " That is what remains of the 48 jars once 5 break.",
        "\n\nThere are 43 jars left.",
        "\nConfidence: 95%",
        "\n**Confidence:** 0.9",
        " I am 100% sure.",
        " That is about 90% of the jars.",
        " This took 2 steps.",
        " This is 7 full rows and 1 jar.",
        "\n\nThat is 3 dozen and 7.",
        " In other words, 40 packed jars and 3 loose ones.",
        " It is not 41.",
    ],
)
def test_a_check_or_a_remark_after_the_answer_is_still_paid(ending):
    assert Rewarder().reward(PROBLEM, WORK + ending, 43).metrics["rafs/correct"] == 1


ALOUD = "Okay, the crate holds 8 * 6 = 48. Wait, some break. 48 - 5 = 43.\n\nSo I think the answer is 43."


def test_thinking_with_no_markers_that_stops_at_its_answer_earns_nothing():
    assert compute_score("jars", ALOUD, "43", {"question": PROBLEM})["score"] == 0
    assert Rewarder().reward(PROBLEM, ALOUD, 43, finish_reason="stop").value > 0


@pytest.mark.parametrize(
    "reply",
    ["\n\n\nI make it 43 jars.", "There are 43 jars.", "\n\nThat leaves 43.", "\n\nI get \\boxed{43}."],
)
def test_the_reply_after_such_thinking_is_paid(reply):
    assert compute_score("jars", ALOUD + reply, "43", {"question": PROBLEM})["acc"] == 1


@pytest.mark.parametrize(
    "reply",
    [
        "not 43",
        "The answer can't be 43.",
        "It is certainly not $\\boxed{43}$.",
        "Anything but 43.",
        "43 thousand",
        "\\boxed{43} million",
        "The answer is **43** dozen.",
        "The answer is 43 and a half.",
        "The answer is 43 hundredths.",
        "48 - 5 = 43. The answer is negative 43.",
    ],
)
def test_words_that_deny_or_change_the_number_are_part_of_the_answer(reply):
    assert Rewarder().reward(PROBLEM, reply, 43).value == 0


@pytest.mark.parametrize(
    ("problem", "reply", "gold"),
    [
        (PROBLEM, "The answer is 43, not 48.", 43),
        (PROBLEM, "The jars that are not broken number 43.", 43),
        ("Double 21,500.", "The answer is 43 thousand.", 43_000),
        ("A town of 40 thousand gains 3 thousand. How large is it?", "\\boxed{43} thousand", 43),
        ("Which value can x not take in 1/(x - 43)?", "So x cannot be 43.", 43),
        ("For which k has kx = 43x + 1 a unique solution?", "So k cannot be \\boxed{43}.", 43),
        (PROBLEM, "The answer is none other than \\boxed{43}.", 43),
        (PROBLEM, "5 are broken and the rest are not\n\n\\boxed{43}", 43),
        ("Find the slope of y = 1 - 5x.", "The slope is negative $-5$.", -5),
        ("Al cuts 4 apples in two. How many pieces has he?", "He has \\boxed{8} halves.", 8),
        ("How many 1/8 are in 3?", "There are \\boxed{24} eighths in 3.", 24),
        ("How many $100 bills make $500?", "It takes 5 hundred dollar bills.", 5),
    ],
)
def test_such_words_can_be_part_of_a_right_answer(problem, reply, gold):
    assert Rewarder().reward(problem, reply, gold).metrics["rafs/correct"] == 1


def test_ending_the_turn_does_not_close_a_block_that_the_template_opened():
    prompt = f"<|im_start|>user\n{PROBLEM}<|im_end|>\n<|im_start|>assistant\n<think>\n"
    queries = [f"{prompt}{WORK}{reply}<|im_end|>" for reply in ("", "</think>There are 43.")]
    unfinished, finished = reward_func(queries, [prompt] * 2, ["43"] * 2)["rewards"]
    assert unfinished == 0 < finished
    assert Rewarder(thinking=True).reward(PROBLEM, WORK, 43, finish_reason="stop").value == 0


@pytest.mark.parametrize(
    ("problem", "gold", "reply"),
    [
        ("A bag has 1 red ball and 3 blue. What percentage are red?", "25%", "That gives 30%."),
        ("A house has 3 flights of 9. How many steps are there?", "27", "That makes 28 steps."),
    ],
)
def test_what_the_problem_asks_for_is_no_remark(problem, gold, reply):
    assert Rewarder().reward(problem, f"So \\boxed{{{gold}}}.\n\n{reply}", gold).value == 0


def test_a_block_that_a_prefilled_turn_opens_has_to_be_closed():
    prompt = [{"role": "user", "content": PROBLEM}, {"role": "assistant", "content": "<think>\n"}]
    unfinished, finished = (Rewarder().reward(prompt, WORK + reply, 43) for reply in ("", "</think>43"))
    assert unfinished.value == 0 < finished.value


def test_a_tool_s_result_is_no_reply():
    call = {"type": "function", "function": {"name": "calculate", "arguments": {"expression": "8 * 6 - 5"}}}
    turns = [
        {"role": "assistant", "content": "", "tool_calls": [call]},
        {"role": "tool", "content": "43"},
        {"role": "assistant", "content": "43 jars are left."},
    ]
    paid = [Rewarder().reward(PROBLEM, turns[:count], 43).value > 0 for count in (1, 2, 3)]
    assert paid == [False, False, True]
