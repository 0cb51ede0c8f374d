"""Batches the tasks of many HTTP requests, in an order that keeps small requests quick."""

import asyncio
import heapq
import math
from bisect import bisect_left
from collections.abc import Awaitable, Callable, Sequence
from itertools import count
from typing import Any

from rafs.serve.tasks import Outcome, Task, task_size

SIZE_CLASSES = (4_000, 64_000)
"""The bounds, in characters, between a plain solution, long reasoning, and anything larger. A running batch
can't be interrupted, so each class has its own queue, and the classes run side by side."""
MAX_BATCH = 32
"""The most tasks in a batch. The scorer takes no more at once, and each task waits for the whole batch."""

RunBatch = Callable[[Sequence[Task]], Awaitable[list[Outcome]]]
Reply = asyncio.Future[Outcome]


class Batcher:
    """Batches the tasks that arrive while the workers are busy. A lone task is run at once.

    Args:
        run: Runs one batch.
        workers: How many batches of each size class may run at once.
        batch_characters: A batch takes no further task once it is this large.
    """

    def __init__(self, run: RunBatch, *, workers: int, batch_characters: int) -> None:
        self._queues = [_FairQueue(run, workers, batch_characters) for _ in (*SIZE_CLASSES, math.inf)]

    async def run(self, tasks: Sequence[Task]) -> list[Any]:
        """The outcomes of one request's tasks. On an error or cancellation, those not begun are dropped."""
        replies, total = [], 0
        for task in tasks:
            total += (size := task_size(task))
            replies.append(self._queues[bisect_left(SIZE_CLASSES, size)].put(task, size, total))
        try:
            return await asyncio.gather(*replies)
        finally:
            for reply in replies:
                reply.cancel()


class _FairQueue:
    """Self-clocked fair queueing: requests share the workers equally, by characters.

    So a small request overtakes large ones, and a stream of small ones can't starve a large one.
    """

    def __init__(self, run: RunBatch, workers: int, batch_characters: int) -> None:
        self._run, self._workers, self._batch_characters = run, workers, batch_characters
        self._waiting: dict[Reply, tuple[Task, int]] = {}
        self._order: list[tuple[int, int, Reply]] = []
        """A heap by virtual finish time, then by arrival."""
        self._clock, self._arrivals = 0, count()
        self._drains: set[asyncio.Task[Any] | None] = set()

    def put(self, task: Task, size: int, total: int) -> Reply:
        """Queue a task. `total` is its size plus that of the tasks before it in its request."""
        reply: Reply = asyncio.get_running_loop().create_future()
        reply.add_done_callback(lambda _: self._waiting.pop(reply, None))
        self._waiting[reply] = task, size
        heapq.heappush(self._order, (self._clock + total, next(self._arrivals), reply))
        if len(self._drains) < self._workers:
            self._drains.add(asyncio.create_task(self._drain()))
        return reply

    async def _drain(self) -> None:
        try:
            while batch := self._take():
                await self._answer(batch)
        finally:
            self._drains.remove(asyncio.current_task())

    def _take(self) -> dict[Reply, Task]:
        """The next batch: no more than one worker's share of what waits, so that none is left idle."""
        share = min(MAX_BATCH, len(self._waiting) / self._workers)
        batch: dict[Reply, Task] = {}
        characters = 0
        while self._order and len(batch) < share and characters < self._batch_characters:
            finish, _, reply = heapq.heappop(self._order)
            if not reply.done():
                batch[reply], size = self._waiting.pop(reply)
                self._clock, characters = finish, characters + size
        return batch

    async def _answer(self, batch: dict[Reply, Task]) -> None:
        """Run a batch. If it fails, retry its tasks one by one, so that only the bad one gets the error."""
        try:
            outcomes = await self._run(list(batch.values()))
        except Exception as error:
            for reply in (reply for reply in batch if not reply.done()):
                if len(batch) == 1:
                    reply.set_exception(error)
                else:
                    await self._answer({reply: batch[reply]})
        else:
            for reply, outcome in zip(batch, outcomes, strict=True):
                if not reply.done():
                    reply.set_result(outcome)
