"""Shares a large call among processes."""

import logging
import multiprocessing
import os
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor

from rafs.config import Config, Models
from rafs.reading import trace_text
from rafs.rewards.grading import Graded, Job, grade

CHARACTERS_PER_WORKER = 500_000
"""With less text than this to grade, a worker takes longer to start than it saves."""
SHARES_PER_WORKER = 4
"""Wrong answers take almost no time, so equal shares don't end together. Small ones even that out."""


def grade_on_cores(
    jobs: Sequence[Job], config: Config, proofs_only: bool, workers: int | None
) -> list[Graded]:
    """What `grade` returns, from several processes where they pay. They stay up between a trainer's steps."""
    count = _count_workers(jobs, config, workers)
    if count <= 1:
        return grade(jobs, config, proofs_only)
    from joblib import Parallel, delayed

    shares = count * SHARES_PER_WORKER
    tasks = (delayed(grade)(jobs[at::shares], config, proofs_only) for at in range(shares))
    try:
        graded = Parallel(count, backend="loky")(tasks)
    except (BrokenExecutor, OSError):
        logging.getLogger("rafs").exception(
            "A worker was lost, so this call is graded in the trainer's process."
        )
        return grade(jobs, config, proofs_only)
    return [graded[at % shares][at // shares] for at in range(len(jobs))]


def _count_workers(jobs: Sequence[Job], config: Config, workers: int | None) -> int:
    """A daemon process can have no children, and each worker would load its own copy of any neural model."""
    has_models = config.preset != "fast" or config.models != Models()
    if workers == 1 or has_models or multiprocessing.current_process().daemon:
        return 1
    worthwhile = sum(len(trace_text(job.request.trace)) for job in jobs) // CHARACTERS_PER_WORKER
    if workers is None and worthwhile > 1:
        import joblib

        # torchrun and Accelerate say how many ranks share this machine.
        workers = joblib.cpu_count() // int(os.environ.get("LOCAL_WORLD_SIZE") or 1)
    return min(worthwhile, workers or 1, len(jobs))
