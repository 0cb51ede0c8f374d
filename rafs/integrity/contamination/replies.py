"""Splits a reply into its thinking, its preamble and its solution."""

import re
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from rafs.integrity.contamination.patches import Change, patch_start, read_patch
from rafs.integrity.contamination.syntax import is_python
from rafs.reading import read_trace
from rafs.reading.markup import read_markup

Kind = Literal["patch", "code", "prose"]

TOKEN = re.compile(r"\w+|\S")
# How much of a reply is read to tell whether it opens with reasoning.
OPENING_TOKENS = 100
# About one sentence. "Let me fix it:" is not reasoning.
MIN_REASONING_TOKENS = 8
LONG_PREAMBLE_TOKENS = 40
"""A shorter one may only announce the patch, so it needs a word of analysis too."""

_ANALYSIS = frozenset(
    "analyse analysed analysing analysis analyze analyzed analyzing because cause caused causes "  # noqa: SIM905
    "consider fails first happens however let look looking need needs occurs reason since think "
    "understand why".split()
)
_FENCE = "```"
_PROSE_FENCES = ("latex", "tex", "math", "text", "output")
_PYTHON_FENCES = ("python", "python3", "py")
_PYTHON_FILE = "solution.py"


@dataclass(frozen=True)
class ParsedReply:
    """A reply's parts. Code and prose are stored as lines added to one file, like a patch."""

    kind: Kind
    changes: dict[str, Change]
    preamble: str = ""
    thought: bool = False


def parse_reply(text: str) -> ParsedReply:
    """Extract the patch, or else the code, or else the prose. Drafts in a think block are ignored."""
    markup = read_markup(text)
    # A patch can quote think tags, and its lines begin with a mark or a space.
    before = text[: markup.thinking_end]
    quoted = patch_start(text.splitlines()[:1]) == 0 or before.rpartition("\n")[2].startswith(("+", "-"))
    end = 0 if quoted else markup.thinking_end
    thought = any(text[start:stop].strip() for start, stop in markup.passages if stop < end)
    lines = text[end:].splitlines()

    if (start := patch_start([line.removeprefix("<patch>") for line in lines])) is not None:
        patch = [lines[start].removeprefix("<patch>"), *lines[start + 1 :]]
        return ParsedReply("patch", read_patch(patch), "\n".join(lines[:start]), thought)
    if blocks := _code_blocks(lines):
        _, language, code = max(reversed(blocks), key=lambda block: len(block[2]))
        path = _PYTHON_FILE if language in _PYTHON_FENCES or is_python("\n".join(code)) else ""
        return ParsedReply("code", {path: Change(code)}, "\n".join(lines[: blocks[0][0]]), thought)
    if is_python(text[end:]):
        return ParsedReply("code", {_PYTHON_FILE: Change(lines)}, "", thought)
    return ParsedReply("prose", {"": Change(lines)}, text[end:], thought)


def opens_with_reasoning(parts: ParsedReply) -> bool:
    """Whether the first 100 tokens reason, or go straight to the patch or the answer."""
    if parts.thought:
        return True
    preamble = parts.preamble
    if parts.kind == "prose" and (answer := read_trace(preamble).answer_span):
        preamble = preamble[: answer.start]
    tokens = [token[0].lower() for token in islice(TOKEN.finditer(preamble), OPENING_TOKENS)]
    analyses = parts.kind == "prose" or not _ANALYSIS.isdisjoint(tokens)
    return len(tokens) >= (MIN_REASONING_TOKENS if analyses else LONG_PREAMBLE_TOKENS)


def _code_blocks(lines: list[str]) -> list[tuple[int, str, list[str]]]:
    """Each fenced block's first line, language and code. The longest is the solution: others show its use."""
    fences = [index for index, line in enumerate(lines) if line.lstrip().startswith(_FENCE)]
    blocks = [
        (start, lines[start].strip("` \t").lower(), lines[start + 1 : end])
        for start, end in zip(fences[::2], [*fences[1::2], len(lines)], strict=False)
    ]
    return [block for block in blocks if block[2] and block[1] not in _PROSE_FENCES]
