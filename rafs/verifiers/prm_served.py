"""A process reward model behind a server."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from rafs.config import VerifierSpec
from rafs.errors import ModelError
from rafs.models import Cache
from rafs.models.connection import Connection, RejectedError
from rafs.models.replies import read_reply
from rafs.verifiers.prm_formats import SIGN_FORMATS
from rafs.verifiers.prm_layout import Layout, Window

ROUNDING = 0.02
"""How far two probabilities in half precision may be from summing to 1."""
TOP_LOGPROBS = 20
"""The most that vLLM lists by default."""

Endpoint = Callable[[Window, Layout], list[float]]


class ServedHead:
    """Sends token ids, not text, so that the places of the separators are known.

    vLLM's `/pooling` is asked first. A server without it is asked at `/embeddings` for Skywork's model, as
    its plug-in serves it, and at `/completions` for a model that scores by `+` and `-`.
    """

    def __init__(self, spec: VerifierSpec, cache: Cache | None) -> None:
        self._spec = spec
        self._cache = cache
        self._connection = Connection(spec)
        self._has_pooling = True

    def probabilities(self, windows: Sequence[Window], layout: Layout) -> list[list[float]]:
        """For each window, the probability of a valid step at each of its marks."""
        found = dict(self._connection.each(lambda at: self._cached(windows[at], layout), range(len(windows))))
        return [found[index] for index in range(len(windows))]

    def _cached(self, window: Window, layout: Layout) -> list[float]:
        key = [self._spec.base_url, self._spec.name, layout.outputs, window]
        if self._cache and (kept := self._cache.get(key)):
            return list(kept)
        try:
            scores = self._ask(window, layout)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise ModelError(self._connection.describe("sent no score for each step", error)) from None
        if self._cache:
            self._cache.put(key, scores)
        return scores

    def _ask(self, window: Window, layout: Layout) -> list[float]:
        others: dict[str, Endpoint] = dict.fromkeys(SIGN_FORMATS, self._completions)
        other = (others | {"skywork": self._embeddings}).get(layout.format)
        if other is None:
            return self._pooling(window, layout)
        if not self._has_pooling:
            return other(window, layout)
        try:
            return self._pooling(window, layout)
        except RejectedError as refusal:
            try:
                scores = other(window, layout)
            except RejectedError as error:
                raise ModelError(f"{error}. Before that, at /pooling, {refusal}") from None
            self._has_pooling = False
            return scores

    def _pooling(self, window: Window, layout: Layout) -> list[float]:
        body = {"model": self._spec.name, "input": window.ids}
        answer = self._connection.post(f"{self._connection.root}/pooling", body)
        return _read(answer["data"][0]["data"], window, layout)

    def _embeddings(self, window: Window, layout: Layout) -> list[float]:
        body = {"model": self._spec.name, "input": [window.ids], "encoding_format": "float"}
        logits = self._connection.post("/embeddings", body)["data"][0]["embedding"]
        return _read(logits, window, layout, are_logits=True)

    def _completions(self, window: Window, layout: Layout) -> list[float]:
        """One request a step, in order, so that the server reads each shared prefix once."""
        return [
            1.0 if mark.step is None else self._share_of_plus(window.ids[: mark.position + 1])
            for mark in window.marks
        ]

    def _share_of_plus(self, ids: list[int]) -> float:
        settings = {"max_tokens": 1, "temperature": 0, "logprobs": TOP_LOGPROBS}
        answer = self._connection.post("/completions", {"model": self._spec.name, "prompt": ids} | settings)
        tokens = read_reply(answer).logprobs
        listed = tokens[0].alternatives if tokens else {}
        plus, minus = (
            max(
                (math.exp(logprob) for text, logprob in listed.items() if text.strip(" ▁Ġ") == sign),
                default=0,
            )
            for sign in "+-"
        )
        if not plus + minus:
            raise ValueError("neither + nor - is among the likeliest next tokens")
        return plus / (plus + minus)


def _read(data: list[Any], window: Window, layout: Layout, *, are_logits: bool = False) -> list[float]:
    """The server answers for each separator or for each token, in probabilities or in logits."""
    width, valid = layout.outputs
    rows = [list(map(float, row if isinstance(row, list) else [row])) for row in data]
    if width > 2 or not all(len(row) == width and all(map(math.isfinite, row)) for row in rows):
        raise ValueError(f"expected a row of {width} finite numbers for each step or each token")
    normalised = not are_logits and all(
        0 <= min(row) <= max(row) <= 1 and (width == 1 or abs(sum(row) - 1) < ROUNDING) for row in rows
    )
    # A trace may hold the separator's token itself, and the server then answers there too.
    separator = window.ids[window.marks[0].position]
    separators = [position for position, token in enumerate(window.ids) if token == separator]
    for positions in (range(len(window.ids)), separators, [mark.position for mark in window.marks]):
        if len(positions) == len(rows):
            by_position = dict(zip(positions, rows, strict=True))
            rows = [by_position[mark.position] for mark in window.marks]
            break
    else:
        raise ValueError(f"{len(rows)} scores for {len(window.marks)} steps")
    if normalised:
        return [row[valid] for row in rows]
    margins = (row[valid] - (row[1 - valid] if width == 2 else 0) for row in rows)
    return [(1 + math.tanh(margin / 2)) / 2 for margin in margins]
