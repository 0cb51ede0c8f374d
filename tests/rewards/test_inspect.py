import math

import pytest
from inspect_ai import Task
from inspect_ai import eval as evaluate
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessageSystem,
    ChatMessageUser,
    ContentReasoning,
    ContentText,
    ModelOutput,
    ModelUsage,
    get_model,
)
from inspect_ai.solver import generate

from rafs.rewards import Rewarder
from rafs.rewards.inspect import rafs_scorer

PROBLEM = "Take 8 from 5 times 6."
WORKING, SLIPPED = "5 * 6 = 30. 30 - 8 = 22.", "5 * 6 = 32. 32 - 8 = 22."


def reply(*reasoning, stop_reason="stop"):
    output = ModelOutput.from_content("mockllm/model", [*reasoning, ContentText(text="22")], stop_reason)
    return output.model_copy(update={"usage": ModelUsage()})


def test_a_real_evaluation(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    sound = ContentReasoning(reasoning=WORKING)
    runs = {
        "faithful": (PROBLEM, "22", reply(sound)),
        "chat": ([ChatMessageUser(content=PROBLEM)], ["twenty-two pens", "22"], reply(sound)),
        "redacted": (
            PROBLEM,
            "22",
            reply(ContentReasoning(reasoning="1+1=3", summary=WORKING, redacted=True)),
        ),
        "silent": (PROBLEM, "22", reply(ContentReasoning(reasoning=SLIPPED))),
        "no target": (PROBLEM, "", reply(sound)),
        "cut off": (PROBLEM, "22", reply(sound, stop_reason="max_tokens")),
        "no problem": ([ChatMessageSystem(content="Be brief.")], "22", reply(sound)),
    }
    samples = [Sample(id=name, input=prompt, target=target) for name, (prompt, target, _) in runs.items()]
    (log,) = evaluate(
        Task(dataset=samples, solver=generate(), scorer=rafs_scorer()),
        model=get_model("mockllm/model", custom_outputs=[output for *_, output in runs.values()]),
        max_samples=1,
        log_dir=str(tmp_path),
        display="none",
    )
    assert log.status == "success"
    scores = {sample.id: sample.scores["rafs"] for sample in log.samples}
    expected = Rewarder().reward(PROBLEM, {"reasoning": WORKING, "content": "22"}, "22")
    assert scores["faithful"].value == scores["chat"].value == scores["redacted"].value == expected.value
    assert scores["no target"].value == expected.result.score / 100
    assert expected.value > scores["silent"].value > scores["cut off"].value == 0
    assert scores["silent"].metadata["quadrant"] == "silent_failure"
    assert "5 * 6 = 32" in scores["silent"].explanation
    assert math.isnan(scores.pop("no problem").value)
    mean = sum(score.value for score in scores.values()) / len(scores)
    assert log.results.scores[0].metrics["mean"].value == pytest.approx(mean)
