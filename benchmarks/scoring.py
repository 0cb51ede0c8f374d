"""Scores the rows of a data file at the built-in settings."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rafs import Result
from rafs.config import Preset
from rafs.scorer import Request, Scorer, shared_scorer
from verifiers.data import Row

PRESETS: tuple[Preset, ...] = ("default", "fast")
"""The presets that run on a CPU."""
BATCH = 64
"""Rows scored at once, which bounds the memory that their derivations take."""


def score(rows: Sequence[Row], preset: Preset) -> list[Result]:
    """Score each row's `steps` on their own, with any `samples` and `gold` that the row has."""
    return score_with(shared_scorer(preset), rows)


def score_with(scorer: Scorer, rows: Sequence[Row]) -> list[Result]:
    """`score`, with any scorer."""
    groups = [
        [Request(row["problem"], row["steps"], row.get("samples", ()), row.get("gold"))] for row in rows
    ]
    batches = (groups[at : at + BATCH] for at in range(0, len(groups), BATCH))
    return [result for batch in batches for (result,) in scorer.score_groups(batch)]


def suspect_steps(results: Sequence[Result]) -> NDArray[np.int64]:
    """Each result's suspect step, or -1, as ProcessBench labels them."""
    return np.array([-1 if result.suspect_step is None else result.suspect_step for result in results])
