"""Finds the code, the tool calls and their output in a trace, and sets them apart from its prose."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rafs.maths.words import word_set
from rafs.reading.spans import Span, trimmed

Kind = Literal["prose", "code", "output"]

MAX_LEAD = 120
"""The longest remark, such as "Running it prints:", that can join a plain fence to the code before it."""

_PROGRAMMING = word_set(
    "python python3 py ipython sympy sage repl tool_code tool_call code javascript js typescript ts c cpp "
    "java csharp go rust ruby r julia matlab octave mathematica wolfram haskell bash sh shell sql calculator"
)
_PRINTED = word_set("output outputs stdout result tool_output tool_outputs tool_result execution_result")
_CODE_TAGS = (
    "code|python|llm-code|execute|calculator|gadget|tool|tool_call|tool_use|tool_code|function_calls?"
)
_OUTPUT_TAGS = (
    "output|result|interpreter|observation|llm-code-output|tool_response|tool_result|tool_output"
    "|function_results?|function_response|execution_results?"
)
_TOKENS: dict[str, tuple[Kind, str, str]] = {
    "harmony_call": (
        "code",
        r"<\|channel\|>\w++ to=[^<]{1,80}+(?:<\|constrain\|>\w++)?<\|message\|>",
        r"<\|call\|>",
    ),
    "harmony_output": (
        "output",
        r"<\|start\|>[\w.]++ to=assistant(?:<\|channel\|>\w++)?<\|message\|>",
        r"<\|end\|>",
    ),
    "llama_call": ("code", r"<\|python_tag\|>", r"<\|eo[mt]_id\|>"),
    "llama_output": ("output", r"<\|start_header_id\|>ipython<\|end_header_id\|>", r"<\|eot_id\|>"),
    "deepseek_call": (
        "code",
        r"<｜tool▁call▁begin｜>(?:\w*+<｜tool▁sep｜>(?:\w++\n```json)?)?",
        "`*+<｜tool▁call▁end｜>",
    ),
    "deepseek_output": ("output", "<｜tool▁output▁begin｜>", "<｜tool▁output▁end｜>"),
    "mistral_call": ("code", r"\[TOOL_CALLS\](?:\w++\[ARGS\])?", r"</s>|(?=\[TOOL_)|\Z"),
    "mistral_output": ("output", r"\[TOOL_RESULTS\]", r"\[/TOOL_RESULTS\]"),
}
"""Each family's special tokens: what they enclose, the opener and the closer."""

_OPENER = re.compile(
    r"(?P<fence>```++)(?P<label>[\w+#-]*+)[^\n`]{0,40}+\n"
    rf"|<(?P<tag>(?P<code>{_CODE_TAGS})|{_OUTPUT_TAGS})(?: [^<>\n]{{0,120}}+)?>|"
    + "|".join(f"(?P<{name}>{opener})" for name, (_, opener, _) in _TOKENS.items())
)
_MAY_OPEN = re.compile(rf"<(?:[|｜]|(?:{_CODE_TAGS})[ >])")
_LOOKS_LIKE_CODE = re.compile(
    r"^[ \t]*+(?:(?:from [\w.]++ )?import \w|def \w++\(|print\(|>>> |(?:for|while) [^\n]{1,120}:\n[ \t])"
    r'|"(?:arguments|parameters)":',
    re.MULTILINE,
)
_ANNOUNCES_OUTPUT = re.compile(
    r"\A\W*+\Z|\b(?:outputs?|prints?|returns|result|gives)\b[^.\d]*+\Z", re.IGNORECASE
)


class Block(NamedTuple):
    """Code or output at `start:end`, whose `body` is what stands between its fences or tags."""

    kind: Kind
    start: int
    end: int
    body: Span


def find_blocks(text: str) -> list[Block]:
    """Find the code and the output, in time linear in the length.

    A fence that holds only maths, text or JSON is prose. So is an output with no code before it.

    Args:
        text: A trace.

    Returns:
        The blocks in order. One that is never closed runs to the end of the text.

    Example:
        >>> text = "<code>print(6 * 7)</code> <result>42</result>"
        >>> [(block.kind, text[slice(*block.body)]) for block in find_blocks(text)]
        [('code', 'print(6 * 7)'), ('output', '42')]
    """
    if "```" not in text and "[TOOL_" not in text and not _MAY_OPEN.search(text):
        return []
    blocks: list[Block] = []
    position, unclosed = 0, set()
    while opener := _OPENER.search(text, position):
        position, closing = opener.end(), _closer(opener)
        closer = None if closing in unclosed else re.compile(closing).search(text, position)
        stop, end = closer.span() if closer else (len(text), len(text))
        if closer is None:
            unclosed.add(closing)
            # What nothing closes was cut off if code follows it, and otherwise is a stray tag.
            if not (
                opener["label"] in _PROGRAMMING
                or _LOOKS_LIKE_CODE.search(text[position : position + MAX_LEAD])
            ):
                continue
        kind = _kind(text, opener, stop, blocks[-1] if blocks else None)
        if kind != "prose":
            blocks.append(Block(kind, opener.start(), end, trimmed(text, position, stop)))
        if kind != "prose" or opener["fence"]:
            position = end
    return blocks


def _closer(opener: re.Match[str]) -> str:
    if opener["fence"]:
        return "```++"
    return f"</{opener['tag']}>" if opener["tag"] else _TOKENS[str(opener.lastgroup)][2]


def _kind(text: str, opener: re.Match[str], stop: int, before: Block | None) -> Kind:
    awaits_output = before is not None and before.kind == "code"
    follows = before is not None and opener.start() - before.end <= MAX_LEAD
    lead = text[before.end : opener.start()] if before and follows else "."
    if opener["fence"]:
        label = opener["label"].lower()
        if label in _PRINTED:
            return "output" if before else "prose"
        if label in _PROGRAMMING or _LOOKS_LIKE_CODE.search(text[opener.end() : stop]):
            return "code"
        return "output" if awaits_output and follows and _ANNOUNCES_OUTPUT.search(lead) else "prose"
    if opener["code"]:
        return "code"
    if opener["tag"] in ("output", "result"):  # Some models put their final answer in these.
        return "output" if awaits_output and follows else "prose"
    kind = "output" if opener["tag"] else _TOKENS[str(opener.lastgroup)][0]
    return kind if before or kind == "code" else "prose"


def block_at(blocks: Sequence[Block], offset: int) -> Block | None:
    """The block that holds this character."""
    index = bisect_right(blocks, offset, key=lambda block: block.start) - 1
    return blocks[index] if index >= 0 and offset < blocks[index].end else None


def blanked(text: str, blocks: Sequence[Block]) -> str:
    """The text with a semicolon and spaces in place of each block, so that no formula runs across one."""
    pieces, position = [], 0
    for block in blocks:
        pieces += [text[position : block.start], ";".ljust(block.end - block.start)]
        position = block.end
    return "".join([*pieces, text[position:]])


def outside_code(sentences: Sequence[Span], blocks: Sequence[Block]) -> Sequence[Span]:
    """The sentences that may state an answer: those of the prose and the output."""
    if not blocks:
        return sentences
    return [one for one in sentences if not (block := block_at(blocks, one.start)) or block.kind != "code"]


def set_apart(
    text: str, steps: list[Span], sentences: list[Span], blocks: Sequence[Block], *, regroup: bool
) -> tuple[list[Span], list[Span]]:
    """The steps and sentences with each block's body as one sentence, and its fences or tags in none.

    With `regroup`, steps that share a block are joined. Otherwise a block is cut at the steps' edges.
    """
    if not blocks:
        return steps, sentences
    if regroup:
        steps = list(_joined(steps, blocks))
    found = [piece for sentence in sentences for piece in _prose_of(text, sentence, blocks)]
    for step in steps:
        for block in _overlapping(blocks, step):
            if (start := max(block.body.start, step.start)) < (end := min(block.body.end, step.end)):
                found.append(trimmed(text, start, end))
    found = sorted(one for one in found if one.start < one.end)
    if regroup:
        steps = [
            step for step in steps if bisect_left(found, (step.start,)) < bisect_left(found, (step.end,))
        ]
    return steps, found


def _overlapping(blocks: Sequence[Block], span: Span) -> Sequence[Block]:
    first = bisect_right(blocks, span.start, key=lambda block: block.end)
    return blocks[first : bisect_left(blocks, span.end, key=lambda block: block.start)]


def _joined(steps: Sequence[Span], blocks: Sequence[Block]) -> Iterator[Span]:
    """The steps, each widened to the whole of the blocks that it touches."""
    current = None
    for step in steps:
        if own := _overlapping(blocks, step):
            step = Span(min(step.start, own[0].start), max(step.end, own[-1].end))
        if current and step.start < current.end:
            step = Span(current.start, step.end)
        elif current:
            yield current
        current = step
    if current:
        yield current


def _prose_of(text: str, sentence: Span, blocks: Sequence[Block]) -> Iterator[Span]:
    start = sentence.start
    for block in _overlapping(blocks, sentence):
        if start < block.start:
            yield trimmed(text, start, block.start)
        start = block.end
    if start < sentence.end:
        yield trimmed(text, start, sentence.end)
