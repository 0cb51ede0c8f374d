import pytest

from rafs import Config, Result, Scorer, score_trace

PROBLEM = "A baker has 7 trays of 12 rolls. She sells 30 rolls. How many rolls are left?"


def trace(baked=84, left=54, answer=None):
    return (
        f"She has 7 * 12 = {baked} rolls.\n\nThen {baked} - 30 = {left} rolls are left.\n\n"
        f"The answer is {answer or left}."
    )


SOUND, CARRIED, CANCELLED, MISCOPIED = trace(), trace(86, 56), trace(86, 54), trace(answer=45)
MISREAD = "She has 7 * 12 = 84 rolls.\n\nThen 84 + 30 = 114 rolls are left.\n\nThe answer is 114."


def test_the_shipped_settings_accept_sound_work_that_its_samples_confirm():
    result = score_trace(PROBLEM, SOUND, [SOUND, "7 * 12 - 30 = 54. The answer is 54."] * 2, preset="fast")
    assert (result.decision, result.failure, result.suspect_step) == ("accept", None, None)
    assert result.answer == result.derived_answer == result.repaired_answer == "54"
    assert (result.n_samples, result.calibrated, result.models) == (5, True, {})


def test_two_slips_that_cancel_are_a_silent_failure():
    result = score_trace(PROBLEM, CANCELLED, preset="fast")
    assert (result.decision, result.failure, result.suspect_step) == ("review", "silent_failure", 0)
    assert result.answer == result.repaired_answer == "54"
    assert "7 * 12 = 86" in result.reasons[0] and "84" in result.reasons[0]


def test_a_slip_that_is_carried_forward_is_an_invalid_step():
    result = score_trace(PROBLEM, CARRIED, preset="fast")
    assert (result.decision, result.failure, result.suspect_step) == ("review", "invalid_step", 0)
    assert (result.answer, result.derived_answer, result.repaired_answer) == ("56", "56", "54")
    checks = [(check.verdict, check.expected) for step in result.steps for check in step.checks]
    assert checks == [("refuted", "84"), ("confirmed", None)]


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        (CARRIED, ["With the slips mended, the steps appear to give 54."]),
        (f"Note that 13 * 17 = 231.\n\n{SOUND}", []),
        ("She has 7 * 12 = 86 rolls. The answer is 301.", []),
    ],
)
def test_a_mended_answer_is_a_reason_only_if_the_slip_leads_to_the_answer(text, mended):
    result = score_trace(PROBLEM, text, preset="fast")
    assert result.basis == "proof"
    assert [reason for reason in result.reasons if "mended" in reason] == mended


@pytest.mark.parametrize("text", [SOUND, "7 * 12 - 30 = 54. The answer is 54.", "84 - 30 = 54. So 54."])
def test_a_score_just_under_the_threshold_is_not_rounded_up_to_it(text):
    accept = score_trace(PROBLEM, text, preset="fast").score + 0.001
    result = Scorer(Config(preset="fast", thresholds={"accept": accept})).score(PROBLEM, text)
    shown = next(reason for reason in result.reasons if reason.startswith("The score")).split(", ")[1]
    assert accept - 0.11 < float(shown) < accept


@pytest.mark.parametrize("samples", [[CARRIED, CARRIED, SOUND], [SOUND, SOUND, SOUND, CARRIED]])
def test_samples_do_not_make_a_slip_silent(lenient, samples):
    assert lenient.score(PROBLEM, CARRIED, samples).failure == "invalid_step"


def test_a_slip_off_the_route_to_the_answer_is_not_what_the_answer_hides(lenient):
    result = lenient.score(PROBLEM, f"Each tray weighs 12 * 13 = 150 grams.\n\n{SOUND}", gold=54)
    assert (result.failure, result.basis, result.quadrant) == ("invalid_step", "proof", "silent_failure")


@pytest.mark.parametrize(
    ("text", "reported"),
    [(MISCOPIED, None), (SOUND.replace("The answer is 54.", "\\boxed{540}"), None), (SOUND, "45")],
)
def test_a_miscopied_answer_is_an_extraction_error(text, reported):
    result = score_trace(PROBLEM, text, preset="fast", reported_answer=reported)
    assert (result.decision, result.failure) == ("review", "extraction_error")
    assert result.derived_answer == "54" != result.answer


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        ("A car holds 4 people. How many cars do 25 people need?", "25 / 4 = 6.25.\n\n\\boxed{7}"),
        (
            "A class has 40 pupils, and 5 are ill. What percent are ill?",
            "5 / 40 = 0.125.\n\n\\boxed{12.5\\%}",
        ),
        (PROBLEM, SOUND + "\n\nCheck: 54 + 30 = 84."),
        (PROBLEM, "7 * 12 = 86. Wait, that is wrong: 7 * 12 = 84. Then 84 - 30 = 54. The answer is 54."),
    ],
)
def test_rounding_checking_and_mending_are_no_faults(lenient, problem, text):
    assert lenient.score(problem, text).decision == "accept"


@pytest.mark.parametrize(
    "text", ["54", "\\boxed{54}", "The answer is 54.", "54 = 54. So it is 54. The answer is 54.", "x = 54"]
)
@pytest.mark.parametrize("samples", [None, [SOUND] * 4])
def test_a_bare_answer_is_never_accepted(lenient, text, samples):
    result = lenient.score(PROBLEM, text, samples)
    assert (result.decision, result.score, result.failure) == ("abstain", 0, None)


@pytest.mark.parametrize(
    ("text", "finish_reason", "reason"),
    [
        ("", None, "No final answer"),
        ("<think>7 * 12 = 84. Perhaps \\boxed{84}, but first I", None, "cut off"),
        (SOUND, "length", "cut off"),
        ("Let me think about this with great care. The answer is 54.", None, "0 valid interventions"),
    ],
)
def test_too_little_evidence_is_an_abstention(lenient, text, finish_reason, reason):
    result = lenient.score(PROBLEM, text, finish_reason=finish_reason)
    assert result.decision == "abstain" and reason in result.reasons[0]


def test_a_refutation_outranks_a_lack_of_evidence(lenient):
    result = lenient.score(PROBLEM, "She has 7 * 12 = 86 rolls.\n\nThen we", finish_reason="length")
    assert (result.decision, result.suspect_step, result.score, result.answer) == ("review", 0, 0, None)


@pytest.mark.parametrize(
    ("text", "samples", "failure"),
    [
        (
            SOUND.replace("The answer is 54.", "Some go stale.\n\nSo she has 977 rolls."),
            [],
            "unsupported_answer",
        ),
        (SOUND, [CARRIED, MISREAD, MISREAD], "no_consensus"),
        (SOUND, ["Note that 730 - 676 = 54. The answer is 54."], "unstable_reasoning"),
        (SOUND, [SOUND], None),
    ],
)
def test_the_weak_component_is_named(strict, text, samples, failure):
    result = strict.score(PROBLEM, text, samples)
    assert (result.decision, result.failure, result.suspect_step) == ("review", failure, None)
    assert any("under the threshold" in reason for reason in result.reasons)


def test_each_threshold_moves_the_decision(lenient):
    def decision(**thresholds):
        config = lenient.config.replace(thresholds=lenient.config.thresholds.replace(**thresholds))
        return Scorer(config).score(PROBLEM, SOUND).decision

    result = lenient.score(PROBLEM, SOUND)
    edits = len(result.counterfactuals)
    assert decision(accept=result.score) == decision(min_interventions=edits) == "accept"
    assert decision(accept=result.score + 1e-6) == decision(step=1) == "review"
    assert decision(min_interventions=edits + 1) == "abstain"


@pytest.mark.parametrize("gold", ["54", 54, 54.0, "She has 84 rolls, and 84 - 30 = 54.\n#### 54"])
@pytest.mark.parametrize(
    ("text", "correct", "quadrant"),
    [
        (SOUND, True, "faithful_success"),
        (CANCELLED, True, "silent_failure"),
        ("The answer is 54.", True, None),
        (MISCOPIED, False, "extraction_failure"),
        (trace(86, 56, answer=65), False, "overt_failure"),
        (CARRIED, False, "overt_failure"),
        ("", False, "overt_failure"),
    ],
)
def test_gold_fills_the_quadrant_and_changes_nothing_else(lenient, gold, text, correct, quadrant):
    blind = lenient.score(PROBLEM, text)
    assert (blind.answer_correct, blind.quadrant) == (None, None)
    graded = blind.model_copy(update={"answer_correct": correct, "quadrant": quadrant})
    assert lenient.score(PROBLEM, text, gold=gold) == graded


def test_a_string_steps_and_a_chat_are_one_trace():
    chat = [{"role": "user", "content": PROBLEM}, {"role": "assistant", "content": CARRIED}]
    text, *others = (
        score_trace(PROBLEM, one, preset="fast") for one in (CARRIED, CARRIED.split("\n\n"), chat)
    )
    assert others == [text, text]


def test_given_steps_are_kept_exactly():
    steps = ["", "  7 * 12 = 84.\n\n84 - 30 = 55. ", "The answer is 55."]
    result = score_trace(PROBLEM, steps, preset="fast")
    assert [step.text for step in result.steps] == steps and result.suspect_step == 1


def test_a_result_points_into_the_text_and_survives_json():
    result = Scorer(Config(preset="fast")).score(PROBLEM, CANCELLED, [SOUND], gold=54)
    assert [CANCELLED[step.start : step.end] for step in result.steps] == CANCELLED.split("\n\n")
    claims = [step.text[check.start : check.end] for step in result.steps for check in step.checks]
    assert claims == [check.claim for step in result.steps for check in step.checks] and len(claims) == 2
    assert Result.model_validate_json(result.model_dump_json()) == result
