"""Runs the guide's recipes as they are printed."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from rafs.rewards import Rewarder

GUIDE = (Path(__file__).parents[2] / "docs/rewards.md").read_text(encoding="utf-8")
PROBLEM, WORKING = "Take 8 from 5 times 6.", "5 * 6 = 30. 30 - 8 = 22."

SCORE_TRACES = f"""
from verifiers.v1.graph import MessageNode
from verifiers.v1.trace import AgentInfo, TraceTask

task = MathsTask(MathsData(prompt={PROBLEM!r}, answer="22"))
reply = MessageNode(message=vf.AssistantMessage(content="22", reasoning_content={WORKING!r}), sampled=True)
rewards = []
for fields in ({{"nodes": [reply]}}, {{"nodes": [reply], "stop_condition": "max_output_tokens"}}, {{}}):
    seed = TraceTask(type="MathsTask", data=task.data)
    trace = vf.Trace(task=seed, agent=AgentInfo(config=vf.AgentConfig()), **fields)
    asyncio.run(task.score(trace))
    rewards.append(trace.rewards["rafs"].value)
print(rewards)
"""


def recipe(holding):
    (code,) = (code for code in re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL) if holding in code)
    return code


def test_the_first_example():
    exec(recipe("reward.result.reasons"), names := {})
    assert (names["reward"].value, names["reward"].rank) == (0.8, "refuted")


def test_a_reward_file_with_options():
    exec(recipe("partial("), names := {})
    reply = names["reward_func"]([f"{PROBLEM} {WORKING}"], [PROBLEM], ["7"])
    assert reply["rewards"] == Rewarder().reward(PROBLEM, WORKING).value


def test_the_recipe_for_verifiers(trainers):
    script = recipe("import verifiers") + SCORE_TRACES
    printed = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": trainers}
    )
    expected = Rewarder().reward(PROBLEM, {"reasoning": WORKING, "content": "22"}, "22").value
    assert json.loads(printed) == pytest.approx([expected, 0, 0])
