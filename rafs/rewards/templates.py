"""Undoes what a chat template does to a prompt, for trainers that hand it over as rendered text."""

from bisect import bisect_left

from rafs.errors import InputError
from rafs.reading.markup import read_markup

USER_TURNS = {
    "<|im_start|>user": "<|im_end|>",
    "<|start_header_id|>user<|end_header_id|>": "<|eot_id|>",
    "<start_of_turn>user": "<end_of_turn>",
    "<｜User｜>": "<｜Assistant｜>",
    "<|start|>user<|message|>": "<|end|>",
    "<|user|>": "<|",
    "[INST]": "[/INST]",
}
"""What opens and closes the user's turn: ChatML, Llama 3, Gemma, DeepSeek, Harmony, Phi and Mistral."""
MIN_OVERLAP = 8
"""A query must hold this many of its prompt's last characters, since fewer could match by chance."""
MAX_ADDED_CHARACTERS = 64
"""Characters that decoding may add to a prompt, such as a start token."""


def user_turn(prompt: str) -> str:
    """The last thing that the user said. Numbers in a system prompt or an example are not givens."""
    for opening, closing in USER_TURNS.items():
        if opening in prompt:
            return prompt.rpartition(opening)[2].partition(closing)[0].strip()
    return prompt


def leaves_thinking_open(prompt: str, completion: str) -> bool:
    """Whether the prompt ends by opening a think block that the completion never closes."""
    ending = prompt.rstrip()
    tag = ending[ending.rfind("<") :]
    return (
        tag.endswith(">") and read_markup(tag).still_thinking and read_markup(tag + completion).still_thinking
    )


def response_in(query: str, prompt: str) -> str:
    """What follows the prompt in a query that holds both.

    The prompt may have been cut from the left, and decoding may have changed it, so the response starts
    after the longest ending of the prompt that the query holds.
    """
    prompt = prompt.rstrip()
    head = query[: len(prompt) + MAX_ADDED_CHARACTERS]
    ending = prompt[bisect_left(range(len(prompt)), True, key=lambda cut: prompt[cut:] in head) :]
    if len(ending) < min(len(prompt), MIN_OVERLAP):
        raise InputError("A query must be the prompt followed by the response; this one lacks its prompt.")
    return query[head.index(ending) + len(ending) :]
