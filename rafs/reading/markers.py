"""The markers that each family of models puts around its turns, its thinking and its answer."""

from typing import NamedTuple


class Markers(NamedTuple):
    """One family's markers, as literal text. A marker that several families share is listed once."""

    user: tuple[str, str] | None = None
    """What opens and closes the user's turn. `<|` stands for whichever special token comes next."""
    opens: tuple[str, ...] = ()
    """These open a think block."""
    closes: tuple[str, ...] = ()
    """These close a think block."""
    stops: tuple[str, ...] = ()
    """The model chose to stop here."""
    answer: tuple[str, str] | None = None
    """What opens and closes the final answer."""
    box: tuple[str, str] | None = None
    """What opens and closes a box around the answer."""
    others: tuple[str, ...] = ()
    """These only have to be kept out of the sentences. Any token of the form `<|name|>` already is."""


START = "\0"
"""Before a marker that counts only at the start of a trace, because elsewhere it is an ordinary word."""

_THINK_TAGS = ("think", "thinking", "thought", "reasoning")

FAMILIES = {
    "plain tags": Markers(
        opens=tuple(f"<{name}>" for name in _THINK_TAGS),
        closes=tuple(f"</{name}>" for name in _THINK_TAGS),
        stops=("</s>", "<|endoftext|>"),
        answer=("<answer>", "</answer>"),
        others=("<solution>", "</solution>", "<response>", "</response>", "<s>", "<pad>"),
    ),
    "plain tags, in full": Markers(answer=("<final_answer>", "</final_answer>")),
    "ChatML (Qwen, OLMo, Nemotron, LFM, SmolLM)": Markers(
        user=("<|im_start|>user", "<|im_end|>"),
        stops=("<|im_end|>",),
        others=("<|im_start|>assistant", "<|im_start|>system"),
    ),
    "Cohere": Markers(
        user=("<|USER_TOKEN|>", "<|END_OF_TURN_TOKEN|>"),
        opens=("<|START_THINKING|>",),
        closes=("<|END_THINKING|>",),
        stops=("<|END_OF_TURN_TOKEN|>",),
    ),
    "DeepSeek": Markers(user=("<｜User｜>", "<｜Assistant｜>"), stops=("<｜end▁of▁sentence｜>",)),
    "GAOKAO-Bench": Markers(stops=("<eoa>",), others=("<eoe>",)),
    "Gemma 1 to 3": Markers(
        user=("<start_of_turn>user", "<end_of_turn>"),
        stops=("<end_of_turn>", "<eos>"),
        others=("<start_of_turn>model", "<start_of_turn>", "<bos>"),
    ),
    "Gemma 4": Markers(
        user=("<|turn>user", "<turn|>"),
        opens=("<|channel>thought",),
        closes=("<channel|>",),
        stops=("<turn|>",),
        others=("<|turn>model", "<|turn>system", f"{START}thought\n"),
    ),
    "GLM, Phi and Zephyr": Markers(
        user=("<|user|>", "<|"), box=("<|begin_of_box|>", "<|end_of_box|>"), others=("[gMASK]", "<sop>")
    ),
    "gpt-oss": Markers(
        user=("<|start|>user<|message|>", "<|"),
        opens=("<|channel|>analysis<|message|>",),
        closes=("<|channel|>final<|message|>",),
        stops=("<|return|>",),
        others=("<|start|>assistant", "<|start|>system", "<|channel|>commentary"),
    ),
    "gpt-oss, without its special tokens": Markers(
        opens=(f"{START}analysis", "assistantanalysis"),
        closes=(f"{START}final", "assistantfinal"),
        others=("assistantcommentary",),
    ),
    "HTML and LaTeX lists": Markers(
        others=(
            *(f"<{side}{name}>" for name in ("p", "ol", "ul", "li", "div") for side in ("", "/")),
            *(f"\\{side}{{{name}}}" for name in ("enumerate", "itemize") for side in ("begin", "end")),
            *("<br>", "<br/>", "<br />"),
        )
    ),
    "Idefics and SmolVLM": Markers(user=("User: ", "<end_of_utterance>"), stops=("<end_of_utterance>",)),
    "Inkling": Markers(
        user=("<|message_user|><|content_text|>", "<|end_message|>"),
        opens=("<|content_thinking|>",),
        closes=("<|content_text|>",),
        stops=("<|content_model_end_sampling|>",),
    ),
    "Kimi": Markers(opens=("◁think▷",), closes=("◁/think▷",)),
    "Laguna": Markers(user=("<user>", "</user>"), stops=("</assistant>",), others=("<assistant>",)),
    "Llama 3": Markers(
        user=("<|start_header_id|>user<|end_header_id|>", "<|eot_id|>"),
        stops=("<|eot_id|>", "<|end_of_text|>"),
        others=("<|start_header_id|>assistant", "<|start_header_id|>system"),
    ),
    "Mistral": Markers(user=("[INST]", "[/INST]"), opens=("[THINK]",), closes=("[/THINK]",)),
    "Muse": Markers(
        opens=(f"{START}to=self", "<|start|>assistant to=self"),
        closes=(f"{START}to=user", "<|start|>assistant to=user", "assistant to=user"),
        stops=("<|eot|>",),
    ),
    "Phi-4": Markers(user=("<|im_start|>user<|im_sep|>", "<|im_end|>")),
    "s1": Markers(
        opens=("<|im_start|>think", f"{START}think\n"), closes=("<|im_start|>answer", "\nanswer\n")
    ),
    "Seed": Markers(opens=("<seed:think>",), closes=("</seed:think>",), stops=("<seed:eos>",)),
    "Sky-T1 and OpenThinker": Markers(opens=("<|begin_of_thought|>",), closes=("<|end_of_thought|>",)),
}

USER_TURNS = [family.user for family in FAMILIES.values() if family.user]
ANSWER_TAGS = dict(family.answer for family in FAMILIES.values() if family.answer)
BOXES = dict(family.box for family in FAMILIES.values() if family.box)
