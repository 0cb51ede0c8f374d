"""The routes."""

import asyncio
import logging
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI, HTTPException
from fastapi.exceptions import RequestValidationError
from fastapi.requests import Request as HTTPRequest
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline

from rafs.errors import InputError
from rafs.reading import read_problem
from rafs.result import Result
from rafs.rewards import Rewarder
from rafs.rewards.openrlhf import to_reply, to_rollouts
from rafs.scorer import Request
from rafs.serve.batcher import Batcher
from rafs.serve.bodies import Health, RewardBody, RewardReply, ScoreBody
from rafs.serve.guard import ASSETS_PATH, MAX_BYTES, STOPPING, Guard, Uploads
from rafs.serve.pool import Pool, PoolClosed
from rafs.serve.sizing import batch_characters
from rafs.serve.tasks import Task, run_tasks

MAX_ERRORS_LISTED = 5
"""A bad list gives one validation error for each item, so the reply names only the first few."""
CLIENT_LEFT = 499
"""The status that nginx logs for a request whose client has left. No client receives it."""


def create_app(
    rewarder: Rewarder | None = None,
    *,
    token: str | None = None,
    max_bytes: int = MAX_BYTES,
    pool: Pool | None = None,
) -> FastAPI:
    """Make the ASGI application. No reply depends on which other requests shared its batch.

    Args:
        rewarder: Holds the settings. By default, the `fast` preset.
        token: The secret that callers must send. Without one, only requests to localhost are answered.
        max_bytes: The largest request body.
        pool: The worker processes, which `serve` supplies. By default, threads of this process score.

    Returns:
        A FastAPI application with the routes `/score`, `/get_reward` and `/health`.

    Example:
        >>> from fastapi.testclient import TestClient
        >>> client = TestClient(create_app(), base_url="http://localhost")
        >>> client.post("/score", json={"problem": "Double 21.", "trace": "21 * 2 = 42."}).json()["answer"]
        '42'
    """
    rewarder = rewarder or Rewarder()
    batcher = Batcher(
        pool.run if pool else lambda tasks: asyncio.to_thread(run_tasks, rewarder, tasks),
        workers=pool.size if pool else 1,
        batch_characters=batch_characters(rewarder.config),
    )
    app: FastAPI = FastAPIOffline(
        title="rafs", version=version("rafs"), redoc_url=None, static_url=ASSETS_PATH
    )
    app.state.uploads = Uploads()
    app.add_middleware(Guard, token=token, max_bytes=max_bytes, uploads=app.state.uploads)
    app.add_exception_handler(InputError, _bad_input)
    app.add_exception_handler(RequestValidationError, _bad_input)
    # The guard checks the token. This only gives the OpenAPI page a field for it.
    documented = [Depends(HTTPBearer(auto_error=False))] if token else []

    @app.post("/score", dependencies=documented)
    async def score(body: ScoreBody, client: HTTPRequest) -> Result:
        """Tell whether a trace's reasoning supports its answer."""
        problem, samples = read_problem(body.problem), body.samples or ()
        request = Request(problem, body.trace, samples, body.gold, body.reported_answer, body.finish_reason)
        result: Result = (await _outcomes(batcher, [request], client))[0]
        return result

    @app.post("/get_reward", dependencies=documented)
    async def get_reward(body: RewardBody, client: HTTPRequest) -> RewardReply:
        """OpenRLHF's remote reward."""
        rollouts = to_rollouts(body.query, body.prompts, body.labels)
        return RewardReply(**to_reply(await _outcomes(batcher, rollouts, client)))

    @app.get("/health")
    async def health() -> Health:
        """Answers while the server is up, however much is waiting."""
        return Health(preset=rewarder.config.preset)

    return app


async def _outcomes(batcher: Batcher, tasks: Sequence[Task], client: HTTPRequest) -> list[Any]:
    """Run a request's tasks, unless its client leaves first. The body is read, so only that can arrive."""
    scoring, leaving = asyncio.create_task(batcher.run(tasks)), asyncio.ensure_future(client.receive())
    try:
        await asyncio.wait([scoring, leaving], return_when=asyncio.FIRST_COMPLETED)
    finally:
        scoring.cancel()
        leaving.cancel()
    if not scoring.done():
        raise HTTPException(CLIENT_LEFT, "The client has left.")
    try:
        return scoring.result()
    except InputError:
        raise
    except PoolClosed:
        raise HTTPException(503, STOPPING) from None
    except Exception:
        logging.getLogger("rafs").exception("rafs could not score a request")
        raise HTTPException(500, "The scorer failed: see the server's log.") from None


def _bad_input(_: object, error: Exception) -> JSONResponse:
    """A short 422 reply. FastAPI's own repeats the whole input, which may not even be valid Unicode."""
    detail = str(error) if isinstance(error, InputError) else ""
    if isinstance(error, RequestValidationError):
        faults = error.errors()[:MAX_ERRORS_LISTED]
        detail = "; ".join(f"{'.'.join(map(str, fault['loc'][:2]))}: {fault['msg']}" for fault in faults)
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, 422)
