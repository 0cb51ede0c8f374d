"""Scores the traces of many HTTP requests together, off the event loop."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rafs.result import Result
from rafs.scorer import Request

MAX_BATCH = 128
"""A batch takes no further job once it has this many traces, since each job waits for the whole batch."""


class _Job(NamedTuple):
    requests: Sequence[Request]
    reply: asyncio.Future[list[Result]]


class Batcher:
    """Batches the requests that arrive while the last batch runs. A lone request is scored at once."""

    def __init__(self, score: Callable[[Sequence[Request]], list[Result]]) -> None:
        self._score = score
        self._waiting: deque[_Job] = deque()
        self._worker: asyncio.Task[None] | None = None

    async def score(self, requests: Sequence[Request]) -> list[Result]:
        """The results of these requests, or the error that they caused."""
        job = _Job(requests, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._drain())
        return await asyncio.shield(job.reply)

    async def _drain(self) -> None:
        while self._waiting:
            batch, size = [], 0
            while self._waiting and size < MAX_BATCH:
                batch.append(self._waiting.popleft())
                size += len(batch[-1].requests)
            await self._run(batch)

    async def _run(self, batch: Sequence[_Job]) -> None:
        """Score a batch. If it fails, retry its jobs one by one, so that only the bad job gets the error."""
        try:
            results = await asyncio.to_thread(self._score, [one for job in batch for one in job.requests])
        except Exception as error:
            if len(batch) == 1:
                batch[0].reply.set_exception(error)
                return
            for job in batch:
                await self._run([job])
        else:
            in_order = iter(results)
            for job in batch:
                job.reply.set_result([next(in_order) for _ in job.requests])
