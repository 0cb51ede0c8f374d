"""Tiny random models with the published architectures, against scores worked out as their cards describe."""

import json
import math

import pytest
import torch
from safetensors.torch import save_file
from transformers import AutoTokenizer, Qwen2Config, Qwen2ForTokenClassification, Qwen2Model

from rafs.config import VerifierSpec
from rafs.errors import ModelError
from rafs.models import Cache
from rafs.verifiers.prm import ProcessRewardModel

PROBLEM = "A crate holds 6 jars. How many jars are in 4 crates, less 5?"
STEPS = ["6 * 4 = 24 jars.", "Then 24 - 5 = 19.", "The answer is 19."]
SYSTEM = "Please reason step by step, and put your final answer within \\boxed{}."
WIDTH, CONTEXT, TOLERANCE = 16, 192, 0.02


@pytest.fixture(scope="module")
def tokenizer(small_folder):
    tokenizer = AutoTokenizer.from_pretrained(small_folder)
    tokenizer.add_tokens(["<extra_0>"])
    return tokenizer


def tiny(tokenizer, **settings):
    torch.manual_seed(0)
    sizes = {
        "hidden_size": WIDTH,
        "intermediate_size": 32,
        "num_attention_heads": 2,
        "num_key_value_heads": 2,
    }
    return Qwen2Config(
        vocab_size=len(tokenizer),
        num_hidden_layers=1,
        max_position_embeddings=CONTEXT,
        initializer_range=0.2,
        **sizes | settings,
    )


def publish(folder, tokenizer, architecture, head, prefix, *, pickled=False):
    """A checkpoint laid out as on the hub, with remote code that fails if it is run."""
    config = tiny(tokenizer, architectures=[architecture], auto_map={"AutoModel": "remote.Model"})
    backbone = Qwen2Model(config).eval()
    head = head()
    weights = backbone.state_dict(prefix="model.") | head.state_dict(prefix=prefix)
    config.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    (folder / "remote.py").write_text("raise SystemExit('remote code ran')")
    if pickled:
        torch.save(weights, folder / "pytorch_model.bin")
    else:
        save_file(weights, folder / "model.safetensors")
    return lambda ids: head(backbone(torch.tensor([ids])).last_hidden_state[0]).detach()


@pytest.fixture(scope="module")
def qwen(tokenizer, tmp_path_factory):
    def head():
        return torch.nn.Sequential(torch.nn.Linear(WIDTH, WIDTH), torch.nn.ReLU(), torch.nn.Linear(WIDTH, 2))

    folder = tmp_path_factory.mktemp("prm")
    return str(folder), publish(folder, tokenizer, "Qwen2ForProcessRewardModel", head, "score.")


def after_each_step(tokenizer, opening):
    ids, places = tokenizer.encode(opening), []
    for step in STEPS:
        ids += tokenizer.encode(step) + tokenizer.encode("\n")
        places.append(len(ids) - 1)
    return ids, places


def test_qwen(qwen, tokenizer):
    name, forward = qwen
    turns = {"system": SYSTEM, "user": PROBLEM, "assistant": "".join(f"{step}<extra_0>" for step in STEPS)}
    ids = tokenizer.apply_chat_template([{"role": r, "content": c} for r, c in turns.items()])["input_ids"]
    at_separators = torch.tensor(ids) == tokenizer.convert_tokens_to_ids("<extra_0>")
    expected = forward(ids).softmax(-1)[at_separators, 1].tolist()
    assert ProcessRewardModel(name).verify(PROBLEM, STEPS) == pytest.approx(expected, abs=TOLERANCE / 4)


def test_skywork(tokenizer, tmp_path):
    forward = publish(
        tmp_path,
        tokenizer,
        "Qwen2ForRewardModel",
        lambda: torch.nn.Linear(WIDTH, 1),
        "v_head.summary.",
        pickled=True,
    )
    ids, places = after_each_step(tokenizer, f"{tokenizer.bos_token}{PROBLEM}\n")
    expected = forward(ids)[places, 0].sigmoid().tolist()
    assert ProcessRewardModel(str(tmp_path)).verify(PROBLEM, STEPS) == pytest.approx(expected, abs=TOLERANCE)


@pytest.mark.parametrize(("labels", "valid"), [(["LABEL_0", "LABEL_1"], 1), (["Correct", "Incorrect"], 0)])
def test_token_classifier(tokenizer, tmp_path, labels, valid):
    model = Qwen2ForTokenClassification(tiny(tokenizer, id2label=dict(enumerate(labels)))).eval()
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    ids, places = after_each_step(tokenizer, tokenizer.bos_token + PROBLEM)
    expected = model(torch.tensor([ids])).logits[0, places].softmax(-1)[:, valid].tolist()
    assert ProcessRewardModel(str(tmp_path)).verify(PROBLEM, STEPS) == pytest.approx(expected, abs=TOLERANCE)


AWKWARD = [
    (PROBLEM + "<extra_0>", ["a <extra_0> b\n\nc<extra_0>", "", "<|im_end|>\0\ud800"]),
    (PROBLEM, [f"Step {n} gives {n * n}." for n in range(150)]),
    (PROBLEM * 50, ["Start.", "1 + " * 2000, "End."]),
    (PROBLEM, []),
]


def test_one_score_a_step_alone_or_in_a_batch(qwen):
    model = ProcessRewardModel(qwen[0])
    for trace, scores in zip(AWKWARD, model.verify_batch(AWKWARD), strict=True):
        assert len(scores) == len(trace[1]) and all(0 < score < 1 for score in scores)
        assert scores == pytest.approx(model.verify(*trace), abs=TOLERANCE)


def test_a_language_model_is_refused(local):
    with pytest.raises(ModelError, match="no trained head"):
        ProcessRewardModel(local.name).verify(PROBLEM, STEPS[:2])


def test_a_classifier_with_a_missing_head_or_many_classes_is_refused(tokenizer, tmp_path):
    publish(tmp_path / "headless", tokenizer, "Qwen2ForTokenClassification", torch.nn.Identity, "")
    with pytest.raises(ModelError, match="no trained weights for score"):
        ProcessRewardModel(str(tmp_path / "headless")).verify(PROBLEM, STEPS)
    Qwen2ForTokenClassification(tiny(tokenizer, num_labels=9)).save_pretrained(tmp_path / "tagger")
    with pytest.raises(ModelError, match="9 outputs"):
        ProcessRewardModel(str(tmp_path / "tagger")).verify(PROBLEM, STEPS)


def pooled(server, qwen, cache=None):
    return ProcessRewardModel(VerifierSpec(name="prm", base_url=server.url, tokenizer=qwen[0]), cache=cache)


@pytest.mark.parametrize("shape", ["step probabilities", "token probabilities", "token logits"])
def test_pooling_endpoint_agrees_with_the_local_model(server, qwen, tokenizer, tmp_path, shape):
    def respond(body):
        assert len(body["input"]) <= CONTEXT
        rows = qwen[1](body["input"])
        if "step" in shape:
            rows = rows[torch.tensor(body["input"]) == tokenizer.convert_tokens_to_ids("<extra_0>")]
        return {"data": [{"data": (rows if "logits" in shape else rows.softmax(-1)).tolist()}]}

    server.respond = respond
    traces = [(PROBLEM, STEPS), *AWKWARD[:2]]
    found = pooled(server, qwen, Cache(tmp_path)).verify_batch(traces)
    for served, here in zip(found, ProcessRewardModel(qwen[0]).verify_batch(traces), strict=True):
        assert served == pytest.approx(here, abs=TOLERANCE)
    assert set(server.paths) == {"/pooling"}
    server.script(None)
    assert pooled(server, qwen, Cache(tmp_path)).verify_batch(traces) == found


@pytest.mark.parametrize("data", [[[0.5, 0.5]] * 2, [[0.1] * 64] * 3, [[math.nan, 1]] * 3, None])
def test_pooled_output_that_is_not_step_scores_is_an_error(server, qwen, data):
    server.script((200, json.dumps({"data": [{"data": data}]}).encode(), {}))
    with pytest.raises(ModelError, match="no score for each step"):
        pooled(server, qwen).verify(PROBLEM, STEPS)
