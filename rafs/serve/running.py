"""Listens on an address, and serves until it is stopped."""

import socket
import sys

import uvicorn

from rafs.errors import ConfigError
from rafs.rewards import Rewarder
from rafs.scorer import Request
from rafs.serve.app import create_app
from rafs.serve.guard import MAX_BYTES, is_loopback

TOKEN_VARIABLE = "RAFS_TOKEN"
MIN_TOKEN_LENGTH = 16
"""The server doesn't limit guesses, so a token needs 64 bits or more even if it is hexadecimal."""
BACKLOG = 4096
"""Connections that may wait to be accepted. OpenRLHF opens one for each rollout."""
_WARM_UP = Request("Is 21 doubled even?", "Doubling gives 21 * 2 = 42. That ends in an even digit. Yes.")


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
) -> None:
    """Serve scores and rewards until interrupted, as `rafs serve` does.

    One trace is scored first, so that bad settings stop the server before it listens.

    Args:
        rewarder: Holds the settings.
        host: The address to listen on. Any but loopback needs a `token`.
        port: The port, or 0 for a free one.
        token: The secret that callers must send. Without one, only requests to localhost are answered.
        max_bytes: The largest request body.

    Raises:
        ConfigError: If the address can't be used, or is exposed without a long enough token.
    """
    check_exposure(host, token)
    rewarder.score([_WARM_UP])
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        raise ConfigError(f"Can't listen on {shown}:{port}: {error.strerror}") from None
    with listener:
        # Accepted connections inherit this. Without it, a small reply waits 40 ms for an acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        print(f"Serving on http://{shown}:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
        app = create_app(rewarder, token=token, max_bytes=max_bytes)
        uvicorn.Server(uvicorn.Config(app, log_level="warning", backlog=BACKLOG)).run([listener])
