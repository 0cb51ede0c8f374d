"""Long thinking is read in part, and earns what it would if it were read in full."""

import pytest

from rafs import score_trace
from rafs.rewards import Reward, Rewarder

PROBLEM = "A baker fills 14 trays with 12 rolls each, and sells 45 rolls. How many rolls are left?"
REPLY = "The trays hold 14 * 12 = 168 rolls, and 168 - 45 = 123 are left. The answer is \\boxed{123}."
SOUND = "The trays hold 14 * 12 = 168. Then 168 - 45 = 123."
MUSING = "".join(f"Perhaps oven {at} matters here. It is never mentioned.\n\n" for at in range(200, 240))


def completion(working, ending="", reply=REPLY):
    return f"<think>\n{MUSING}{working}\n\n{MUSING}{ending}\n</think>\n\n{reply}"


@pytest.mark.parametrize("gold", [123, None])
@pytest.mark.parametrize(
    ("text", "is_excerpt"),
    [
        (completion(SOUND), True),
        (completion(f"Try 14 * 45 = 640. Wait, that leads nowhere.\n\n{SOUND}"), True),
        (completion(f"{SOUND} Also 14 * 10 = 140.\n\n{MUSING}And 14 * 2 = 28, so 140 + 28 = 168."), True),
        (completion(SOUND, reply=REPLY.replace("168 rolls", "186 rolls")), True),
        (completion("The trays hold 14 * 12 = 158. Then 168 - 45 = 123."), False),
        (completion(f"The trays hold 14 * 12 = 170.\n\n{MUSING}Then 170 - 47 = 123."), False),
        (completion("I have seen this one. I remember that it's 123."), False),
        (completion(SOUND, ending="So the answer is 132."), False),
        (completion(SOUND, reply="The answer is \\boxed{123}."), False),
        (f"<think>{SOUND}</think>{REPLY}", False),
    ],
    ids=[
        *("sound", "dropped try", "second route", "slip in the reply", "slip passed over", "slip carried"),
        *("recalled", "changed answer", "bare reply", "short"),
    ],
)
def test_the_reward_is_that_of_the_whole_completion(text, is_excerpt, gold):
    reward, whole = (
        Rewarder().reward(PROBLEM, text, gold),
        score_trace(PROBLEM, text, gold=gold, preset="fast"),
    )
    assert (reward.rank, reward.value) == (Reward(whole).rank, pytest.approx(Reward(whole).value))
    assert (reward.is_excerpt, "excerpt" in reward.reason) == (is_excerpt, is_excerpt)
    assert reward.result == whole


def test_the_steps_point_into_the_whole_completion():
    text = completion(SOUND)
    last = Rewarder().reward(PROBLEM, [{"role": "assistant", "content": text}], 123).steps[-1]
    assert last.end == len(text)
