"""Scores on this machine's cores.

The workers are plain child programs on pipes. Those of `multiprocessing` would run the caller's script again
unless it has a `__main__` guard, can't be started from a daemon process, and outlive a parent that is killed.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from contextlib import suppress
from queue import SimpleQueue

from rafs.batch.engines.sizing import count_cores, count_workers, thread_limits
from rafs.batch.engines.work import OutputRows, score_batch
from rafs.batch.plan import Batch, Batches
from rafs.config import Config
from rafs.errors import RafsError
from rafs.scorer import scorer_for

ATTEMPTS = 3
"""Tries at one batch. A worker may be killed by chance, but repeated deaths point to the batch."""
BATCHES_AHEAD = 2
"""For each worker: one being scored and one waiting, so that no worker idles and memory stays small."""


def pool_size(batches: Batches, config: Config, workers: int | None) -> int:
    """The number of workers that `run` uses."""
    return min(workers or count_workers(batches, config), batches.total)


def run(batches: Batches, config: Config, workers: int | None) -> Generator[OutputRows, None, None]:
    """With one worker, this process does the work itself, and its models stay loaded for the next call."""
    workers = pool_size(batches, config, workers)
    if workers <= 1:
        yield from (score_batch(scorer_for(config), batch) for batch in batches.items)
        return
    pool = [_Worker(config, threads=count_cores() // workers) for _ in range(workers)]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for worker in pool:
        idle.put(worker)

    def score(batch: Batch) -> OutputRows:
        worker = idle.get()
        try:
            return worker.score(batch)
        finally:
            idle.put(worker)

    with ThreadPoolExecutor(workers) as threads:
        try:
            running: set[Future[OutputRows]] = set()
            for batch in batches.items:
                running.add(threads.submit(score, batch))
                if len(running) >= BATCHES_AHEAD * workers:
                    finished, running = wait(running, return_when=FIRST_COMPLETED)
                    yield from (future.result() for future in finished)
            yield from (future.result() for future in as_completed(running))
        finally:
            for worker in pool:
                worker.kill()
            threads.shutdown()
            for worker in pool:
                worker.close()


class _Worker:
    """One child process, started on first use and again if it dies."""

    def __init__(self, config: Config, *, threads: int) -> None:
        self._config = config
        self._environment = thread_limits(threads) | os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        self._process: subprocess.Popen[bytes] | None = None
        self._is_killed = False
        self._lock = threading.Lock()

    def score(self, batch: Batch) -> OutputRows:
        for _ in range(ATTEMPTS):
            process = self._started()
            assert process.stdin and process.stdout
            try:
                pickle.dump((self._config, batch), process.stdin)
                process.stdin.flush()
                reply: OutputRows | RafsError = pickle.load(process.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                self.close()
                continue
            if isinstance(reply, RafsError):
                raise reply
            return reply
        raise RafsError(
            f"a worker died {ATTEMPTS} times, with status {process.returncode}, on the batch that starts at "
            f"line {batch[0][0].line}. If memory ran out, use fewer workers"
        )

    def _started(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._is_killed:
                raise RafsError("the run has stopped")
            if self._process is None:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "rafs.batch.engines.child"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=self._environment,
                    start_new_session=True,  # Ctrl-C is for the parent to act on.
                )
            return self._process

    def kill(self) -> None:
        """Stop the process, even in the middle of a batch, and never start it again."""
        with self._lock:
            self._is_killed = True
            if self._process:
                self._process.kill()

    def close(self) -> None:
        """Close the pipes and collect the exit status."""
        with self._lock:
            process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()
            process.wait()
