"""Proofs and estimates, under a verifier whose probabilities the tests choose."""

import pytest

from rafs import Config, Scorer
from rafs.components.validity import Validity
from rafs.result import Components
from rafs.scorer import Request
from rafs.scorer.cases import read_group
from rafs.scorer.verdict import decide

PROBLEM = "A baker has 7 trays of 12 rolls. She sells 30 rolls. How many rolls are left?"
SOUND = ["She has 7 * 12 = 84 rolls.", "Then 84 - 30 = 54 rolls are left.", "The answer is 54."]
REFUTED = [SOUND[0], "Then 84 - 20 = 54 rolls are left.", SOUND[2]]
MISCOPIED = [SOUND[0], "Then 84 - 29 = 55 rolls are left.", SOUND[2]]
UNSUPPORTED = [SOUND[0], "Some of them go stale over the weekend.", "So she keeps 977 rolls."]


class Fixed:
    name = "fixed"

    def __init__(self, validity):
        self.validity = validity

    def verify(self, problem, steps):
        return [1, self.validity, *[1] * (len(steps) - 2)][: len(steps)]


def score(steps, validity, *, samples=None, gold=54, thresholds=(), **settings):
    thresholds = {"accept": 0, "step": 0.5, "support": 0} | dict(thresholds)
    fusion = {"weights": {"builtin": 0, "fixed": 1}}
    config = Config(preset="fast", thresholds=thresholds, fusion=fusion, **settings)
    return Scorer(config, verifiers=[Fixed(validity)]).score(PROBLEM, steps, samples, gold)


def verdict(steps, probabilities, support=1.0, **notes):
    [case] = read_group([Request(PROBLEM, steps)])
    validity = Validity(probabilities, min(probabilities))
    components = Components(validity=validity.overall, support=support)
    return decide(case, validity, components, 1, Config(thresholds={"accept": 0, "step": 0.5}), **notes)


@pytest.mark.parametrize(
    ("steps", "validity", "expected"),
    [
        (SOUND, 0.9, ("accept", "estimate", None, "faithful_success")),
        (SOUND, 0.11, ("review", "estimate", "invalid_step", "suspected_failure")),
        (SOUND, 0.09, ("review", "estimate", "invalid_step", "silent_failure")),
        (MISCOPIED, 0.9, ("review", "estimate", "extraction_error", "suspected_failure")),
        (REFUTED, 0.9999, ("review", "proof", "invalid_step", "silent_failure")),
        (SOUND[2:], 0.01, ("abstain", None, None, None)),
    ],
)
def test_a_right_answer_is_a_silent_failure_only_if_that_is_proved_or_likely(steps, validity, expected):
    result = score(steps, validity)
    assert (result.decision, result.basis, result.failure, result.quadrant) == expected
    assert result.schema_version == 2
    for view in (str(result), result._repr_html_()):
        assert [basis for basis in ("proof", "estimate") if f"({basis})" in view] == [expected[1]] * bool(
            expected[1]
        )
    graded = {"answer_correct": True, "quadrant": result.quadrant}
    assert score(steps, validity, gold=None).model_copy(update=graded) == result


def test_the_base_rate_is_the_prior():
    assert score(SOUND, 0.3, base_rate=0.5).quadrant == "silent_failure"
    assert score(SOUND, 0.05, base_rate=0.01).quadrant == "suspected_failure"


def test_no_named_failure_is_a_faithful_success():
    others = ["7 + 12 + 30 = 49. The answer is 49."] * 3
    result = score(SOUND, 0.9, samples=others, thresholds={"accept": 100})
    assert (result.failure, result.quadrant) == ("no_consensus", "suspected_failure")


def test_an_estimate_is_never_the_failure_silent_failure():
    result = score(SOUND, 0.01, samples=[SOUND] * 4)
    assert result.failure == "invalid_step" and result.reasons[0].startswith("Step 1 may be")


@pytest.mark.parametrize(("validity", "suspect"), [(0.9999, None), (0.2, 1)])
def test_support_gates_whatever_the_weights(validity, suspect):
    result = score(UNSUPPORTED, validity, gold=977, thresholds={"support": 0.9}, weights={"support": 1e-9})
    assert (result.decision, result.failure, result.suspect_step) == ("review", "unsupported_answer", suspect)
    assert result.quadrant == "suspected_failure"


def test_the_gate_is_at_the_threshold_and_after_proofs_and_abstention():
    assert verdict(SOUND, [1, 1, 1], support=0.1).decision == "accept"
    assert verdict(SOUND, [1, 1, 1], support=0.099).failure == "unsupported_answer"
    assert verdict(SOUND, [1, 1, 1], support=None).failure == "unsupported_answer"
    assert verdict(REFUTED, [1, 0.01, 1], support=0).failure == "invalid_step"
    assert verdict(SOUND[2:], [1], support=0).decision == "abstain"


@pytest.mark.parametrize(
    ("validity", "support", "doubt"),
    [(0.6, 0.9, "every step is valid is estimated at 60%"), (0.9, 0.2, "the problem is estimated at 20%")],
)
def test_a_low_score_with_no_failure_is_put_down_to_the_weaker_estimate(validity, support, doubt):
    [case] = read_group([Request(PROBLEM, SOUND)])
    components, config = (
        Components(validity=validity, support=support),
        Config(thresholds={"accept": 83, "step": 0.5}),
    )
    found = decide(case, Validity([1, validity, 1], validity), components, 1, config)
    assert (found.decision, found.failure) == ("review", None)
    assert doubt in found.reasons[0]


def test_notes_are_quoted_only_where_they_explain_the_verdict():
    notes = {"notes": {0: "Seen first.", 1: "Seen second."}, "support_notes": ["30 is never used."]}

    def quoted(*arguments, **options):
        reasons = verdict(*arguments, **options, **notes).reasons
        return [reason for reason in reasons if reason.startswith(("Seen", "30 is"))]

    assert quoted(SOUND, [1, 1, 1]) == []
    assert verdict(SOUND, [1, 0.2, 1], **notes).reasons[1:] == ["Seen second."]
    assert quoted(SOUND, [1, 0.2, 1], support=0.05) == ["30 is never used.", "Seen second."]
    assert quoted(REFUTED, [1, 0.01, 1]) == []
    assert quoted(REFUTED, [0.1, 0.01, 1]) == ["Seen first."]
