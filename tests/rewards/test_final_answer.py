"""Only the answer that the user gets is paid for."""

import pytest

from rafs.rewards import Rewarder, reward_func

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
    ],
)
def test_a_check_or_a_remark_after_the_answer_is_still_paid(ending):
    assert Rewarder().reward(PROBLEM, WORK + ending, 43).metrics["rafs/correct"] == 1


def test_ending_the_turn_does_not_close_a_block_that_the_template_opened():
    prompt = f"<|im_start|>user\n{PROBLEM}<|im_end|>\n<|im_start|>assistant\n<think>\n"
    queries = [f"{prompt}{WORK}{reply}<|im_end|>" for reply in ("", "</think>There are 43.")]
    unfinished, finished = reward_func(queries, [prompt] * 2, ["43"] * 2)["rewards"]
    assert unfinished == 0 < finished
    assert Rewarder(thinking=True).reward(PROBLEM, WORK, 43, finish_reason="stop").value == 0
