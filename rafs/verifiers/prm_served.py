"""A process reward model behind vLLM's pooling endpoint."""

import math
from collections.abc import Sequence
from typing import Any

from rafs.config import VerifierSpec
from rafs.errors import ConfigError, ModelError
from rafs.models import Cache
from rafs.models.connection import Connection
from rafs.models.runtime import read_config
from rafs.verifiers.prm_layout import PrmFormat, Window

ROUNDING = 0.02
"""How far two probabilities in half precision may be from summing to 1."""

# Words in a checkpoint's name or architecture that give its format away.
_CLUES: dict[str, PrmFormat] = {
    "skywork": "skywork",
    "fortokenclassification": "tokens",
    "forprocessrewardmodel": "qwen",
    "qwen2.5-math-prm": "qwen",
}


def served_format(checkpoint: str) -> PrmFormat:
    """The format of a checkpoint whose weights are on the server, and so can't be looked at."""
    described = f"{checkpoint} {read_config(checkpoint).get('architectures')}".lower()
    for clue, form in _CLUES.items():
        if clue in described:
            return form
    raise ConfigError("it is not a known kind of process reward model: if it is one, state its format")


class ServedHead:
    """Sends token ids, not text, so that the places of the separators are known."""

    def __init__(self, spec: VerifierSpec, cache: Cache | None) -> None:
        self._spec = spec
        self._cache = cache
        self._connection = Connection(spec)
        self._url = f"{str(spec.base_url).removesuffix('/v1')}/pooling"

    def probabilities(self, windows: Sequence[Window]) -> list[list[float]]:
        """For each window, the probability of a valid step at each of its marks."""
        found = dict(self._connection.each(lambda index: self._ask(windows[index]), range(len(windows))))
        return [found[index] for index in range(len(windows))]

    def _ask(self, window: Window) -> list[float]:
        body = {"model": self._spec.name, "input": window.ids}
        key = [self._url, body, window.marks]
        if self._cache and (kept := self._cache.get(key)):
            return list(kept)
        answer = self._connection.post(self._url, body)
        try:
            scores = _read(answer["data"][0]["data"], window)
        except (LookupError, TypeError, ValueError) as error:
            raise ModelError(self._connection.describe("sent no score for each step", error)) from None
        if self._cache:
            self._cache.put(key, scores)
        return scores


def _read(data: list[Any], window: Window) -> list[float]:
    """The server answers for each separator or for each token, in probabilities or in logits."""
    rows = [list(map(float, row if isinstance(row, list) else [row])) for row in data]
    if not all(len(row) in (1, 2) and all(map(math.isfinite, row)) for row in rows):
        raise ValueError("a step head has one or two finite outputs")
    normalised = all(
        0 <= min(row) <= max(row) <= 1 and (len(row) == 1 or abs(sum(row) - 1) < ROUNDING) for row in rows
    )
    if len(rows) == len(window.ids):
        rows = [rows[mark.position] for mark in window.marks]
    elif len(rows) != len(window.marks):
        raise ValueError(f"{len(rows)} scores for {len(window.marks)} steps")
    if normalised:
        return [row[-1] for row in rows]
    return [(1 + math.tanh((row[-1] - sum(row[:-1])) / 2)) / 2 for row in rows]
