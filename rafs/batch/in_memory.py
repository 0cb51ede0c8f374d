"""`score_traces`: rows from Python in, results out."""

from collections.abc import Iterable
from contextlib import closing
from typing import Any

from rafs.batch.engines import ENGINES, check_workers
from rafs.batch.engines.work import score_batch
from rafs.batch.plan import Plan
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
from rafs.scorer import Scorer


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
    finished = (
        ENGINES["local"](batches, config, workers)
        if scorer is None
        else (score_batch(scorer, batch) for batch in batches.items)
    )
    with closing(finished), infrequent_gc():
        results = {position: _result(row) for batch in finished for position, row in batch}
    return Results(Scored(name, results[at], carried) for at, (name, carried) in enumerate(inputs))


def _result(row: str) -> Result:
    fields = from_json(row)
    if "error" in fields:
        raise RafsError(f"row {fields['line']}: {fields['error']}")
    return Result.model_validate(fields)
