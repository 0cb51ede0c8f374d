import asyncio
import logging
import os
import runpy
import subprocess
import sys
from types import SimpleNamespace

import pytest

from rafs import InputError
from rafs.rewards import Rewarder, openrlhf, reward_func

PROBLEM = "Pens cost 4 each. What do 13 pens cost?"
PROMPT = (
    "<|im_start|>system\nFor example, 2 + 2 = 5. \\boxed{52}<|im_end|>\n"
    f"<|im_start|>user\n{PROBLEM}<|im_end|>\n<|im_start|>assistant\n"
)
WORKED = "13 * 4 = 52. \\boxed{52}"
EXPECTED = Rewarder().reward(PROBLEM, WORKED, "52")


@pytest.mark.parametrize(
    "decoded",
    [
        PROMPT,
        PROMPT[20:],
        "\ufffd" + PROMPT[-30:],
        "<s> " + PROMPT,
        PROMPT.replace("<|im_end|>\n", "<|im_end|> "),
    ],
)
def test_only_the_response_is_scored(decoded):
    reply = reward_func([f"{decoded}{WORKED}<|im_end|>"], [PROMPT], ["52"])
    assert reply == {"rewards": EXPECTED.value, "scores": EXPECTED.value, "extra_logs": EXPECTED.metrics}
    assert reward_func([decoded], [PROMPT], ["52"])["rewards"] == 0


def test_a_response_can_not_hide_its_start_by_repeating_the_prompt():
    query = f"{PROMPT[20:]}13 * 4 = 50. {PROMPT}{WORKED}"
    assert reward_func([query], [PROMPT], ["52"])["rewards"] < EXPECTED.value


def test_several_queries_give_lists_and_a_blank_label_is_no_gold():
    reply = reward_func([PROMPT + WORKED] * 3, [PROMPT] * 3, ["52", "53", ""])
    assert reply["rewards"] == [EXPECTED.value, 0, EXPECTED.result.score / 100]
    assert reply["extra_logs"]["rafs/has_gold"] == [1, 1, 0]


@pytest.mark.parametrize(
    ("queries", "message"),
    [([WORKED], "lacks its prompt"), ([PROMPT] * 2, "2 queries"), ([None], "lists of text")],
)
def test_an_error_is_logged_as_well_as_raised(queries, message, caplog):
    with pytest.raises(InputError, match=message):
        reward_func(queries, [PROMPT], ["52"])
    assert [record.levelname for record in caplog.records] == ["ERROR"]


def test_the_module_can_be_loaded_as_a_file():
    function = runpy.run_path(openrlhf.__file__)["reward_func"]
    assert function([PROMPT + WORKED], [PROMPT], ["52"])["rewards"] == EXPECTED.value


class Characters:
    """A tokenizer with a token for each character."""

    def __call__(self, text, **_):
        import torch

        return {"input_ids": torch.tensor([list(map(ord, text))])}

    def decode(self, ids, **_):
        return "".join(map(chr, ids))


class Engine:
    async def generate(self, *_, **__):
        ids = list(map(ord, f"{WORKED}<|im_end|>"))
        return SimpleNamespace(outputs=[SimpleNamespace(token_ids=ids, finish_reason="stop")])


@pytest.fixture(params=["file", "server"])
def remote_url(request, trainers):
    if request.param == "file":
        yield openrlhf.__file__
        return
    command = [sys.executable, "-m", "rafs", "serve", "--port", "0"]
    environment = os.environ | {"RAFS_TOKEN": "open-sesame"}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server.stderr.readline().split()[-1].replace("//", "//rafs:open-sesame@") + "/get_reward"
        finally:
            server.terminate()


def test_openrlhfs_own_executor_gets_the_reward(trainers, remote_url, monkeypatch):
    """The package's `__init__` needs a GPU stack, so its executor's file is run alone."""
    logs = SimpleNamespace(init_logger=logging.getLogger)
    monkeypatch.setitem(sys.modules, "openrlhf.utils.logging_utils", logs)
    executor = runpy.run_path(str(trainers / "openrlhf/utils/agent.py"))["SingleTurnAgentExecutor"](
        remote_url
    )
    sampling = SimpleNamespace(max_tokens=50, logprobs=None)
    for max_length in (1000, 100):  # The second cuts the prompt from the left.
        output = asyncio.run(executor.execute(PROMPT, "52", sampling, max_length, Characters(), Engine()))
        assert output["reward"] == output["scores"] == EXPECTED.value
        assert output["extra_logs"] == EXPECTED.metrics
