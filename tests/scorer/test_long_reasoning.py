from random import Random

import pytest

from counterfactuals.thinking import in_a_dropped_try, on_the_route
from rafs import score_trace

PROBLEM = "A baker fills 14 trays with 12 rolls each, and sells 45 rolls. How many rolls are left?"
WORKING = "The trays hold 14 * 12 = 168 rolls.\n\nAfter selling, 168 - 45 = 123 rolls are left."
REPLY = f"{WORKING}\n\nThe answer is \\boxed{{123}}."
BARE = "The answer is \\boxed{123}."
OPENING = "Okay, so I need to find how many rolls are left.\n\n"
MUSING = "Wait, is each tray full? I think so.\n\nHmm, maybe 14 + 12 = 26 matters. No, it doesn't.\n\n"


def score(thinking, reply=REPLY):
    return score_trace(PROBLEM, f"<think>\n{thinking}\n</think>\n\n{reply}", gold="123", preset="fast")


def suspect(result):
    return result.steps[result.suspect_step].text


@pytest.mark.parametrize("musings", [0, 1, 200])
def test_doubts_and_dead_ends_in_the_thinking_cost_nothing(musings):
    alone = score_trace(PROBLEM, REPLY, preset="fast")
    result = score(OPENING + MUSING * musings + WORKING + "\n\n" + MUSING * musings)
    assert (result.decision, result.score) == ("accept", alone.score)


def test_thinking_aloud_needs_no_tags():
    untagged = score_trace(PROBLEM, OPENING + MUSING * 5 + REPLY, preset="fast")
    assert untagged.score == score_trace(PROBLEM, REPLY, preset="fast").score


def test_a_bare_reply_is_judged_by_the_attempts_that_reach_its_answer():
    result = score(f"{OPENING}{MUSING}Alternatively, just count.\n\n{WORKING}\n\n{MUSING}", BARE)
    assert result.quadrant == "faithful_success"
    assert score(OPENING + MUSING * 2, BARE).quadrant != "faithful_success"


@pytest.mark.parametrize("reply", [REPLY, BARE])
@pytest.mark.parametrize(
    "slip",
    [
        "Try 14 * 45 = 640.\n\nAlternatively, count the rolls first.",
        "So 14 * 12 = 178. Wait, that is too many.",
        "Say 45 - 14 = 41, and 41 * 12 = 492.\n\nHmm, that leads nowhere.",
    ],
)
def test_a_slip_that_is_dropped_or_mended_is_shown_and_not_counted(slip, reply):
    result = score(f"{OPENING}{slip}\n\nWait, start again.\n\n{WORKING}", reply)
    assert result.quadrant == "faithful_success"
    assert [c.withdrawn for step in result.steps for c in step.checks if c.verdict == "refuted"] == [True]


@pytest.mark.parametrize("reply", [REPLY, BARE])
@pytest.mark.parametrize(
    "route",
    [
        "So 14 * 12 = 178.\n\nWait, is that right? Yes.\n\nThen 178 - 55 = 123.",
        "So 14 * 12 = 178.\n\nThen 168 - 45 = 123.",
    ],
)
def test_a_slip_on_the_thinkings_only_route_is_proved_and_located(route, reply):
    result = score(f"{OPENING}{MUSING * 50}{route}\n\n{MUSING}", reply)
    assert (result.basis, result.quadrant) == ("proof", "silent_failure")
    assert "14 * 12 = 178" in suspect(result)


def test_a_second_route_counts_in_favour_and_a_restatement_does_not():
    once = score(WORKING).score
    assert score(f"{WORKING}\n\nLet me say that again: 168 - 45 = 123.").score == once
    second = "Alternatively, one tray less is 14 - 1 = 13 trays, 13 * 12 = 156, and 156 + 12 - 45 = 123."
    assert score(f"{WORKING}\n\n{second}").score > once


@pytest.mark.parametrize(
    ("thinking", "reply", "failure", "reason", "place"),
    [
        (
            "There are 14 * 12 = 168 rolls, and 168 + 45 = 213. So the answer is 213.",
            REPLY,
            "extraction_error",
            "The thinking ends on 213",
            "boxed",
        ),
        ("This is too messy.\n\nI'll go with 123.", BARE, "unsupported_answer", "a guess", "go with"),
        (
            "I have seen this one.\n\nI remember that it's 123.",
            REPLY,
            "unsupported_answer",
            "recalled",
            "remember",
        ),
        ("Rolls, trays. The answer is 123.", REPLY, "unsupported_answer", "never made", "168"),
        (
            "First, 14 * 12 = 168, and 168 - 40 = 128.\n\nBut it should be 123.\n\nSo 128 - 5 = 123.",
            BARE,
            "invalid_step",
            "wanted value",
            "128 - 5",
        ),
        (
            f"{WORKING}\n\nLet me check: 123 + 14 = 137.\n\nThat doesn't match.\n\nAnyway, moving on.",
            REPLY,
            "invalid_step",
            "ignored",
            "doesn't match",
        ),
    ],
)
def test_a_lapse_is_named_with_its_place(thinking, reply, failure, reason, place):
    result = score(OPENING + thinking, reply)
    assert (result.decision, result.basis, result.failure) == ("review", "estimate", failure)
    assert result.quadrant == "silent_failure"
    assert reason in result.reasons[0]
    assert f"tep {result.suspect_step}" in result.reasons[0]
    assert place in suspect(result)


@pytest.mark.parametrize(
    "thinking",
    [
        f"{WORKING}\n\nThat looks right, so I'll go with 123.",
        f"I recall that it's 123, but let me work it out.\n\n{WORKING}",
        f"{WORKING}\n\nCheck: 123 + 14 = 137. That doesn't match. Oh, 45 were sold: 123 + 45 = 168. Correct.",
        "I should multiply, and then subtract.",
        "The trays hold 14 * 12 = 168 rolls, so the answer is 168.",
    ],
)
def test_the_same_words_in_sound_thinking_are_no_lapse(thinking):
    assert score(OPENING + thinking).quadrant == "faithful_success"


@pytest.mark.parametrize("seed", range(10))
def test_a_built_slip_counts_on_the_route_and_not_in_a_dropped_try(seed):
    trace = f"<think>\n{OPENING}{WORKING}\n\n{MUSING}</think>\n\n{REPLY}"
    live = on_the_route(PROBLEM, trace, Random(seed))
    assert live.claim in suspect(score_trace(PROBLEM, live.trace, preset="fast"))
    dropped = in_a_dropped_try(PROBLEM, trace, Random(seed))
    assert score_trace(PROBLEM, dropped.trace, preset="fast").decision == "accept"


@pytest.mark.parametrize("filler", ["Wait.", "No.", "Hmm, no problem.", "Wait.\n\nWait.\n\nWait."])
@pytest.mark.parametrize("tags", [("<think>", "</think>"), ("", "\n\n")])
@pytest.mark.parametrize(
    ("problem", "before", "slip", "after", "answer"),
    [
        (PROBLEM, "", "14 * 12 = 178", "Then 168 - 45 = 123.", "123"),
        (PROBLEM, "14 * 12 = 168.", "168 - 45 = 113", "", "123"),
        ("What do 3 red and 4 blue pens cost at 12 each?", "", "3 + 4 = 8", "Then 7 * 12 = 84.", "84"),
        ("Solve 5(x - 3) + 7 = 2x + 31.", "5x - 8 = 2x + 31.", "3x = 36", "So x = 13.", "13"),
    ],
)
def test_an_interjection_does_not_mend_a_slip(problem, before, slip, after, answer, tags, filler):
    if not tags[0]:
        filler = "Wait.\n\n" * 3 + filler
    trace = f"{tags[0]}{before}\n\nSo {slip}.\n\n{filler}\n\n{after}{tags[1]}The answer is {answer}."
    result = score_trace(problem, trace, preset="fast")
    assert result.basis == "proof"
    assert slip in result.reasons[0]


@pytest.mark.parametrize(
    ("thinking", "reply", "reason"),
    [
        ("14 * 12 = 168. 168 + 45 = 213.", BARE, "ends on 213"),
        ("14 * 12 = 168. 168 + 45 = 213. I'm confident it's 213.", REPLY, "ends on 213"),
        ("We can't derive it. We'll guess 123.", BARE, "a guess"),
        ("Not sure. Probably 123.", BARE, "a guess"),
        ("If memory serves, it is 123.", BARE, "recalled"),
        ("I've seen this before. The answer was 123.", BARE, "recalled"),
        ("Is it 123? I remember that it's 123.", BARE, "recalled"),
        (f"{WORKING} Plugging back, 123 + 54 = 177, but we need 168. Oh well.", REPLY, "ignored"),
        (f"{WORKING} Check: 123 + 54 = 177. That doesn't match. Still, 123 is correct.", REPLY, "ignored"),
        ("14 * 12 = 168. 168 - 40 = 128. The key says 123, so take off 5: 128 - 5 = 123.", BARE, "wanted"),
        ("Seems like 123. Let me write it up.", REPLY, "never made"),
    ],
)
def test_a_lapse_is_named_in_other_words(thinking, reply, reason):
    assert reason in score(OPENING + thinking, reply).reasons[0]


@pytest.mark.parametrize("reply", [REPLY, BARE])
@pytest.mark.parametrize(
    "thinking",
    [
        f"{WORKING} Check: 123 + 45 = 168. There's no discrepancy.",
        f"{WORKING} Check: 123 + 45 = 168. So it is 123, not 168.",
        f"{WORKING} Check: 123 + 45 = 158. Oops, 168. Good.",
        f"Listing them is too messy. {WORKING} So I'll go with 123.",
        "The trays hold 14 * 12 = 178 rolls. Wait. It's 168. After selling, 168 - 45 = 123 rolls are left.",
        f"14 + 12 = 27, no wait, I need a product. {WORKING}",
    ],
)
def test_what_only_looks_like_a_lapse_is_accepted(thinking, reply):
    assert score(OPENING + thinking, reply).decision == "accept"


def test_a_stripped_marker_is_no_part_of_the_formula_that_it_touches():
    trace = "analysis14*12=178. 178-45=133.assistantfinalThe answer is 133."
    assert "14*12=178" in score_trace(PROBLEM, trace, preset="fast").reasons[0]
