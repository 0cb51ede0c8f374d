"""The server's worker processes. They are child programs on pipes, for the batch engine's reasons."""

import asyncio
import logging
import os
import pickle
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from itertools import count

from rafs.batch.engines.sizing import count_cores, thread_limits
from rafs.errors import RafsError
from rafs.rewards import Rewarder
from rafs.scorer import Request
from rafs.serve.tasks import Outcome, Task, task_size
from rafs.serve.worker import REPLY_HEADER

RETRIES = 2
"""Of a batch whose worker died. A worker may be killed by chance, but repeated deaths point to the batch."""
_PROGRAM = "from rafs.serve.worker import main; main()"
_WARM_UP = Request("Is 21 doubled even?", "Doubling gives 21 * 2 = 42. That ends in an even digit. Yes.")


class WorkerDied(RafsError):
    """A worker's process ended before it replied."""


class PoolClosed(RafsError):
    """The server is stopping, and scores nothing more."""


class Pool:
    """Runs each batch on the least busy worker, and again on a new one if that worker dies."""

    def __init__(self, rewarder: Rewarder, size: int) -> None:
        self.size = size
        self._rewarder = pickle.dumps(rewarder)
        path = {"PYTHONPATH": os.pathsep.join(sys.path)}
        self._environment = thread_limits(count_cores() // size) | os.environ | path
        self._workers: list[_Worker] = []
        self._retrying = asyncio.Lock()
        self._is_closed = False

    async def start(self) -> None:
        """Wait until every worker has scored a trace, and raise the error of any that can't."""
        await asyncio.gather(*(worker.ready for worker in self._refilled()))

    async def run(self, tasks: Sequence[Task]) -> list[Outcome]:
        """The outcomes of a batch."""
        for attempt in count():
            # Retries take turns, so that a batch which kills workers doesn't take the same others with it.
            async with self._retrying if attempt else nullcontext():
                worker = min(self._refilled(), key=lambda one: (not one.ready.done(), one.load))
                try:
                    return await worker.run(tasks)
                except WorkerDied as error:
                    if self._is_closed:
                        break
                    if attempt == RETRIES:
                        raise
                    logging.getLogger("rafs").warning("rafs: %s. Its batch is being scored again.", error)
        raise PoolClosed

    def kill(self) -> None:
        """Stop the workers, even in the middle of a batch. Every call of `run` then raises `PoolClosed`."""
        self._is_closed = True
        for worker in self._workers:
            worker.kill()

    async def close(self) -> None:
        """Stop the workers, and wait until they are gone."""
        self.kill()
        await asyncio.gather(*(worker.closed() for worker in self._workers))

    def _refilled(self) -> list["_Worker"]:
        if self._is_closed:
            raise PoolClosed
        self._workers = [worker for worker in self._workers if worker.is_alive]
        while len(self._workers) < self.size:
            self._workers.append(_Worker(self._rewarder, self._environment))
        return self._workers


class _Worker:
    """One child process, from its start to its death."""

    def __init__(self, rewarder: bytes, environment: dict[str, str]) -> None:
        self.load = 0
        """The characters of the batches in hand."""
        self.is_alive = True
        self._process: asyncio.subprocess.Process | None = None
        self._numbers = count()
        self._replies: dict[int, asyncio.Future[bytes | None]] = {}
        self._reader: asyncio.Task[None] | None = None
        self.ready = asyncio.create_task(self._start(rewarder, environment))
        """Done once the models are loaded."""

    async def run(self, tasks: Sequence[Task]) -> list[Outcome]:
        self.load += (size := sum(map(task_size, tasks)))
        try:
            await asyncio.shield(self.ready)
            return await self._call(tasks)
        finally:
            self.load -= size

    def kill(self) -> None:
        self.is_alive = False
        if self._process and self._process.returncode is None:
            with suppress(ProcessLookupError):
                self._process.kill()

    async def closed(self) -> None:
        await asyncio.gather(self.ready, return_exceptions=True)
        if self._reader:
            await self._reader

    async def _start(self, rewarder: bytes, environment: dict[str, str]) -> None:
        try:
            self._process = process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-c", _PROGRAM),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                env=environment,
                start_new_session=True,  # Ctrl-C is for the server to act on.
            )
            self._reader = asyncio.create_task(self._read(process))
            assert process.stdin
            process.stdin.write(rewarder)
            await self._call([_WARM_UP])
        except BaseException:
            self.kill()
            raise

    async def _call(self, tasks: Sequence[Task]) -> list[Outcome]:
        assert self._process and self._process.stdin
        if self.is_alive:
            number = next(self._numbers)
            self._process.stdin.write(pickle.dumps((number, tasks)))
            self._replies[number] = asyncio.get_running_loop().create_future()
            if pickled := await asyncio.shield(self._replies[number]):
                reply: list[Outcome] | Exception = pickle.loads(pickled)
                if isinstance(reply, Exception):
                    raise reply
                return reply
        raise WorkerDied(f"A worker died with status {self._process.returncode}")

    async def _read(self, process: asyncio.subprocess.Process) -> None:
        """Hand each reply to the batch of its number. When the process ends, the rest get `None`."""
        assert process.stdout
        with suppress(asyncio.IncompleteReadError):
            while True:
                number, length = REPLY_HEADER.unpack(await process.stdout.readexactly(REPLY_HEADER.size))
                pickled = await process.stdout.readexactly(length)
                self._replies.pop(number).set_result(pickled)
        self.is_alive = False
        await process.wait()
        for reply in self._replies.values():
            reply.set_result(None)
