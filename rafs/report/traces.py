"""The traces of a page, laid out so that it opens quickly however many there are.

The page reads a small index at once. Each trace's card and text are zipped in blocks, which the browser
unzips only when a trace is opened, a search is typed or the rows are saved.
"""

import base64
import gzip
import json
from collections import Counter, defaultdict
from typing import Any

from rafs.batch.summary import SCORE_BINS, outcome_of
from rafs.files import Scored
from rafs.files.compression import GZIP_LEVEL
from rafs.files.rows import digest
from rafs.result import Result
from rafs.result.card import card
from rafs.result.typeset import excerpt
from rafs.result.wording import replace_controls
from rafs.rows import set_aside, text_of

BLOCK_TRACES = 50
"""Cards compress well together, but opening one trace unzips its whole block."""
EXCERPT_CHARACTERS = 140
"""Enough of a problem to recognise it in a row of the table."""

Facet = str | int | None


class Traces:
    """Takes results one at a time, and keeps of each only its index entry and its zipped card."""

    def __init__(self) -> None:
        self.index: defaultdict[str, list[Any]] = defaultdict(list)
        """For each field, its value in every trace."""
        self.counts: Counter[tuple[int, str, Facet]] = Counter()
        """Traces by run, facet and value. Charts and filters share the facets, so they always agree."""
        self.folds: dict[int, list[tuple[int, int]]] = {}
        """For the traces that have any, the first and last step of each run that is folded."""
        self.blocks: list[dict[str, str]] = []
        self._problems: dict[bytes, int] = {}
        self._excerpts: list[str] = []
        self._waiting: list[Scored] = []

    def add(self, run: int, row: Scored, groups: dict[str, str]) -> None:
        """Add a trace, with its group in each column of the breakdown."""
        result, facets = row.result, _facets(row.result)
        self.counts.update((run, *facet) for facet in facets.items())
        entry = facets | {
            "run": run,
            "id": replace_controls(str(row.id)),
            "problem": self._problem_number(result.problem),
            "points": round(result.score, 3),
            "correct": result.answer_correct,
            "reason": replace_controls(result.reasons[0]) if result.failure and result.reasons else "",
        }
        entry |= {f"by.{column}": replace_controls(group) for column, group in groups.items()}
        if aside := set_aside(row):
            self.folds[len(self.index["id"])] = [(steps[0], steps[-1]) for steps in aside]
        for name, value in entry.items():
            self.index[name].append(value)
        self._waiting.append(row)
        if len(self._waiting) == BLOCK_TRACES:
            self.flush()

    def flush(self) -> None:
        """Close the block that is being filled."""
        if rows := self._waiting:
            cards = [card(row.result) for row in rows]
            texts = [
                (row.result.problem, text_of(row), row.result.answer, row.result.reasons) for row in rows
            ]
            self.blocks.append({"cards": _zipped(cards), "texts": _zipped(texts)})
            self._waiting = []

    def histogram(self, run: int, facet: str) -> list[int]:
        """A run's traces in each bin of the score, or of a component."""
        return [self.counts[run, facet, at] for at in range(SCORE_BINS)]

    def excerpts(self) -> str:
        """How each problem begins, zipped."""
        return _zipped(self._excerpts)

    def _problem_number(self, problem: str) -> int:
        number = self._problems.setdefault(digest(problem.split()), len(self._problems))
        if number == len(self._excerpts):
            self._excerpts.append(excerpt(problem, EXCERPT_CHARACTERS))
        return number


def _facets(result: Result) -> dict[str, Any]:
    shares = {"score": result.score / 100, **dict(result.components)}
    bins = {
        name: None if share is None else min(int(round(share * SCORE_BINS, 9)), SCORE_BINS - 1)
        for name, share in shares.items()
    }
    return {
        "decision": result.decision,
        "basis": result.basis,
        "failure": result.failure,
        "outcome": outcome_of(vars(result)),
        **bins,
    }


def _zipped(texts: list[Any]) -> str:
    return base64.b64encode(gzip.compress(json.dumps(texts).encode(), GZIP_LEVEL, mtime=0)).decode()
