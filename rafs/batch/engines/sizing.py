"""How many workers a run gets, when the user doesn't say."""

from rafs.batch.plan import Batches
from rafs.config import Config, Models

# With less text than this to score, a worker takes longer to start than it saves. Loading torch takes
# about ten times as long as starting without it.
CHARACTERS_PER_WORKER = {"fast": 500_000, "default": 5_000_000}

# Each worker holds its own copy of the models, on the GPU too. Threads use the cores that are left.
MAX_NEURAL_WORKERS = 4
BYTES_PER_NEURAL_WORKER = 2 << 30

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")


def has_own_models(config: Config) -> bool:
    """Whether a large model or a server is in use. It gets one worker, as it may fill a GPU or a quota."""
    return config.preset == "accurate" or config.models != Models()


def count_cores() -> int:
    """The cores that this process may use, which in a container are fewer than the machine has."""
    import joblib

    return int(joblib.cpu_count())


def count_workers(batches: Batches, config: Config) -> int:
    """One a core, unless the job is small or the models are large."""
    worthwhile = batches.characters // CHARACTERS_PER_WORKER["fast" if config.preset == "fast" else "default"]
    if worthwhile <= 1 or has_own_models(config):
        return 1
    if config.preset == "fast":
        return min(worthwhile, count_cores())
    import psutil

    affordable = int(psutil.virtual_memory().available) // BYTES_PER_NEURAL_WORKER
    return max(1, min(worthwhile, count_cores(), affordable, MAX_NEURAL_WORKERS))


def thread_limits(threads: int) -> dict[str, str]:
    """Environment variables that cap a worker's threads. By default torch starts one for every core."""
    return dict.fromkeys(_THREAD_VARIABLES, str(max(1, threads)))
