"""Authentication, and limits on an upload's size and pauses, applied before a request's body is parsed."""

import asyncio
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
MAX_PAUSE_SECONDS = 30
"""In an upload. A client that has stalled would otherwise keep its share of the pending bytes for ever."""
LAST_UPLOAD_SECONDS = 1
"""What uploads get once the server is stopping: enough for one that is moving, on a local network."""
OPEN_PATHS = ("/health", "/docs", "/openapi.json")
ASSETS_PATH = "/docs/assets"
"""The OpenAPI page's script, style and icon, which are as open as the page."""
STOPPING = "The server is stopping."


def is_loopback(host: str) -> bool:
    """Whether only this machine can reach the host. No name is looked up: what it points to can change."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Uploads:
    """Times the waits for the parts of request bodies."""

    def __init__(self) -> None:
        self._waits: set[asyncio.Timeout] = set()
        self._end: float | None = None

    async def next_part(self, receive: Receive) -> Message:
        """Raises `HTTPException` if the client stalls, or is still sending when the server stops."""
        wait = asyncio.timeout(MAX_PAUSE_SECONDS) if self._end is None else asyncio.timeout_at(self._end)
        try:
            async with wait:
                self._waits.add(wait)
                return await receive()
        except TimeoutError:
            stalled = f"The upload stalled for {MAX_PAUSE_SECONDS} seconds."
            status, detail = (408, stalled) if self._end is None else (503, STOPPING)
            raise HTTPException(status, detail, {"Connection": "close"}) from None
        finally:
            self._waits.discard(wait)

    def stop(self) -> None:
        """Give every upload, stalled or trickling, one last deadline."""
        self._end = asyncio.get_running_loop().time() + LAST_UPLOAD_SECONDS
        for wait in self._waits:
            if not wait.expired():
                wait.reschedule(self._end)


class Guard:
    """ASGI middleware. With no token, the Host header must be loopback, which stops DNS rebinding."""

    def __init__(self, app: ASGIApp, *, token: str | None, max_bytes: int, uploads: Uploads) -> None:
        self._app, self._token, self._max_bytes, self._uploads = app, token, max_bytes, uploads
        self._pending_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not _is_open(scope["path"]):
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
        size, is_uploading = 0, True

        async def counted() -> Message:
            nonlocal size, is_uploading
            if not is_uploading:
                return await receive()
            message = await self._uploads.next_part(receive)
            is_uploading = message.get("more_body", False)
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


def _is_open(path: str) -> bool:
    return path in OPEN_PATHS or path.startswith(f"{ASSETS_PATH}/")


def _request_token(request: Request) -> bytes:
    """A bearer token, or the password of `http://rafs:TOKEN@host`: OpenRLHF can send no header of its own."""
    scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return credentials.encode("latin-1")
    try:
        return base64.b64decode(credentials).partition(b":")[2] if scheme.lower() == "basic" else b""
    except ValueError:
        return b""
