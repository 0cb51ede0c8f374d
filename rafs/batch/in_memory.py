"""`score_traces`: rows from Python in, results out."""

from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import chain
from typing import Any

from rafs.batch.engines import ENGINES, check_workers
from rafs.batch.engines.local import pool_size
from rafs.batch.engines.work import outcomes_of
from rafs.batch.plan import Batches, Plan
from rafs.batch.results import Results
from rafs.batch.traces import rows_to_traces
from rafs.config import Config, Preset
from rafs.errors import ConfigError, InputError, RafsError
from rafs.files.columns import Columns
from rafs.files.json_text import from_json
from rafs.files.results import Scored
from rafs.files.rows import BadRow, python_rows
from rafs.gc_tuning import infrequent_gc
from rafs.result import Result
from rafs.scorer import Scorer, scorer_for

_Placed = Generator[tuple[int, Result | BadRow], None, None]
"""Outcomes, each with its position among the rows."""


def score_traces(
    rows: Iterable[Any],
    *,
    preset: Preset | None = None,
    config: Config | None = None,
    group: bool = True,
    columns: Columns | None = None,
    workers: int | None = None,
    scorer: Scorer | None = None,
) -> Results:
    """Score many traces that are in memory.

    Args:
        rows: An iterable of mappings, a pandas DataFrame or a Hugging Face Dataset.
        preset: `default`, `fast` or `accurate`, in place of the one in `config`.
        config: The settings.
        group: Whether rows with the same problem, and the same `model` if any, are each other's samples.
        columns: Column names by role, as in `{"trace": "reply"}`. Others are found by their usual names.
        workers: The number of processes. By default, a large job uses all cores.
        scorer: Your own `Scorer`, in place of `preset`, `config` and `workers`. It runs in this process.

    Returns:
        A list with a `Result` for each row, in order. A row with `samples` and no trace gives one for each
        sample. The list is a `Results`, which keeps the rows' columns for `to_pandas` and the like.

    Raises:
        InputError: If a row can't be read. Every row is checked before any is scored.
        ConfigError: If `scorer` comes with `config`, `workers` or another preset than its own.

    Example:
        >>> rows = [{"problem": "What is 6 times 7?", "trace": "6 * 7 = 42. The answer is 42."}]
        >>> score_traces(rows, preset="fast")[0].answer
        '42'
    """
    check_workers(workers)
    if scorer is not None and (config is not None or workers not in (None, 1)):
        raise ConfigError("a scorer has its own settings and runs here: leave out config and workers")
    if scorer is not None and preset not in (None, scorer.config.preset):
        raise ConfigError(
            f"the scorer's preset is '{scorer.config.preset}', not '{preset}': leave out preset"
        )
    config = config or Config()
    config = config if preset is None else config.replace(preset=preset)

    plan, inputs = Plan([]), []
    for position, trace in enumerate(rows_to_traces(python_rows(rows), columns=columns or {}, group=group)):
        if isinstance(trace, BadRow):
            raise InputError(f"row {trace.line}: {trace.error}")
        plan.add(position, trace)
        inputs.append((trace.id, trace.carried()))
    batches = plan.batches()
    workers = 1 if scorer else pool_size(batches, config, workers)
    outcomes = _from_workers(batches, config, workers) if workers > 1 else _from_here(batches, config, scorer)
    results = {}
    with closing(outcomes), infrequent_gc():
        for position, outcome in outcomes:
            if isinstance(outcome, BadRow):
                raise RafsError(f"row {outcome.line}: {outcome.error}")
            results[position] = outcome
    return Results(Scored(name, results[at], carried) for at, (name, carried) in enumerate(inputs))


def _from_here(batches: Batches, config: Config, scorer: Scorer | None) -> _Placed:
    for batch in batches.items:
        yield from ((job.position, one) for job, one in outcomes_of(scorer or scorer_for(config), batch))


def _from_workers(batches: Batches, config: Config, workers: int) -> _Placed:
    with closing(ENGINES["local"](batches, config, workers)) as finished:
        for position, row in chain.from_iterable(finished):
            fields = from_json(row)
            yield position, BadRow(**fields) if "error" in fields else Result.model_validate(fields)
