import subprocess
import sys

import pytest
from transformers import AutoModelForTextEncoding, AutoTokenizer

from rafs import Config, Scorer, VerifierOutput, score_trace, score_traces
from rafs.errors import ModelError

PROBLEM = "Ann is taller than Ben. Ben is taller than Cal. Who is the shortest?"
TULIPS = (
    "A florist has 6 buckets of 15 tulips. She sells 23 tulips. How many tulips are left?",
    "She has 6 * 15 = 90 tulips. Then 90 - 23 = 67 tulips are left. The answer is 67.",
)
STORY = "Ann is taller than Ben, and Ben is taller than Cal. So Cal is shorter than both of the others."
RETOLD = "Ben stands above Cal, and Ann stands above Ben. That puts Cal below everybody else."
UNRELATED = "The harvest came late that year. Rain had flooded all the lower fields."
ENDING = " Therefore the shortest is \\boxed{\\text{Cal}}."
TOLERANCE = 0.1


def test_fast_imports_no_model_library():
    script = """
import sys
import rafs
assert not {"numpy", "scipy", "sympy"} & sys.modules.keys()
rafs.score_trace("Solve 2x + 6 = 14.", "2x = 8. So x = 4.", ["It is plainly so. It is 4."], preset="fast")
assert not {"torch", "transformers", "sentence_transformers", "huggingface_hub"} & sys.modules.keys()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr


def test_default_names_its_models_and_leaves_arithmetic_to_the_exact_checks():
    result = score_trace("Take 9 from 6 times 7.", "6 * 7 = 44.\n\n44 - 9 = 33.\n\nThe answer is 33.")
    assert (result.failure, result.suspect_step, result.calibrated) == ("silent_failure", 0, True)
    assert result.models == Config().models.model_dump(include={"nli", "embedding", "encoder"})


def test_default_reads_whether_a_conclusion_in_prose_follows():
    def support(premise, preset="default"):
        problem = "Ann has 3 baskets of 4 cats. What is the first prime number after her number of cats?"
        trace = f"Ann has 3 * 4 = 12 cats. {premise} So the first prime after that is \\boxed{{13}}."
        return score_trace(problem, trace, preset=preset).components.support

    affirmed, denied = "The first prime after that is thirteen.", "No prime after that is thirteen."
    assert support(affirmed) > support(denied)
    assert support(affirmed) / support(affirmed, "fast") > support(denied) / support(denied, "fast")


def test_default_tells_a_retold_story_from_an_unrelated_one():
    retold, unrelated = (
        score_trace(PROBLEM, STORY + ENDING, [other + ENDING]).components.stability
        for other in (RETOLD, UNRELATED)
    )
    by_words = score_trace(PROBLEM, STORY + ENDING, [RETOLD + ENDING], preset="fast").components.stability
    assert retold > max(unrelated, by_words)


def test_default_is_the_same_alone_and_in_a_batch():
    traces = [story + ENDING for story in (STORY, RETOLD, UNRELATED)]
    alone = score_trace(PROBLEM, traces[0], traces[:0:-1])
    batched = score_traces([{"problem": PROBLEM, "trace": trace} for trace in traces], workers=1)[0]
    assert batched.score == pytest.approx(alone.score, abs=TOLERANCE) and batched.decision == alone.decision


@pytest.mark.parametrize("role", ["nli", "embedding"])
def test_a_model_that_cannot_be_loaded_is_an_error_every_time(tmp_path, role):
    scorer = Scorer(Config(models={role: str(tmp_path)}))
    for _ in range(2):
        with pytest.raises(ModelError, match=tmp_path.name):
            scorer.score(PROBLEM, STORY + ENDING, [RETOLD + ENDING])


def test_a_copy_of_the_encoder_in_a_folder_gives_the_same_score(tmp_path):
    name = Config().models.encoder
    for part in (AutoModelForTextEncoding, AutoTokenizer):
        part.from_pretrained(name).save_pretrained(tmp_path)
    copied = Scorer(Config(models={"encoder": str(tmp_path)})).score(*TULIPS)
    assert copied.components == score_trace(*TULIPS).components
    assert copied.components != score_trace(*TULIPS, preset="fast").components


def test_another_encoder_is_refused_and_so_is_a_missing_one(tmp_path):
    with pytest.raises(ModelError, match="is no copy of it"):
        Scorer(Config(models={"encoder": Config().models.embedding}))
    with pytest.raises(ModelError, match=tmp_path.name):
        Scorer(Config(models={"encoder": str(tmp_path)}))


def test_another_embedding_model_leaves_the_weights_of_default_in_use():
    other = Scorer(Config(models={"embedding": "never/loaded"}))
    assert other.score(*TULIPS).components == score_trace(*TULIPS).components


class Unsure:
    """Leaves support in doubt, which is when `default` reads the prose."""

    name = "unsure"

    def verify_parsed(self, traces):
        return [VerifierOutput([1] * len(trace.steps), support=0.6) for trace in traces]


def test_default_finds_prose_about_another_subject_unsupported():
    problem = "A florist has 6 buckets of 15 tulips. She sells 23 tulips. How many tulips are left?"
    flowers = (
        "The florist fills every bucket with fresh flowers, giving 6 * 15 = 90 tulips."
        " Customers buy some of her stock, so 90 - 23 = 67 tulips remain. The answer is 67."
    )
    ferries = (
        "The ferry crossed the stormy channel 6 * 15 = 90 times before winter."
        " Engine trouble cancelled several voyages, so the captain logged 90 - 23 = 67. The answer is 67."
    )

    def is_unsupported(preset, trace):
        result = Scorer(Config(preset=preset), verifiers=[Unsure()]).score(problem, trace)
        return result.failure == "unsupported_answer"

    assert is_unsupported("default", ferries)
    assert not is_unsupported("default", flowers) and not is_unsupported("fast", ferries)
