"""What a worker of any engine does with a batch."""

from dataclasses import asdict

from rafs.batch.plan import Batch, Job
from rafs.errors import ConfigError, InputError, ModelError
from rafs.files.json_text import to_json
from rafs.files.rows import BadRow
from rafs.gc_tuning import infrequent_gc
from rafs.result import Result
from rafs.scorer import Scorer

OutputRows = list[tuple[int, str]]
"""Output rows as JSON, each with its position."""
Outcomes = list[tuple[Job, Result | BadRow]]

# These are not caused by a row, and would recur on every later one, so they stop the run.
_FATAL_ERRORS = (ModelError, ConfigError, MemoryError)


def score_batch(scorer: Scorer, batch: Batch) -> OutputRows:
    """`outcomes_of`, in the form that goes between processes and into files."""
    return [
        (
            job.position,
            to_json(
                asdict(one) if isinstance(one, BadRow) else {"id": job.id, **one.model_dump(mode="json")}
            ),
        )
        for job, one in outcomes_of(scorer, batch)
    ]


def outcomes_of(scorer: Scorer, batch: Batch) -> Outcomes:
    """Score a batch. A trace that makes the scorer fail gets an error row; the rest are scored without it."""
    try:
        return _score(scorer, batch)
    except _FATAL_ERRORS:
        raise
    except Exception as error:
        if len(batch) > 1:
            return [row for group in batch for row in outcomes_of(scorer, [group])]
        return _isolate_failures(scorer, batch[0], error)


def _isolate_failures(scorer: Scorer, group: list[Job], error: Exception) -> Outcomes:
    faults = {job.position: fault for job in group if (fault := _error_when_alone(scorer, job))}
    if not faults:  # The traces fail only together.
        return [_error_row(job, error) for job in group]
    sound = [job for job in group if job.position not in faults]
    failed = [_error_row(job, faults[job.position]) for job in group if job.position in faults]
    return failed + (outcomes_of(scorer, [sound]) if sound else [])


def _error_when_alone(scorer: Scorer, job: Job) -> Exception | None:
    try:
        _score(scorer, [[job]])
    except _FATAL_ERRORS:
        raise
    except Exception as error:
        return error
    return None


@infrequent_gc()
def _score(scorer: Scorer, batch: Batch) -> Outcomes:
    scored = scorer.score_groups([[job.request for job in group] for group in batch])
    return [
        (job, result)
        for group, results in zip(batch, scored, strict=True)
        for job, result in zip(group, results, strict=True)
    ]


def _error_row(job: Job, error: Exception) -> tuple[Job, BadRow]:
    cause = str(error) if isinstance(error, InputError) else f"the scorer failed on this trace: {error!r}"
    return job, BadRow(job.id, job.line, cause)
