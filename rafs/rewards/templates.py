"""Undoes what a chat template does to a prompt, for trainers that hand it over as rendered text."""

from bisect import bisect_left

from rafs.errors import InputError
from rafs.reading.markup import read_markup

MIN_OVERLAP = 8
"""A query must hold this many of its prompt's last characters, since fewer could match by chance."""
MAX_ADDED_CHARACTERS = 64
"""Characters that decoding may add to a prompt, such as a start token. No marker is longer."""


def opens_thinking(prompt: str) -> bool:
    """Whether the prompt ends by opening a think block."""
    ending = prompt.rstrip()[-MAX_ADDED_CHARACTERS:]
    markup = read_markup(ending)
    return markup.still_thinking and markup.passages[-1].start == len(ending)


def leaves_thinking_open(prompt: str, completion: str) -> bool:
    """Whether the prompt ends by opening a think block that the completion never closes."""
    ending = prompt.rstrip()[-MAX_ADDED_CHARACTERS:]
    return opens_thinking(prompt) and read_markup(ending + completion).still_thinking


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
