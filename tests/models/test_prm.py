"""Tiny random models with the published architectures, against scores worked out as their cards describe."""

import json
import math
import shutil
import string
import subprocess
import sys
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import save_file
from transformers import (
    AutoTokenizer,
    LlamaConfig,
    LlamaForCausalLM,
    LlamaTokenizer,
    MistralConfig,
    MistralForCausalLM,
    Qwen2Config,
    Qwen2ForTokenClassification,
    Qwen2Model,
)

from rafs import Config, Scorer, score_trace, score_traces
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


def tiny(tokenizer, kind=Qwen2Config, **settings):
    torch.manual_seed(0)
    sizes = {
        "hidden_size": WIDTH,
        "intermediate_size": 32,
        "num_attention_heads": 2,
        "num_key_value_heads": 2,
    }
    return kind(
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


def test_the_two_classes_of_a_whole_trace_do_not_pass_for_two_steps(server, qwen):
    server.script({"data": [{"data": [0.3, 0.7]}]})
    with pytest.raises(ModelError, match="no score for each step"):
        pooled(server, qwen).verify(PROBLEM, STEPS[:2])


def test_the_qwen_opening_does_not_depend_on_the_chat_template(qwen, tmp_path):
    folder = shutil.copytree(qwen[0], tmp_path / "copy")
    (folder / "chat_template.jinja").write_text("<|im_start|>assistant")
    copy, original = (ProcessRewardModel(str(name)).verify(PROBLEM, STEPS) for name in (folder, qwen[0]))
    assert copy == original


NOT_FOUND = (404, {"detail": "Not Found"}, {})


def test_skywork_is_asked_at_embeddings_where_there_is_no_pooling(server, qwen):
    server.respond = lambda body: (
        NOT_FOUND
        if server.paths[-1] == "/pooling"
        else {"data": [{"embedding": [0.5] * len(body["input"][0])}]}
    )
    model = ProcessRewardModel(pooled(server, qwen).spec.replace(format="skywork"))
    for _ in range(2):
        assert model.verify(PROBLEM, STEPS) == pytest.approx([1 / (1 + math.exp(-0.5))] * 3)
    assert server.paths == ["/pooling", "/v1/embeddings", "/v1/embeddings"]


def test_a_served_classifier_is_read_by_its_labels(server, tokenizer, tmp_path):
    labels = {"id2label": {0: "good", 1: "bad"}, "architectures": ["Qwen2ForTokenClassification"]}
    tiny(tokenizer, **labels).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    server.respond = lambda body: {"data": [{"data": [[0.8, 0.2]] * len(body["input"])}]}
    assert pooled(server, [str(tmp_path)]).verify(PROBLEM, STEPS) == [0.8] * 3


@pytest.fixture(scope="module")
def shepherd(tmp_path_factory):
    """A Mistral with a SentencePiece tokenizer, which puts a space before any text that it is given."""
    merges = [("▁", "к"), ("▁к", "и"), ("▁", "+"), ("▁", "-"), ("▁", "S")]
    pieces = ["<unk>", "<s>", "</s>", *"▁ки\n", *string.printable[:94], *map("".join, merges)]
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    tokenizer = LlamaTokenizer(vocab=vocabulary, merges=merges, add_bos_token=True)
    model = MistralForCausalLM(tiny(tokenizer, MistralConfig)).eval()
    folder = tmp_path_factory.mktemp("models") / "math-shepherd-mistral-7b-prm"
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    signs, tag = tokenizer.encode("+ -")[1:], tokenizer.encode("ки")[-1]

    def at_tags(ids):
        return model(torch.tensor([ids])).logits[0, torch.tensor(ids) == tag][:, signs].softmax(-1)

    return str(folder), tokenizer, at_tags


def test_math_shepherd_here_and_served_as_good_and_bad(shepherd, server):
    name, tokenizer, at_tags = shepherd
    steps = ["6 * 4 = 24 ки jars.", *STEPS[1:]]
    solution = "\n".join(f"Step {number}: {step} ки" for number, step in enumerate(steps, 1))
    ids = tokenizer.encode(f"{PROBLEM} {solution}")
    expected = at_tags(ids)[1:, 0].tolist()
    assert ProcessRewardModel(name).verify(PROBLEM, steps) == pytest.approx(expected, abs=TOLERANCE)

    server.respond = lambda body: {"data": [{"data": at_tags(body["input"]).tolist()}]}
    labelled = [f"Step 7: {step}" for step in steps]
    assert pooled(server, shepherd).verify(PROBLEM, labelled) == pytest.approx(expected)
    assert server.bodies[0]["input"] == ids


def test_rlhflow_here_and_behind_completions(tokenizer, tmp_path, server):
    model, folder = (
        LlamaForCausalLM(tiny(tokenizer, LlamaConfig)).eval(),
        tmp_path / "Llama3.1-8B-PRM-Mistral-Data",
    )
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    signs = [tokenizer.encode(sign)[-1] for sign in "+-"]
    turns, prompts = [], []
    for step in [f"{PROBLEM} {STEPS[0]}", *STEPS[1:]]:
        turns += [{"role": "user", "content": step}, {"role": "assistant", "content": "+"}]
        ids = tokenizer.apply_chat_template(turns)["input_ids"]
        prompts.append(ids[: -1 - ids[::-1].index(signs[0])])

    def next_signs(ids):
        return model(torch.tensor([ids])).logits[0, -1].log_softmax(-1)[signs]

    def respond(body):
        if "input" in body:
            return NOT_FOUND
        listed = dict(zip("+-", next_signs(body["prompt"]).tolist(), strict=True))
        logprobs = {"tokens": ["+"], "token_logprobs": [listed["+"]], "top_logprobs": [listed]}
        return {"choices": [{"text": "+", "finish_reason": "length", "logprobs": logprobs}]}

    server.respond = respond
    expected = [next_signs(ids).softmax(-1)[0].item() for ids in prompts]
    for verifier in (ProcessRewardModel(str(folder)), pooled(server, [str(folder)])):
        assert verifier.verify(PROBLEM, STEPS) == pytest.approx(expected, abs=TOLERANCE)
    assert [body["prompt"] for body in server.bodies[1:]] == prompts
    here = ProcessRewardModel(str(folder)).verify_batch(AWKWARD)
    assert list(map(len, here)) == [len(steps) for _, steps in AWKWARD]


def test_accurate_is_default_with_the_reward_model(qwen):
    config = Config(preset="accurate", models={"prm": qwen[0]})
    [result] = score_traces([{"problem": PROBLEM, "trace": STEPS}], config=config)
    assert result == Scorer(verifiers=[qwen[0]]).score(PROBLEM, STEPS)
    assert result.models["verifier"] == qwen[0] and not result.calibrated
    assert Scorer(config, verifiers=[qwen[0]]).verifier_names == [qwen[0]]
    assert Scorer(config.replace(preset="default")).verifier_names == []


def test_accurate_from_the_command_line_is_calibrated_once_it_has_been(qwen, save, tmp_path):
    rows = [
        {"problem": f"What is {n} times 3?", "trace": f"{n} * 3 = {3 * n + n % 2}.", "label": n % 2 - 1}
        for n in range(10, 50)
    ]
    start, output = save(f"[models]\nprm = '{qwen[0]}'", "start.toml"), tmp_path / "fitted.toml"
    options = ["--preset", "accurate", "--config", start, "--rate", "0.2", "-o", output]
    subprocess.run([sys.executable, "-m", "rafs", "calibrate", save(rows), *options], check=True)
    config = Config.from_toml(output)
    assert (config.preset, config.calibrated_for) == ("accurate", (qwen[0],))
    assert Scorer(config).score(PROBLEM, STEPS).calibrated


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """A machine with no GPU and so many gigabytes free, on which a request to the hub fails."""

    def unreachable(*_, **__):
        raise OSError("the hub was asked")

    def build(memory, disk):
        monkeypatch.setattr("torch.cuda.is_available", lambda: False)
        monkeypatch.setattr("rafs.models.capacity._CONTAINER_LIMIT", tmp_path / "no-limit")
        monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=memory * 10**9))
        monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=disk * 10**9))
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        monkeypatch.setattr("huggingface_hub.hf_hub_download", unreachable)

    return build


@pytest.mark.parametrize(
    ("memory", "disk", "message"),
    [(8, 100, r"needs about \d+ GB of memory.*8 GB are free"), (64, 5, "download of about 15 GB.*5 GB free")],
)
def test_accurate_fails_before_any_download_where_it_cannot_fit(machine, caplog, memory, disk, message):
    machine(memory, disk)
    with pytest.raises(ModelError, match=f"Qwen2.5-Math-PRM-7B.*{message}"):
        score_trace(PROBLEM, STEPS, preset="accurate")
    assert "Downloading" not in caplog.text


def test_accurate_says_what_it_will_download(machine, caplog):
    machine(64, 100)
    with pytest.raises(ModelError, match="the hub was asked"):
        score_trace(PROBLEM, STEPS, preset="accurate")
    assert "Downloading Qwen/Qwen2.5-Math-PRM-7B, about 15.2 GB" in caplog.text
