"""Labels, tags and what a trace says about itself are no part of its working."""

import json

import pytest

from rafs import score_trace
from rafs.derivation import Passage, derive
from rafs.reading import read_trace

PROBLEM = "A florist has 7 buckets of 14 tulips. She sells 23 tulips. How many tulips are left?"
WORKING = ["First count the tulips.", "7 * 14 = 98 tulips.", "98 - 23 = 75 tulips are left."]
LINES = [*WORKING, "A: 75"]


def verdict(trace):
    result = score_trace(PROBLEM, trace, preset="fast")
    return result.answer, result.decision, result.failure, pytest.approx(result.score, abs=1)


@pytest.mark.parametrize(
    "form",
    [
        "{n}: {line}",
        "{n} - {line}",
        "{n}.) {line}",
        "1.{n} {line}",
        "S{n}: {line}",
        "[{n}] {line}",
        "[Step {n}] {line}",
        "### Step {n} of 4: {line}",
        "Step\u202f{n}: {line}",
        "{n}\ufe0f\u20e3 {line}",
        "| {n} | {line} |",
        "→ {line}",
        "\\item {line}",
        "<li>{line}</li>",
        "Step {n}: {line} ки",
        '<step id="{n}">{line}</step>',
    ],
)
def test_a_label_on_each_line_changes_nothing(form):
    labelled = [form.format(n=n, line=line) for n, line in enumerate(LINES, 1)]
    assert verdict("\n".join(labelled)) == verdict(labelled) == verdict(LINES)


@pytest.mark.parametrize("mark", ["[{n}]", "[^{n}]", "[{n}][7]"])
def test_a_citation_after_each_sentence_changes_nothing(mark):
    lines = [*WORKING, "The answer is 75."]
    cited = [line + mark.format(n=n) for n, line in enumerate(lines, 1)]
    assert verdict(" ".join(cited)) == verdict(cited) == verdict(lines)


def test_a_list_of_one_number_is_no_citation():
    assert read_trace("Only 1 divides both. So the list is \\boxed{[1]}.").answer == "[1]"
    assert read_trace("Only 1 divides both. The answer is [1].").answer == "[1]"


def test_sums_that_happen_to_count_up_are_still_checked():
    trace = "1 - 7 * 5 = -34\n2 - 7 * 5 = -33\n3 - 7 * 5 = -42\nA: -42"
    result = score_trace("Find n - 7 * 5 for n = 1, 2 and 3.", trace, preset="fast")
    assert (result.failure, result.basis, result.suspect_step) == ("invalid_step", "proof", 2)


@pytest.mark.parametrize(
    "ending",
    [
        "**75**",
        "Result → 75",
        "FINAL: 75",
        "**TL;DR:** 75",
        "∴ 75 ∎",
        "The final result is:\n\n**75**",
        "<final_answer>75</final_answer>",
        "So 75 are left. QED",
    ],
)
def test_an_answer_that_is_set_off_on_the_last_line_finishes_the_trace(ending):
    assert verdict([*WORKING, ending]) == verdict(LINES)


@pytest.mark.parametrize(
    "trace",
    [
        [*WORKING, "**7"],
        [*WORKING[:2], "She then sells **23**"],
        [*LINES, "I'm 90% sure, but wait, maybe I should check the"],
        ["The answer is 75.", *WORKING, "To confirm that 75 is right we need"],
    ],
)
def test_a_trace_that_breaks_off_still_has_no_answer(trace):
    assert score_trace(PROBLEM, trace, preset="fast").answer is None


@pytest.mark.parametrize(
    "trace",
    [
        ["I will count the tulips in 3 steps.", *LINES],
        ["# Problem 17", "Here is a 5th grade question.", *LINES],
        ["It takes three simple steps.", *LINES],
        [*WORKING, "The tulips left follow from steps 3 and 4.", "A: 75"],
        [*LINES, "Confidence: 95%"],
        [*WORKING, "Confidence: 9/10"],
        [*WORKING, "I'm 90% sure of it."],
    ],
)
def test_numbers_about_the_writing_are_no_quantities(trace):
    assert verdict(trace) == verdict(LINES)


def test_steps_are_quantities_where_the_problem_counts_them():
    problem = "A staircase has 4 flights of 13 steps. How many steps has it?"
    plain, strayed = (
        score_trace(problem, [*extra, "It has 4 * 13 = 52 steps.", "A: 52"], preset="fast")
        for extra in ([], ["The staircase has 59 steps."])
    )
    assert strayed.score < plain.score - 1


@pytest.mark.parametrize("mark", ["*{}*", "_{}_", "<b>{}</b>"])
def test_a_false_result_in_emphasis_is_still_refuted(mark):
    result = score_trace(PROBLEM, f"7 * 14 = {mark.format(88)} tulips.\n88 - 23 = 65\nA: 65", preset="fast")
    assert (result.basis, result.suspect_step) == ("proof", 0)


@pytest.mark.parametrize(
    "reply",
    [
        json.dumps({"reasoning": "\n".join(WORKING).replace("*", "×"), "answer": 75}),
        json.dumps(
            {"steps": [{"n": n, "text": line} for n, line in enumerate(WORKING, 1)], "final_answer": "75"}
        ),
        "```json\n" + json.dumps({"work": WORKING, "answer": "75", "confidence": "95%"}, indent=2) + "\n```",
    ],
)
def test_a_reply_in_json_is_read_as_its_text(reply):
    assert verdict(reply) == verdict([{"role": "assistant", "content": reply}]) == verdict(LINES)
    slipped = reply.replace("= 98", "= 88")
    assert score_trace(PROBLEM, slipped, preset="fast").basis == "proof"
    assert len(read_trace(reply).text) == len(reply)


@pytest.mark.parametrize(
    "prompt",
    [
        "Problem 17: @",
        "(5 points) @ [5 marks]",
        "Question: @\nAnswer:",
        "Hi! Can you help me? @ Can you explain?",
        "You are a patient maths tutor. Reply in under 200 words.\n\n@",
        "Solve this maths problem.\n\n@\n\nEnd your reply with a line of the form Answer: $Answer.",
        "@ Reason in <think> </think> tags. Then give the result, for example <answer> 42 </answer>.",
    ],
)
def test_what_a_prompt_puts_around_the_problem_changes_nothing(prompt):
    framed = score_trace(prompt.replace("@", PROBLEM), LINES, preset="fast")
    assert framed.score == score_trace(PROBLEM, LINES, preset="fast").score


@pytest.mark.parametrize(
    "problem",
    [
        "Ida can type 40 words. Bo types twice as many. How many does Bo type?",
        "Help me share 40 pens. Each pupil gets a pair. How many pupils are there?",
        "Double a number. Work step by step from 40.",
        "A JSON file holds 40 words. Each takes a pair of bytes. How big is it?",
        "What is twice the score?\nAnn (40 points)",
    ],
)
def test_a_sentence_with_a_given_is_never_taken_for_framing(problem):
    derivation = derive(Passage.of_problem(problem), read_trace("40 * 2 = 80"))
    assert 40 in derivation.givens_used


@pytest.mark.parametrize(
    ("problem", "trace"),
    [
        (
            "Solve x^2 - 5x + 6 = 0. Put the sum of the roots in \\boxed{}.",
            "x = 2 or x = 3.\n2 + 3 = 5\nA: 5",
        ),
        (
            "Tom has 3 litres, and drinks 0.5 and 1. How much is left?",
            "1 - Tom has 3.\n2 - Now subtract:\n3 - 0.5 - 1 = 1.5\nA: 1.5",
        ),
    ],
)
def test_maths_that_looks_like_framing_or_a_label_is_kept(problem, trace):
    assert score_trace(problem, trace, preset="fast").failure is None


def test_a_request_for_help_may_name_the_number_system():
    result = score_trace(
        "Can you help me with binary addition? What is 101 + 11?", "101 + 11 = 1000", preset="fast"
    )
    assert result.basis == "estimate"


def test_working_in_plain_words_is_no_small_talk():
    trace = "Split 23 into 20 and 3.\nThese give 340 and 51.\n340 + 51 = 391\nA: 391"
    assert 17 in derive(Passage.of_problem("What is 17 * 23?"), read_trace(trace)).givens_used


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ('{"answer": 98}\nWait, I forgot the sale. 98 - 23 = 75. \\boxed{75}', "75"),
        (json.dumps({"final_answer": 75, "steps": [{"text": "7 * 14 = 98", "answer": 98}]}), "75"),
        (json.dumps({"work": "It is the root of 12.", "answer": "2√3"}), "2√3"),
        ("7 * 14 = 98.\nTotals: A: 15\nB: 21\n15 + 21 = 36 in all.", "36"),
    ],
)
def test_the_answer_is_the_reply_s_own(reply, answer):
    assert read_trace(reply, problem=PROBLEM).answer == answer


@pytest.mark.parametrize("code", ["Rs. ", "Rs ", "USD "])
def test_a_currency_s_code_is_read_as_its_sign(code):
    problem = "A pen costs @14 and a book @23. What do 7 pens and a book cost?".replace("@", code)
    trace = "The pens cost 7 * @14 = @98.\nTotal = @98 + @23 = @121.\nThe answer is @121.".replace("@", code)
    sound = score_trace(problem, trace, gold="121", preset="fast")
    assert (sound.decision, sound.answer_correct) == ("accept", True)
    assert score_trace(problem, trace.replace("121", "131"), preset="fast").basis == "proof"
