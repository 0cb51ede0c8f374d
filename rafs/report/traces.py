"""The traces of a page, laid out so that it opens quickly however many there are.

The page reads a small index at once. Each trace's card and searchable text are zipped in blocks, which
the browser unzips only when a trace is opened or a search is typed.
"""

import base64
import gzip
import json
from collections import Counter, defaultdict
from typing import Any

from rafs.batch.summary import SCORE_BINS
from rafs.files import Scored
from rafs.files.compression import GZIP_LEVEL
from rafs.result import Result
from rafs.result.card import card
from rafs.result.typeset import excerpt
from rafs.result.wording import replace_controls

BLOCK_TRACES = 50
"""Cards compress well together, but opening one trace unzips its whole block."""
EXCERPT_CHARACTERS = 140
"""Enough of a problem to recognise it in a row of the table."""
UNJUDGED = "unjudged"

Facet = str | int | None


class Traces:
    """Takes results one at a time, and keeps of each only its index entry and its zipped card."""

    def __init__(self) -> None:
        self.index: defaultdict[str, list[Any]] = defaultdict(list)
        """For each field, its value in every trace."""
        self.counts: Counter[tuple[int, str, Facet]] = Counter()
        """Traces by run, facet and value. Charts and filters share the facets, so they always agree."""
        self.blocks: list[dict[str, str]] = []
        self._problems: dict[str, int] = {}
        self._waiting: list[Scored] = []

    def add(self, run: int, row: Scored) -> None:
        result, facets = row.result, _facets(row.result)
        self.counts.update((run, *facet) for facet in facets.items())
        entry = facets | {
            "run": run,
            "id": replace_controls(str(row.id)),
            "problem": self._problems.setdefault(result.problem, len(self._problems)),
            "points": round(result.score, 3),
            "correct": result.answer_correct,
            "reason": replace_controls(result.reasons[0]) if result.failure and result.reasons else "",
        }
        for name, value in entry.items():
            self.index[name].append(value)
        self._waiting.append(row)
        if len(self._waiting) == BLOCK_TRACES:
            self.flush()

    def flush(self) -> None:
        """Close the block that is being filled."""
        if rows := self._waiting:
            cards, texts = [card(row.result) for row in rows], list(map(_searchable, rows))
            self.blocks.append({"cards": _zipped(cards), "texts": _zipped(texts)})
            self._waiting = []

    def histogram(self, run: int, facet: str) -> list[int]:
        """A run's traces in each bin of the score, or of a component."""
        return [self.counts[run, facet, at] for at in range(SCORE_BINS)]

    def excerpts(self) -> str:
        """How each problem begins, zipped."""
        return _zipped([excerpt(problem, EXCERPT_CHARACTERS) for problem in self._problems])


def _facets(result: Result) -> dict[str, Any]:
    shares = {"score": result.score / 100, **dict(result.components)}
    bins = {
        name: None if share is None else min(int(round(share * SCORE_BINS, 9)), SCORE_BINS - 1)
        for name, share in shares.items()
    }
    quadrant = result.quadrant or (UNJUDGED if result.answer_correct else None)
    return {
        "decision": result.decision,
        "basis": result.basis,
        "failure": result.failure,
        "quadrant": quadrant,
        **bins,
    }


def _searchable(row: Scored) -> str:
    result = row.result
    steps = (step.text for step in result.steps)
    return " ".join(" ".join((str(row.id), result.problem, *steps, *result.reasons)).lower().split())


def _zipped(texts: list[Any]) -> str:
    return base64.b64encode(gzip.compress(json.dumps(texts).encode(), GZIP_LEVEL, mtime=0)).decode()
