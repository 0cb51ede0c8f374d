"""Tells from a run's completions that its chat template opens a think block, where the trainer hides it."""

import logging
from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from rafs.errors import InputError
from rafs.reading import TraceInput, trace_text
from rafs.reading.markup import read_markup

WINDOW = 64
LEAST_CLOSED = 8
"""Of the last `WINDOW` completions. A stray tag is far rarer, and a model that runs out of tokens four times
in five still closes more."""


class ThinkingDetector:
    """Watches for completions that close a think block which they never opened."""

    def __init__(self) -> None:
        self._latest: deque[bool] = deque(maxlen=WINDOW)
        self._is_opened = False

    def observe(self, completions: Sequence[TraceInput | None]) -> bool:
        """Whether the template opens the block. Once true it stays so, or never closing would come to pay."""
        for completion in completions:
            if self._is_opened:
                break
            with suppress(InputError):  # The rewarder deals with what can't be read.
                self._latest.append(_closes_unopened(trace_text(completion or "")))
            if self._latest.count(True) >= LEAST_CLOSED:
                self._is_opened = True
                logging.getLogger("rafs").warning(
                    "The chat template seems to open a think block, so from now on a completion that doesn't"
                    " close it gets 0. Set thinking=True to have that from the start, or thinking=False."
                )
        return self._is_opened


def _closes_unopened(text: str) -> bool:
    markup = read_markup(text)
    thinking = [passage for passage in markup.passages if passage.end < markup.first_reply]
    return bool(thinking) and not read_markup(text[: thinking[-1].end]).still_thinking
