"""Scores the rows of a data file at the built-in settings."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import joblib
import numpy as np
from numpy.typing import NDArray

import rafs
from rafs import Result
from rafs.config import Preset
from rafs.gc_tuning import infrequent_gc
from rafs.scorer import Request, Scorer, shared_scorer
from verifiers.data import Row

PRESETS: tuple[Preset, ...] = ("default", "fast")
"""The presets that run on a CPU."""
BATCH = 64
"""Rows scored at once, which bounds the memory that their derivations take."""
SCORING = ("components", "config", "counterfactuals", "derivation", "maths", "reading", "scorer", "verifiers")
"""The packages whose code and weights decide a result."""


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


def with_results(rows: Sequence[Row], preset: Preset) -> list[Row]:
    """The rows, each with what `score` gives for it as its `result`."""
    return [row | {"result": result} for row, result in zip(rows, score(rows, preset), strict=True)]


def is_accepted(row: Row) -> bool:
    """Whether a row of `with_results` is accepted."""
    return row["result"].decision == "accept"


def suspect_steps(results: Sequence[Result]) -> NDArray[np.int64]:
    """Each result's suspect step, or -1, as ProcessBench labels them."""
    return np.array([-1 if result.suspect_step is None else result.suspect_step for result in results])


def cache_argument(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    """Add `--cache`, the folder for `score_once`."""
    default = Path.home() / ".cache/rafs-benchmarks"
    parser.add_argument("--cache", type=Path, default=default, help="where to keep results between runs")
    return parser


def score_once(groups: Sequence[Sequence[Request]], cache: Path) -> list[list[Result]]:
    """Score groups of samples with `fast`, or read what the same code and weights gave them before."""
    package = Path(rafs.__file__).parent
    files = sorted(
        path for name in SCORING for path in (package / name).rglob("*.*") if path.suffix != ".pyc"
    )
    key = joblib.hash([repr(groups), *(path.read_bytes() for path in files)])
    saved = joblib.Memory(cache, verbose=0).cache(_score_groups, ignore=["groups"])(groups, key)
    return [list(map(Result.model_validate_json, group)) for group in saved]


@infrequent_gc()
def _score_groups(groups: Sequence[Sequence[Request]], key: str) -> list[list[str]]:
    scorer = shared_scorer("fast")
    return [[result.model_dump_json() for result in scorer.score_groups([group])[0]] for group in groups]
