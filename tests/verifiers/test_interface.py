"""A user's own verifier, through each of the three methods."""

import pytest

from rafs import Config, Scorer, Verifier, VerifierOutput
from rafs.errors import ModelError

PROBLEM = "A florist has 6 buckets of 15 tulips. She sells 23 tulips. How many tulips are left?"
SOUND = ["She has 6 * 15 = 90 tulips.", "Then 90 - 23 = 67 tulips are left.", "The answer is 67."]
ADDED = [SOUND[0], "Then 90 + 23 = 113 tulips are left.", "The answer is 113."]


def score(verifier, steps=SOUND, samples=None, support=0):
    config = Config(
        preset="fast",
        thresholds={"accept": 0, "step": 0.5, "support": support},
        fusion={"weights": {"builtin": 0, verifier.name: 1}},
    )
    return Scorer(config, verifiers=[verifier]).score(PROBLEM, steps, samples)


class UnderAHundred(Verifier):
    """Doubts each step that computes a value of over 100."""

    name = "own"

    def verify_parsed(self, traces):
        self.seen = traces
        for trace in traces:
            notes = {
                value.sentence.step: f"{value.number} is too many."
                for value in trace.derivation.values
                if value.origin == "computed" and value.number > 100
            }
            yield VerifierOutput([0.01 if at in notes else 1 for at in range(len(trace.steps))], notes=notes)


class Says:
    name = "own"

    def __init__(self, *outputs):
        self.outputs = outputs

    def verify_parsed(self, traces):
        return self.outputs


def test_a_verifier_reads_the_derivation_and_its_note_is_a_reason():
    assert score(UnderAHundred()).decision == "accept"
    result = score(UnderAHundred(), ADDED)
    assert (result.failure, result.suspect_step) == ("invalid_step", 1)
    assert "113 is too many." in result.reasons


def test_a_verifier_is_given_the_text_and_the_samples():
    own = UnderAHundred()
    score(own, samples=[ADDED])
    [trace] = own.seen
    assert (trace.problem, trace.steps) == (PROBLEM, SOUND)
    assert sorted(member.conclusion.number for member in trace.pool.members) == [67, 113]


def test_a_verifiers_support_gates_and_its_notes_say_why():
    output = VerifierOutput([1, 1, 1], support=0.01, support_notes=["These are roses."])
    result = score(Says(output), support=0.05)
    assert (result.failure, result.components.support) == ("unsupported_answer", pytest.approx(0.01))
    assert "These are roses." in result.reasons


def test_a_verifier_cannot_raise_support():
    unrelated = ["4 + 4 = 8.", "8 * 9 = 72.", "The answer is 72."]
    assert score(Says(VerifierOutput([1, 1, 1], support=1)), unrelated).components.support < 0.01


def test_a_verifiers_own_figure_for_the_trace_is_not_pooled():
    result = score(Says(VerifierOutput([0.9, 0.9, 0.9], overall=0.3)))
    assert result.components.validity == pytest.approx(0.3)


@pytest.mark.parametrize("base", [object, Verifier])
@pytest.mark.parametrize(
    "method",
    [
        {"verify": lambda self, problem, steps: [0.9, 0.1, None]},
        {"verify_batch": lambda self, traces: [[0.9, 0.1, None] for _ in traces]},
    ],
    ids=["verify", "verify_batch"],
)
def test_a_verifier_of_text_gives_the_same_result_whether_or_not_it_inherits(base, method):
    result = score(type("Own", (base,), {"name": "own"} | method)())
    assert result.suspect_step == 1 and result == score(Says(VerifierOutput([0.9, 0.1, None])))


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        ([], "judged 0 of 1"),
        ([[1, 1, 1]], "not a VerifierOutput"),
        ([VerifierOutput([1, 1, 1], support=2)], "no probability"),
        ([VerifierOutput([1, 1, 1], overall=float("nan"))], "no probability"),
    ],
)
def test_an_output_of_the_wrong_shape_is_an_error(outputs, message):
    with pytest.raises(ModelError, match=message):
        score(Says(*outputs))
