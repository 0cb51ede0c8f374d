import json

import pytest

from rafs.models import ModelSpec
from rafs.models.families import shared_families


def shared(*specs):
    first, second = (ModelSpec(**spec) for spec in specs)
    assert shared_families(first, second) == shared_families(second, first)
    return shared_families(first, second)


def served(name, **settings):
    return {"name": name, "base_url": "http://127.0.0.1:1/v1"} | settings


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Qwen/Qwen2.5-Math-PRM-7B", "qwq:32b", {"qwen"}),
        ("Skywork/Skywork-o1-Open-PRM-Qwen-2.5-1.5B", "Qwen/Qwen3-8B", {"qwen"}),
        ("deepseek-ai/DeepSeek-R1-Distill-Llama-8B", "meta-llama/Llama-3.1-8B", {"llama"}),
        ("deepseek-ai/DeepSeek-R1-Distill-Llama-8B", "deepseek-chat", {"deepseek"}),
        ("o3-mini", "openai/gpt-oss-20b", {"gpt"}),
        ("HuggingFaceTB/SmolLM2-1.7B-Instruct", "meta-llama/Llama-3.1-8B", set()),
        ("dolphin-mixtral", "microsoft/phi-4", set()),
        ("house-model", "House-Model", {"house-model"}),
        ("house-model", "other-model", set()),
    ],
)
def test_by_name(first, second, expected):
    assert shared(served(first), served(second)) == expected


def test_a_folder_with_no_telling_name_goes_by_its_config(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "qwen2"}))
    assert shared({"name": str(tmp_path)}, served("Qwen/Qwen3-8B")) == {"qwen"}
    assert shared({"name": str(tmp_path)}, served("gemma-3")) == set()


def test_a_copy_in_a_folder_is_kin_to_its_original(local, small_folder):
    assert shared({"name": str(small_folder)}, {"name": local.name})


def test_a_stated_family_wins():
    assert shared(served("house-model", family="Qwen2.5"), served("qwen3")) == {"qwen"}
    assert shared(served("qwen3", family="ours"), served("qwen3")) == set()
