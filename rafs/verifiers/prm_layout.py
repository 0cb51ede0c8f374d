"""How a trace is laid out for a process reward model, in as many passes as its context needs."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rafs.errors import ModelError
from rafs.models.runtime import read_config
from rafs.models.tokens import Encoder
from rafs.verifiers.prm_formats import PrmFormat, head_outputs

QWEN_SEPARATOR = "<extra_0>"
# Written out, because the checkpoint's chat template may not end the assistant's header with its newline.
QWEN_OPENING = (
    "<|im_start|>system\nPlease reason step by step, and put your final answer within \\boxed{}.<|im_end|>\n"
    "<|im_start|>user\n",
    "<|im_end|>\n<|im_start|>assistant\n",
)
SHEPHERD_TAG = "ки"

_STEP_LABEL = re.compile(r"\AStep \d+: *")
# Stands for a user's text while a chat template is rendered.
_SLOT = "\ue000"


class Mark(NamedTuple):
    """The place of a separator, and the step that is scored there: `None` if it is only context."""

    position: int
    step: int | None


class Window(NamedTuple):
    """The input of one pass. Scores are read at the marks, never found by searching for the separator."""

    ids: list[int]
    marks: list[Mark]


class Layout:
    """Lays traces out as one kind of model was trained to see them.

    Attributes:
        outputs: How many outputs the head has, and which of them stands for a valid step.
    """

    def __init__(self, checkpoint: str, form: PrmFormat, *, separator: str, context: int) -> None:
        encoder = self._encoder = Encoder(checkpoint, reserved=[QWEN_SEPARATOR])
        self.format, self.context = form, context
        self.outputs = head_outputs(form, read_config(checkpoint))
        # The markup before and after the problem; and after each step, up to its mark and beyond it.
        self._frame = (encoder.tokenizer.bos_token or "", "")
        separator = {"qwen": QWEN_SEPARATOR, "skywork": "\n"}.get(form, separator)
        beyond = ""
        if form == "qwen":
            self._frame = QWEN_OPENING
        elif form == "rlhflow":
            opening, separator, beyond = _turn_markup(encoder)
            self._frame = (opening, "")
        is_tagged = form == "math-shepherd"
        self._separator = self._after_tag(f" {SHEPHERD_TAG}") if is_tagged else encoder.markup(separator)
        self._beyond = encoder.markup(beyond)
        if form == "qwen" and len(self._separator) != 1:
            raise ModelError(f"its tokenizer has no {QWEN_SEPARATOR} token")
        if not self._separator:
            raise ModelError(
                f"its tokenizer drops the separator {separator!r}: set the one it was trained with"
            )

    @property
    def signs(self) -> list[int]:
        """The tokens of `+` and `-`, as the model writes them after a step."""
        if self.format == "math-shepherd":
            return [self._after_tag(f" {sign}")[-1] for sign in "+-"]
        return [self._encoder.markup(sign)[-1] for sign in "+-"]

    def windows(self, problem: str, steps: Sequence[str]) -> Iterator[Window]:
        """Passes that between them score every step.

        A trace that fits takes one. Otherwise each pass repeats the problem, and gives up to half of the rest
        to the steps just before its own. A step longer than that half is scored in pieces.
        """
        opening = self._opening(problem)
        room = self.context - len(opening)
        pieces = self._pieces([self._step(index, step) for index, step in enumerate(steps)], room)
        new = 0
        while new < len(pieces):
            first, used = new, 0
            while first > 0 and used + len(pieces[first - 1][1]) <= room // 2:
                first -= 1
                used += len(pieces[first][1])
            window, end = Window(list(opening), []), first
            while end < len(pieces) and len(window.ids) + len(pieces[end][1]) <= self.context:
                step, ids = pieces[end]
                window.ids.extend(ids)
                window.marks.append(
                    Mark(len(window.ids) - len(self._beyond) - 1, step if end >= new else None)
                )
                end += 1
            yield window
            new = end

    def _pieces(self, steps: list[list[int]], room: int) -> list[tuple[int, list[int]]]:
        ending = self._separator + self._beyond
        fits = sum(len(ids) + len(ending) for ids in steps) <= room
        size = room if fits else room // 2 - len(ending)
        if size < 1:
            raise ModelError(f"a context of {self.context} tokens leaves no room for the steps")
        return [
            (step, ids[start : start + size] + ending)
            for step, ids in enumerate(steps)
            for start in range(0, max(1, len(ids)), size)
        ]

    def _step(self, index: int, step: str) -> list[int]:
        if self.format == "math-shepherd":
            gap = "\n" if index else " "
            return self._after_tag(f"{gap}Step {index + 1}: {_STEP_LABEL.sub('', step.strip())}")
        if self.format == "rlhflow":  # The first step shares the problem's turn.
            return self._encoder.text(step.strip() if index else f" {step.strip()}")
        return self._encoder.text(step)

    def _after_tag(self, text: str) -> list[int]:
        """The tokens of text in mid-sequence. Alone, SentencePiece would put a space before it."""
        return self._encoder.text(SHEPHERD_TAG + text)[len(self._encoder.text(SHEPHERD_TAG)) :]

    def _opening(self, problem: str) -> list[int]:
        """What comes before the steps. Past half the context, it loses its middle."""
        before, after = map(self._encoder.markup, self._frame)
        ids = before + self._encoder.text(problem + "\n" * (self.format == "skywork")) + after
        quarter = self.context // 4
        return ids if len(ids) <= 2 * quarter else ids[:quarter] + ids[-quarter:]


def _turn_markup(encoder: Encoder) -> tuple[str, str, str]:
    """A chat template's text before the first step, from a step to its `+`, and from there to the next."""
    if not encoder.tokenizer.chat_template:
        raise ModelError("its tokenizer has no chat template, which the format 'rlhflow' needs")
    opening, between, _ = encoder.render([("user", _SLOT), ("assistant", "+"), ("user", _SLOT)]).split(_SLOT)
    separator, plus, rest = between.partition("+")
    return opening, separator, plus + rest
