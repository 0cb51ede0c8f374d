"""Each family's markers, as its chat template writes them and as a trainer strips them."""

from importlib.util import find_spec
from pathlib import Path

import pytest
from transformers.utils.chat_template_utils import render_jinja_template

from rafs.reading import read_trace
from rafs.reading.prompts import user_turn
from rafs.rewards.templates import leaves_thinking_open

PROBLEM = "A crate holds 8 rows of 6 jars, and 5 break. How many are left?"
THINKING = "8 * 6 = 48, so the answer is 48. Hmm, some broke."
REPLY = "That leaves 48 - 5 = 43 jars."
SENTENCES = ["8 * 6 = 48, so the answer is 48.", "Hmm, some broke.", REPLY]

TEMPLATES = sorted((Path(find_spec("trl").origin).parent / "chat_templates").glob("*.jinja"))


def sentences(read):
    return [read.text[start:end] for start, end in read.sentences]


def rendered(template, wrap):
    """The prompt, and the model's turn after it."""
    question = [{"role": "user", "content": wrap(PROBLEM)}]
    reply = {"role": "assistant", "content": wrap(REPLY)}
    reply |= dict.fromkeys(("reasoning", "reasoning_content", "thinking"), THINKING)
    options = {"chat_template": template, "bos_token": "", "eos_token": "</s>", "enable_thinking": True}
    prompt = render_jinja_template([question], add_generation_prompt=True, **options)[0][0]
    chat = render_jinja_template([[*question, reply]], **options)[0][0]
    asked, answered = prompt.partition(PROBLEM)[2], chat.partition(PROBLEM)[2]
    # Some templates open a think block in the prompt, and leave it out of a finished turn.
    header = next(filter(answered.startswith, (asked, asked.rpartition("<")[0])), "")
    return prompt, answered.removeprefix(header)


def test_trl_ships_templates():
    assert len(TEMPLATES) > 20


@pytest.mark.parametrize("path", TEMPLATES, ids=lambda path: path.stem)
def test_a_chat_template_of_trl_is_undone(path):
    template = path.read_text(encoding="utf-8")
    takes_parts = path.stem.startswith(("idefics", "llava", "smolvlm"))
    prompt, turn = rendered(template, lambda text: [{"type": "text", "text": text}] if takes_parts else text)
    assert user_turn(prompt) == PROBLEM
    read = read_trace(turn, problem=PROBLEM)
    assert (read.answer, read.cut_off) == ("43", False)
    if THINKING in turn:
        assert sentences(read) == SENTENCES
        assert read.sentences[1].end <= read.thinking_end <= read.sentences[2].start
    else:
        assert sentences(read) == [REPLY]


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("analysis", "assistantfinal"),
        ("", "assistantfinal"),
        ("[THINK]", "[/THINK]"),
        ("<THINK>", "</THINK>"),
        ("◁think▷", "◁/think▷"),
        ("<|im_start|>think\n", "\n<|im_start|>answer\n"),
        ("think\n", "\nanswer\n"),
        (" to=self", "assistant to=user"),
        ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
        ("<|begin_of_thought|>", "<|end_of_thought|><|begin_of_solution|>"),
    ],
)
def test_the_reply_is_told_from_the_thinking(opening, closing):
    read = read_trace(opening + THINKING + closing + REPLY)
    assert (sentences(read), read.answer) == (SENTENCES, "43")
    assert read.text[read.thinking_end :].endswith(REPLY)
    assert read_trace(opening + THINKING).cut_off == bool(opening)


@pytest.mark.parametrize("start", ["analysis shows that", "finally", "think of", "final answer:"])
def test_a_marker_that_is_a_word_is_not_taken_from_prose(start):
    read = read_trace(f"{start} 43.")
    assert (sentences(read), read.thinking_end, read.cut_off) == ([f"{start} 43."], 0, False)


@pytest.mark.parametrize("content", ["43", "$43$", "\\boxed{43}"])
def test_a_glm_box_is_a_box(content):
    read = read_trace(f"It has <|begin_of_box|>{content}<|end_of_box|> jars, which is 5 fewer.")
    assert read.answer == "43"
    assert read_trace("It has <|begin_of_box|>4").cut_off


@pytest.mark.parametrize("opening", ["<think>\n", "[THINK]", "<|channel>thought\n", "<|im_start|>think\n"])
def test_a_prompt_may_open_the_think_block(opening):
    assert leaves_thinking_open(PROBLEM + opening, THINKING)
    assert not leaves_thinking_open(f"{PROBLEM} Start with {opening} as usual.", THINKING)
