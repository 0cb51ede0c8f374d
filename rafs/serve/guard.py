"""Authentication and size limits, applied before a request's body is parsed."""

import base64
import hmac
from ipaddress import ip_address

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BYTES = 4 << 20
"""The default limit of one body. It holds the longest trace that can be scored."""
MAX_PENDING_BODIES = 64
"""Bodies that await a reply may add up to this many times the limit of one: 256 MiB by default."""
OPEN_PATHS = ("/health", "/docs", "/openapi.json")


def is_loopback(host: str) -> bool:
    """Whether only this machine can reach the host. No name is looked up: what it points to can change."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    """ASGI middleware. With no token, the Host header must be loopback, which stops DNS rebinding."""

    def __init__(self, app: ASGIApp, *, token: str | None, max_bytes: int) -> None:
        self._app, self._token, self._max_bytes = app, token, max_bytes
        self._pending_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"] not in OPEN_PATHS:
            app = self._refusal(Request(scope)) or self._with_size_limits
        else:
            app = self._app
        await app(scope, receive, send)

    def _refusal(self, request: Request) -> ASGIApp | None:
        if not self._token:
            if is_loopback(request.url.hostname or ""):
                return None
            return JSONResponse({"detail": "With no token, the server answers only as localhost."}, 403)
        if hmac.compare_digest(_request_token(request), self._token.encode()):
            return None
        return JSONResponse({"detail": "The token is missing or wrong."}, 401, {"WWW-Authenticate": "Bearer"})

    async def _with_size_limits(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Count the bytes as they come, since a client need not state their number, or state it truly."""
        size = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            count = len(message.get("body", b""))
            size, self._pending_bytes = size + count, self._pending_bytes + count
            if size > self._max_bytes:
                raise HTTPException(413, f"The request is over the limit of {self._max_bytes:,} bytes.")
            if self._pending_bytes > MAX_PENDING_BODIES * self._max_bytes:
                raise HTTPException(503, "Too much is waiting to be scored.", {"Retry-After": "1"})
            return message

        try:
            await self._app(scope, counted, send)
        finally:
            self._pending_bytes -= size


def _request_token(request: Request) -> bytes:
    """A bearer token, or the password of `http://rafs:TOKEN@host`: OpenRLHF can send no header of its own."""
    scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return credentials.encode("latin-1")
    try:
        return base64.b64decode(credentials).partition(b":")[2] if scheme.lower() == "basic" else b""
    except ValueError:
        return b""
