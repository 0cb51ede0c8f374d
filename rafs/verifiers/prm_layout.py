"""How a trace is laid out for a process reward model, in as many passes as its context needs."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rafs.errors import ModelError
from rafs.models.tokens import Encoder

PrmFormat = Literal["qwen", "skywork", "tokens"]

QWEN_SEPARATOR = "<extra_0>"
QWEN_SYSTEM = "Please reason step by step, and put your final answer within \\boxed{}."


class Mark(NamedTuple):
    """The place of a separator, and the step that is scored there: `None` if it is only context."""

    position: int
    step: int | None


class Window(NamedTuple):
    """The input of one pass. Scores are read at the marks, never found by searching for the separator."""

    ids: list[int]
    marks: list[Mark]


class Layout:
    """Lays traces out as one kind of model was trained to see them."""

    def __init__(self, checkpoint: str, form: PrmFormat, *, separator: str, context: int) -> None:
        self._encoder = Encoder(checkpoint, reserved=[QWEN_SEPARATOR])
        self._form = form
        self.context = context
        self._separator = self._encoder.markup({"qwen": QWEN_SEPARATOR, "skywork": "\n"}.get(form, separator))
        if form == "qwen" and len(self._separator) != 1:
            raise ModelError(f"its tokenizer has no {QWEN_SEPARATOR} token")
        if not self._separator:
            raise ModelError(
                f"its tokenizer drops the separator {separator!r}: set the one it was trained with"
            )

    def windows(self, problem: str, steps: Sequence[str]) -> Iterator[Window]:
        """Passes that between them score every step.

        A trace that fits takes one. Otherwise each pass repeats the problem, and gives up to half of the rest
        to the steps just before its own. A step longer than that half is scored in pieces.
        """
        opening = self._opening(problem)
        room = self.context - len(opening)
        pieces = self._pieces([self._encoder.text(step) for step in steps], room)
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
                window.marks.append(Mark(len(window.ids) - 1, step if end >= new else None))
                end += 1
            yield window
            new = end

    def _pieces(self, steps: list[list[int]], room: int) -> list[tuple[int, list[int]]]:
        fits = sum(len(ids) + len(self._separator) for ids in steps) <= room
        size = room if fits else room // 2 - len(self._separator)
        if size < 1:
            raise ModelError(f"a context of {self.context} tokens leaves no room for the steps")
        return [
            (step, ids[start : start + size] + self._separator)
            for step, ids in enumerate(steps)
            for start in range(0, max(1, len(ids)), size)
        ]

    def _opening(self, problem: str) -> list[int]:
        """What comes before the steps. Past half the context, it loses its middle."""
        encoder = self._encoder
        if self._form == "qwen":
            ids = encoder.markup(encoder.render([("system", QWEN_SYSTEM), ("user", problem)]))
        else:
            ending = "\n" if self._form == "skywork" else ""
            ids = encoder.markup(encoder.tokenizer.bos_token or "") + encoder.text(problem + ending)
        quarter = self.context // 4
        return ids if len(ids) <= 2 * quarter else ids[:quarter] + ids[-quarter:]
