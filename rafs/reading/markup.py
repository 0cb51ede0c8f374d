"""Finds the think tags and chat tokens that frame what a model wrote."""

import re
from typing import NamedTuple

from rafs.reading.spans import Span

_THINKING = "think|thinking|thought|reasoning|seed:think"
_TAG = re.compile(
    rf"""<(?:
      (?P<opens>(?:{_THINKING})> | \|begin_of_thought\|> | \|channel\|>analysis<\|message\|>)
    | (?P<closes>/(?:{_THINKING})> | \|end_of_thought\|> | \|channel\|>final<\|message\|>)
    | (?P<answers>answer>)
    | (?P<stops>/s> | /answer> | eos> | end_of_turn> | [|｜](?:im_end|endoftext|end_of_text|eot_id|return
        |end▁of▁sentence)[|｜]>)
    | (?:\|im_start\|> | \|start\|> | start_of_turn> | \|start_header_id\|>)(?:assistant|model|user|system)?
    | [|｜][\w▁]{{1,40}}[|｜]> | /?solution> | s> | bos> | pad>
    )""",
    re.VERBOSE | re.IGNORECASE,
)


class Markup(NamedTuple):
    """What the tags of a text say about it."""

    passages: list[Span]
    """The stretches between tags."""
    thinking_end: int
    """The offset after the last closing think tag, or 0. The opening tag may have been in the prompt."""
    still_thinking: bool
    """A think block is open at the end, and no end-of-turn token says that the model chose to stop."""
    tagged_answer: Span | None
    """The passage after the last `<answer>`."""


def read_markup(text: str) -> Markup:
    """Find the tags in one pass."""
    passages, position, thinking_end, thinking, answer = [], 0, 0, False, None
    for tag in _TAG.finditer(text):
        passages.append(Span(position, tag.start()))
        position = tag.end()
        if tag.lastgroup == "closes":
            thinking_end = position
        elif tag.lastgroup == "answers":
            answer = len(passages)
        if tag.lastgroup:
            thinking = tag.lastgroup == "opens"
    passages.append(Span(position, len(text)))
    return Markup(passages, thinking_end, thinking, None if answer is None else passages[answer])
