"""Finds the think tags and chat tokens that frame what a model wrote."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rafs.reading.markers import ANSWER_TAGS, FAMILIES, START, USER_TURNS
from rafs.reading.spans import Span

_ROLES = {
    **dict.fromkeys(ANSWER_TAGS, "answers"),
    **dict.fromkeys(ANSWER_TAGS.values(), "has answered"),
    **{closing: "others" for _, closing in USER_TURNS if closing.endswith((">", "]"))},
    **{opening: "user" for opening, _ in USER_TURNS if opening.startswith(("<", "["))},
    **{
        marker: role
        for role in ("others", "opens", "closes", "stops")
        for family in FAMILIES.values()
        for marker in getattr(family, role)
    },
}
_ROLE_OF = {marker.removeprefix(START).lower(): role for marker, role in _ROLES.items()}


def _any_of(markers: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(markers, key=len, reverse=True)))


_WORDS = [marker for marker in _ROLES if marker[0] not in f"<[◁{START}"]
_TAGS = (
    rf"<(?i:{_any_of(marker[1:] for marker in _ROLES if marker[0] == '<')}|[|｜][\w▁]{{1,40}}[|｜]>"
    r"|/?step(?:[ _]?\d{1,2}| \w{1,8}=\S{1,8}?)?>)"
    rf"|{_any_of(marker for marker in _ROLES if marker[0] in '[◁')}"
    r"|ки(?<=\sки)(?=\s|$)"  # Math-Shepherd's end of a step, and no Russian word's ending.
    r"|\[(?<=\.\[)\^?\d{1,2}\](?:\[\^?\d{1,2}\])*+(?=\s|$)"  # Citations. Before a stop, `[1]` may be a list.
)
_TAG = re.compile(_TAGS)
_TAG_OR_WORD = re.compile(f"{_TAGS}|{_any_of(_WORDS)}")
# `analysisWe need` and `think` on a line of its own are markers; `analysis shows` and `finally` are prose.
_LEADING = re.compile(
    rf"\s*+({_any_of(marker[1:] for marker in _ROLES if marker[0] == START)})"
    r"(?:(?<=\n)|(?![a-z\s:,.])|(?=[\s\S]*assistantfinal))"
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
    """What the last `<answer>` tag holds."""
    first_reply: int
    """The offset after the first closing think tag, or 0."""
    turn_ends: list[Span]
    """The tags that end the model's turn or open the user's."""


def read_markup(text: str) -> Markup:
    """Find the tags in one pass."""
    passages, turn_ends, position, thinking, answer = [], [], 0, False, None
    first_reply = thinking_end = 0
    for start, end in _markers(text):
        passages.append(Span(position, start))
        position = end
        role = _ROLE_OF.get(text[start:end].lower(), "others")
        if answer and role != "others":
            answer = Span(answer.start, min(answer.end, start))
        if role == "closes":
            first_reply, thinking_end = first_reply or end, end
        elif role == "answers":
            answer = Span(end, len(text))
        elif role in ("stops", "user"):
            turn_ends.append(Span(start, end))
        if role != "others":
            thinking = role == "opens"
    passages.append(Span(position, len(text)))
    return Markup(passages, thinking_end, thinking, answer, first_reply, turn_ends)


def _markers(text: str) -> Iterator[tuple[int, int]]:
    leading = _LEADING.match(text)
    if leading:
        yield leading.span(1)
    # Markers that start with a letter slow the search down, so it takes them only if the text has one.
    pattern = _TAG_OR_WORD if any(word in text for word in _WORDS) else _TAG
    for tag in pattern.finditer(text, leading.end() if leading else 0):
        yield tag.span()
