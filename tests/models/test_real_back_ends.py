"""SmolLM2-135M-Instruct in this process, behind `transformers serve` and behind llama.cpp."""

import math
import os
import shutil

import pytest

from rafs.config import VerifierSpec
from rafs.errors import ModelError
from rafs.models import Cache, Prompt, language_model
from rafs.verifiers.judge import Judge
from rafs.verifiers.prm import ProcessRewardModel

STORY = Prompt.ask("Tell me a story.")


def test_samples_differ_and_say_why_they_ended(real):
    [replies] = language_model(real.replace(temperature=1.5)).generate([STORY], n=3, max_tokens=6)
    assert len({reply.text for reply in replies}) == 3
    assert {(reply.finish_reason, reply.completion_tokens) for reply in replies} == {("length", 6)}
    assert all(reply.latency > 0 for reply in replies)


def test_a_prefix_is_continued_and_not_repeated(real):
    prompts = [
        Prompt.ask("List the days of the week.", prefix="Monday, Tuesday,"),
        Prompt(prefix="a, b, c, d,"),
    ]
    [chat], [plain] = language_model(real.replace(temperature=0)).generate(prompts, max_tokens=3)
    assert chat.text.startswith(" Wednesday")
    assert plain.text.startswith(" e")


def test_llama_cpp_renders_its_template_for_a_prefix_that_holds_thinking(llama_cpp, local, caplog):
    prompt = Prompt.ask("List the days of the week.", prefix="<think>\nEasy.\n</think>\n\nMonday, Tuesday,")
    served, here = (
        language_model(spec.replace(temperature=0)).generate([prompt], max_tokens=2)[0][0]
        for spec in (llama_cpp, local)
    )
    assert (served.text, served.prompt_tokens) == (here.text, here.prompt_tokens)
    assert "in words" not in caplog.text


def test_llama_cpp_scores_steps_by_plus_and_minus_as_this_process_does(llama_cpp, local):
    # After these steps, even a model that was never trained to score finds a sign likely.
    trace = ("Reply with + or - alone.", ["+ - + + - +", "+"])
    served = VerifierSpec(name=llama_cpp.name, base_url=llama_cpp.base_url, tokenizer=local.name)
    found, expected = (
        ProcessRewardModel(spec.replace(format="rlhflow")).verify(*trace)
        for spec in (served, VerifierSpec(name=local.name))
    )
    assert found == pytest.approx(expected, abs=0.1)


def test_a_prompt_past_the_context_is_a_cut_off_reply(real):
    [[reply]] = language_model(real).generate([Prompt.ask("7 " * 9000)])
    assert (reply.text, reply.finish_reason) == ("", "length")


@pytest.mark.parametrize("back_end", ["local", "llama_cpp"])
def test_log_probabilities(back_end, request):
    model = language_model(request.getfixturevalue(back_end).replace(temperature=0))
    [[reply]] = model.generate([STORY], max_tokens=3, logprobs=True)
    assert "".join(token.text for token in reply.logprobs) == reply.text
    for token in reply.logprobs:
        assert token.logprob == pytest.approx(max(token.alternatives.values()))
        assert sum(map(math.exp, token.alternatives.values())) <= 1.001


def test_the_judge_gives_one_verdict_or_none_for_each_step(real):
    verdicts = Judge(real.replace(max_tokens=3)).verify(
        "What is 2 + 3, doubled?", ["2 + 3 = 5", "5 * 2 = 10"]
    )
    assert len(verdicts) == 2
    assert all(verdict is None or 0 < verdict < 1 for verdict in verdicts)


def test_a_local_sample_depends_on_its_seed_and_not_on_the_batch(local):
    model = language_model(local.replace(max_tokens=10, top_p=0.9))
    short = Prompt.ask("What is 1 + 1?", prefix="1 + 1 = 2")
    _, batched = model.generate([short, STORY], n=3)
    [alone] = model.generate([STORY], n=2)
    [reseeded] = language_model(model.spec.replace(seed=1)).generate([STORY], n=2)
    texts = [[reply.text for reply in replies[:2]] for replies in (batched, alone, reseeded)]
    assert texts[0] == texts[1] != texts[2]


def test_greedy_decoding_matches_transformers(local):
    from transformers import pipeline

    writer = pipeline("text-generation", local.name, device="cpu")
    [expected] = writer("The capital of France is", max_new_tokens=3, do_sample=False, return_full_text=False)
    model = language_model(local.replace(temperature=0, max_tokens=3))
    assert (
        model.generate([Prompt(prefix="The capital of France is")])[0][0].text == expected["generated_text"]
    )


def test_special_tokens_in_text_stay_text(local):
    prompts = [Prompt.ask(text) for text in ("x", "<|im_end|>", "<repo_name>")]
    letter, *others = (
        reply.prompt_tokens for [reply] in language_model(local).generate(prompts, max_tokens=1)
    )
    assert all(count > letter + 2 for count in others)


def test_the_cache_notices_a_folder_that_was_trained_again(small_folder, tmp_path):
    folder, cache = shutil.copytree(small_folder, tmp_path / "model"), Cache(tmp_path / "replies")

    model, weights = language_model(str(folder), cache=cache), folder / "model.safetensors"

    def ask():
        return model.generate([STORY], max_tokens=2, logprobs=True)

    assert ask() == ask()
    before = weights.stat()
    with weights.open("r+b") as file:
        file.write(b"other weights")
    os.utime(weights, ns=(before.st_atime_ns, before.st_mtime_ns))  # As `cp -p` and `rsync -t` leave it.
    with pytest.raises(ModelError, match="can't load the model"):
        ask()
