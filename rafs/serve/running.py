"""Listens on an address, and serves until it is stopped."""

import asyncio
import socket
import sys

import uvicorn
from fastapi import FastAPI

from rafs.batch.engines import check_workers
from rafs.errors import ConfigError
from rafs.rewards import Rewarder
from rafs.serve.app import create_app
from rafs.serve.guard import MAX_BYTES, is_loopback
from rafs.serve.pool import Pool
from rafs.serve.sizing import count_workers

TOKEN_VARIABLE = "RAFS_TOKEN"
MIN_TOKEN_LENGTH = 16
"""The server doesn't limit guesses, so a token needs 64 bits or more even if it is hexadecimal."""
BACKLOG = 4096
"""Connections that may wait to be accepted. OpenRLHF opens one for each rollout."""
GRACE_SECONDS = 7
"""How long a stopping server goes on scoring. It is gone before Docker would kill it, after ten."""


def check_exposure(host: str, token: str | None) -> None:
    """Refuse an address that other machines can reach, unless a token that can't be guessed guards it."""
    if not is_loopback(host) and len(token or "") < MIN_TOKEN_LENGTH:
        raise ConfigError(
            f"Other machines can reach '{host}': "
            f"set {TOKEN_VARIABLE} to a secret of {MIN_TOKEN_LENGTH} characters or more."
        )


def serve(
    rewarder: Rewarder,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    token: str | None = None,
    max_bytes: int = MAX_BYTES,
    workers: int | None = None,
) -> None:
    """Serve scores and rewards until interrupted, as `rafs serve` does.

    Each worker scores one trace first, so that bad settings stop the server before it listens.

    Args:
        rewarder: Holds the settings. Each worker gets a pickled copy, so a subclass must be importable.
        host: The address to listen on. Any but loopback needs a `token`.
        port: The port, or 0 for a free one.
        token: The secret that callers must send. Without one, only requests to localhost are answered.
        max_bytes: The largest request body.
        workers: The processes that score. By default one a core, as far as memory and the models allow.

    Raises:
        ConfigError: If the address can't be used, or is exposed without a long enough token.
    """
    check_exposure(host, token)
    check_workers(workers)
    pool = Pool(rewarder, workers or count_workers(rewarder.config))
    asyncio.run(_serve(create_app(rewarder, token=token, max_bytes=max_bytes, pool=pool), pool, host, port))


async def _serve(app: FastAPI, pool: Pool, host: str, port: int) -> None:
    try:
        await pool.start()
        with _listen(host, port) as listener:
            await _Server(app, pool).serve([listener])
    finally:
        await pool.close()


def _listen(host: str, port: int) -> socket.socket:
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        raise ConfigError(f"Can't listen on {shown}:{port}: {error.strerror}") from None
    # Accepted connections inherit this. Without it, a small reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"Serving on http://{shown}:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
    return listener


class _Server(uvicorn.Server):
    """Stops within a bounded time, whatever the clients and the models do."""

    def __init__(self, app: FastAPI, pool: Pool) -> None:
        # The extra second is for the last replies. It also ends the wait for a client that doesn't read.
        config = uvicorn.Config(
            app,
            lifespan="off",
            log_level="warning",
            backlog=BACKLOG,
            timeout_graceful_shutdown=GRACE_SECONDS + 1,
        )
        super().__init__(config)
        self._uploads, self._pool = app.state.uploads, pool

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """The workers are closed here, since Uvicorn next raises the signal again to end the process."""
        self._uploads.stop()
        asyncio.get_running_loop().call_later(GRACE_SECONDS, self._pool.kill)
        await super().shutdown(sockets)
        await self._pool.close()
