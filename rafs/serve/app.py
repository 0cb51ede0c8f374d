"""The routes."""

import logging
from collections.abc import Sequence
from importlib.metadata import version

from fastapi import Depends, FastAPI, HTTPException
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer

from rafs.errors import InputError
from rafs.reading import read_problem, trace_text
from rafs.result import Result
from rafs.rewards import Reward, Rewarder
from rafs.rewards.openrlhf import to_reply, to_rollouts
from rafs.scorer import Request
from rafs.serve.batcher import Batcher
from rafs.serve.bodies import Health, RewardBody, RewardReply, ScoreBody
from rafs.serve.guard import MAX_BYTES, Guard

LONG_REQUEST_CHARACTERS = 50_000
"""Requests with more characters than this have a queue of their own, so that they hold up no others."""
MAX_ERRORS_LISTED = 5
"""A bad list gives one validation error for each item, so the reply names only the first few."""


def create_app(
    rewarder: Rewarder | None = None, *, token: str | None = None, max_bytes: int = MAX_BYTES
) -> FastAPI:
    """Make the ASGI application. No reply depends on which other requests shared its batch.

    Args:
        rewarder: Holds the settings. By default, the `fast` preset.
        token: The secret that callers must send. Without one, only requests to localhost are answered.
        max_bytes: The largest request body.

    Returns:
        A FastAPI application with the routes `/score`, `/get_reward` and `/health`.

    Example:
        >>> from fastapi.testclient import TestClient
        >>> client = TestClient(create_app(), base_url="http://localhost")
        >>> client.post("/score", json={"problem": "Double 21.", "trace": "21 * 2 = 42."}).json()["answer"]
        '42'
    """
    rewarder = rewarder or Rewarder()
    short, long = Batcher(rewarder.score), Batcher(rewarder.score)
    app = FastAPI(title="rafs", version=version("rafs"), redoc_url=None)
    app.add_middleware(Guard, token=token, max_bytes=max_bytes)
    app.add_exception_handler(InputError, _bad_input)
    app.add_exception_handler(RequestValidationError, _bad_input)
    # The guard checks the token. This only gives the OpenAPI page a field for it.
    documented = [Depends(HTTPBearer(auto_error=False))] if token else []

    async def results(requests: Sequence[Request]) -> list[Result]:
        texts = [text for one in requests for text in (one.problem, one.trace, *one.samples, str(one.gold))]
        try:
            return await (
                long if sum(len(trace_text(text)) for text in texts) > LONG_REQUEST_CHARACTERS else short
            ).score(requests)
        except InputError:
            raise
        except Exception as error:
            logging.getLogger("rafs").exception("rafs could not score a request")
            raise HTTPException(500, f"The scorer failed with {type(error).__name__}: see its log.") from None

    @app.post("/score", dependencies=documented)
    async def score(body: ScoreBody) -> Result:
        """Tell whether a trace's reasoning supports its answer."""
        problem, samples = read_problem(body.problem), body.samples or ()
        request = Request(problem, body.trace, samples, body.gold, body.reported_answer, body.finish_reason)
        return (await results([request]))[0]

    @app.post("/get_reward", dependencies=documented)
    async def get_reward(body: RewardBody) -> RewardReply:
        """OpenRLHF's remote reward."""
        rollouts = to_rollouts(body.query, body.prompts, body.labels)
        scored = await results([rollout.request(use_gold=rewarder.use_gold) for rollout in rollouts])
        return RewardReply(**to_reply([Reward(result) for result in scored]))

    @app.get("/health")
    async def health() -> Health:
        """Answers while the server is up, however much is waiting."""
        return Health(preset=rewarder.config.preset)

    return app


def _bad_input(_: object, error: Exception) -> JSONResponse:
    """A short 422 reply. FastAPI's own repeats the whole input, which may not even be valid Unicode."""
    detail = str(error) if isinstance(error, InputError) else ""
    if isinstance(error, RequestValidationError):
        faults = error.errors()[:MAX_ERRORS_LISTED]
        detail = "; ".join(f"{'.'.join(map(str, fault['loc'][:2]))}: {fault['msg']}" for fault in faults)
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, 422)
