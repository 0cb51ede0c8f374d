"""How many workers the server gets, and how large their batches are."""

from contextlib import suppress
from pathlib import Path

import psutil

from rafs.batch.engines.sizing import BYTES_PER_NEURAL_WORKER, MAX_NEURAL_WORKERS, count_cores, has_own_models
from rafs.config import Config

BYTES_PER_FAST_WORKER = 1 << 30
"""Room to score a request of the largest default size. An idle worker takes under a tenth of it."""
BATCH_CHARACTERS = 8_000
"""A few plain solutions. A larger batch is hardly quicker, and other requests wait for it."""
OWN_MODEL_BATCH_CHARACTERS = 512_000
"""A GPU, or a model's server, is only busy with many traces at once, even long ones."""
MEMORY_LIMIT_FILES = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
"""Where a container finds its own limit, under cgroup v2 and v1. psutil reports the host's memory."""


def count_workers(config: Config) -> int:
    """One a core, as far as memory allows. A model that the user named may fill a GPU, so it gets one."""
    if has_own_models(config):
        return 1
    if config.preset == "fast":
        affordable = _available_bytes() // BYTES_PER_FAST_WORKER
    else:
        affordable = min(_available_bytes() // BYTES_PER_NEURAL_WORKER, MAX_NEURAL_WORKERS)
    return max(1, min(count_cores(), affordable))


def batch_characters(config: Config) -> int:
    """The size at which a batch takes no further task."""
    return OWN_MODEL_BATCH_CHARACTERS if has_own_models(config) else BATCH_CHARACTERS


def _available_bytes() -> int:
    limits = [int(psutil.virtual_memory().available)]
    for path in MEMORY_LIMIT_FILES:
        with suppress(OSError, ValueError):  # With no limit, the file is missing or says "max".
            limits.append(int(path.read_text()))
    return min(limits)
