"""Mocks that behave as hosted services and servers are documented to, with real chat templates."""

import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from rafs import Config, ModelSpec, Scorer
from rafs.errors import ConfigError, ModelError
from rafs.models import Prompt, language_model
from rafs.models.continuation import PROBE
from rafs.verifiers.judge import Judge

PROBLEM = "Tom has 3 bags with 4 apples each. He finds 2 more apples. How many apples does he have?"
TRACE = "The bags hold 3 * 4 = 12 apples.\n\nWith 2 more, he has 12 + 2 = 14 apples.\n\nThe answer is 14."
HELLO = Prompt.ask("Hello?")


def ask(spec, prompt=HELLO, **options):
    return language_model(spec).generate([prompt], **options)[0][0]


def error(status, message):
    return status, {"error": {"message": message}}, {}


def fast(**models):
    return Scorer(Config(preset="fast", models=models))


@pytest.fixture
def two_hosts(server, monkeypatch, request):
    """A generator and a judge under two names for the mock, with a default key set."""
    monkeypatch.setenv("RAFS_API_KEY", f"key-of-{request.node.name}")
    return server.spec("llama"), ModelSpec(name="qwen", base_url=server.url.replace("127.0.0.1", "localhost"))


def test_the_default_key_is_refused_for_two_servers(server, two_hosts):
    generator, judge = two_hosts
    other_port = judge.replace(base_url=f"http://127.0.0.1:{server.server_port + 1}/v1")
    named = generator.replace(api_key_env="RAFS_API_KEY")
    for first, second in [(generator, judge), (generator, other_port), (named, judge)]:
        with pytest.raises(ConfigError, match=r"two servers.*api_key_env"):
            fast(generator=first, judge=second)
    with pytest.raises(ConfigError, match="two servers"):
        Scorer(Config(preset="fast"), verifiers=[Judge(judge)], generator=language_model(generator))
    assert not server.bodies


def test_models_that_are_built_apart_do_not_share_the_default_key(server, two_hosts):
    ask(two_hosts[0])
    for other in (two_hosts[1], two_hosts[0].replace(base_url=server.url.replace("http:", "https:"))):
        with pytest.raises(ConfigError, match="two servers"):
            ask(other)
    assert len(server.bodies) == 1


def test_each_server_gets_its_own_key(server, two_hosts, monkeypatch):
    generator, judge = two_hosts
    monkeypatch.setenv("RAFS_API_KEY", "for-llama")
    monkeypatch.setenv("JUDGE_KEY", "for-qwen")
    validator = generator.replace(name="gemma")
    fast(generator=generator, validator=validator, judge=judge.replace(api_key_env="JUDGE_KEY")).score(
        PROBLEM, TRACE
    )
    sent = {
        (body["model"], one["Authorization"]) for body, one in zip(server.bodies, server.headers, strict=True)
    }
    assert sent == {("llama", "Bearer for-llama"), ("gemma", "Bearer for-llama"), ("qwen", "Bearer for-qwen")}


def test_an_openai_reasoning_model(server, caplog):
    def respond(body):
        if "generation_config" in body:
            return error(400, "Unknown parameter: 'generation_config'.")
        if "max_tokens" in body:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if body.get("temperature", 1) != 1:
            return error(400, "Unsupported value: 'temperature'. Only the default (1) value is supported.")
        if "top_p" in body:
            return error(400, "Unsupported parameter: 'top_p' is not supported with this model.")
        if "logprobs" in body:
            return error(403, "You are not allowed to request logprobs from this model")
        return "Yes.\nFirst wrong step: none"

    server.respond = respond
    judge = Judge(server.spec("o3"))
    assert (judge.verify("p", ["s"]), judge.entails([("a", "b")])) == ([0.9], [0.9])
    assert caplog.text.count("refuses the temperature") == 1
    assert ask(server.spec("o3", top_p=0.9)).text.startswith("Yes")


def test_a_model_that_writes_less_than_the_judge_allows(server):
    refusal = error(400, "max_tokens is too large: 8192. This model supports at most 4096 completion tokens")
    server.respond = lambda body: refusal if "max_tokens" in body else "First wrong step: none"
    assert Judge(server.spec()).verify("p", ["s"]) == [0.9]


def test_a_403_is_not_blamed_on_the_key(server):
    server.script(error(403, "Country not supported"))
    with pytest.raises(ModelError, match="answered 403: "):
        ask(server.spec())


def test_a_complaint_that_quotes_the_request_does_not_cost_the_temperature(server):
    server.respond = lambda body: (
        error(422, f"Extra input in {body}") if "generation_config" in body else "Hi."
    )
    ask(server.spec())
    assert server.bodies[-1]["temperature"] == 0.7


def test_thinking_that_comes_in_parts(server):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "6 * 7 = 42"}]}
    server.script(server.completion([thinking, {"type": "text", "text": "42"}]))
    reply = ask(server.spec())
    assert (reply.reasoning, reply.text) == ("6 * 7 = 42", "42")


def test_a_continuation_that_vllm_files_as_reasoning(server, caplog):
    def respond(body):
        said = body["messages"][-1]["content"]
        text = " lazy dog" if said == PROBE.prefix else f" The answer is {20 if '18' in said else 14}."
        return server.completion(None, reasoning=text)

    server.respond = respond
    result = fast(generator=server.spec(), samples=1).score(PROBLEM, TRACE)
    assert [edit.sensitivity for edit in result.counterfactuals if edit.method == "generator"] == [1]
    assert server.bodies[-1]["continue_final_message"] and "in words" not in caplog.text


@pytest.fixture
def vllm(server, small_folder, tmp_path):
    """A server with a real chat template. Gives its tokenizer's folder, and what its model reads."""
    from jinja2 import TemplateError
    from transformers import AutoTokenizer

    def start(template, *, can_tokenize=False):
        folder, read = tmp_path / template, []
        tokenizer = AutoTokenizer.from_pretrained(small_folder)
        tokenizer.chat_template = (
            Path(find_spec("trl").origin)
            .with_name("chat_templates")
            .joinpath(f"{template}.jinja")
            .read_text()
        )
        tokenizer.save_pretrained(folder)

        def respond(body):
            endpoint, continued = server.paths[-1], body.get("continue_final_message", False)
            if not (endpoint.startswith("/v1") or (can_tokenize and endpoint.endswith("tokenize"))):
                return error(404, "Not Found")
            if "tokens" in body:
                return {"prompt": tokenizer.decode(body["tokens"])}
            try:
                text = body.get("prompt") or tokenizer.apply_chat_template(
                    body["messages"],
                    tokenize=False,
                    continue_final_message=continued,
                    add_generation_prompt=not continued,
                )
            except (TemplateError, ValueError) as fault:
                return error(400, str(fault))
            if endpoint == "/tokenize":
                return {"tokens": tokenizer.encode(text)}
            read.append(text)
            reply = server.completion(" lazy dog" if text.endswith(PROBE.prefix) else " The answer is 14.")
            return reply | {"usage": {"prompt_tokens": len(tokenizer.encode(text))}}

        server.respond = respond
        return str(folder), read

    return start


PREFIXES = ["<think>\nFirst, 3 * 4 = 12", "<think>\nEasy.\n</think>\n\nFirst, 3 * 4 = 12"]


@pytest.mark.parametrize(
    ("template", "way"),
    [(template, way) for template in ("qwen3", "deepseek_r1_distill") for way in ("tokenizer", "server")]
    + [("llama3", "turn")],
)
def test_the_model_reads_a_prefix_with_thinking_as_it_was_written(vllm, server, template, way):
    folder, read = vllm(template, can_tokenize=way == "server")
    model = language_model(server.spec(tokenizer=folder if way == "tokenizer" else None))
    for prefix in PREFIXES:
        model.generate([Prompt.ask("Go.", prefix=prefix)])
        assert read[-1].endswith(prefix) and read[-1].count("<think>") == 1


@pytest.mark.parametrize("template", ["qwen3", "deepseek_r1_distill"])
def test_a_template_that_rewrites_thinking_and_cannot_be_avoided_is_reported(vllm, server, template, caplog):
    _, read = vllm(template)
    ask(server.spec(), Prompt.ask("Go.", prefix=PREFIXES[1]))
    assert "Easy." in read[-1] and "was interrupted" in read[-1] and "in words" in caplog.text


def test_thinking_whose_opening_tag_was_in_the_template_is_opened_again(vllm, server):
    _, read = vllm("qwen3", can_tokenize=True)
    fast(generator=server.spec(concurrency=1), samples=1).score(
        PROBLEM, f"{TRACE}\n</think>\n\nThe answer is 14."
    )
    assert read[-1].endswith("assistant\n<think>\nThe bags hold 3 * 4 = 18 apples.")


def test_a_template_that_refuses_a_system_turn(vllm, server, small_folder):
    folder, read = vllm("gemma")
    prompt = Prompt.ask("Hello?", system="Be brief.")
    ask(server.spec(), prompt)
    assert "user\nBe brief.\n\nHello?" in read[-1]
    for name in ("config.json", "model.safetensors"):
        shutil.copy(small_folder / name, folder)
    assert ask(folder, prompt, max_tokens=1).prompt_tokens > 10


@pytest.mark.parametrize(("context", "marks"), [(700, {"system_fingerprint": "fp_ollama"}), (1024, {})])
def test_a_prompt_that_ollama_cuts_gets_no_answer(server, caplog, context, marks):
    def respond(body):
        tokens = len(body["messages"][0]["content"]) // 2
        return server.completion("Fine.") | marks | {"usage": {"prompt_tokens": min(tokens, context)}}

    server.respond = respond
    whole, cut = (ask(server.spec(), Prompt.ask("123 " * (context // 2 + more))) for more in (-1, 20))
    assert (whole.text, cut.text, cut.finish_reason) == ("Fine.", "", "length")
    assert "OLLAMA_CONTEXT_LENGTH" in caplog.text
