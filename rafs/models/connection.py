"""Requests to a server that the user named: keys, retries and a bound on concurrency."""

import json
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any, TypeVar

from rafs.config import ModelSpec
from rafs.errors import ModelError
from rafs.models import keys

Job = TypeVar("Job")
T = TypeVar("T")

# Far shorter than the timeout for a reply, so that a wrong address fails quickly.
CONNECT_SECONDS = 10
QUOTED_CHARACTERS = 400
"""How much of a server's error is repeated in ours."""
# OpenAI answers 403 to a request for log-probabilities that a model doesn't give.
_REJECTIONS = (400, 403, 404, 405, 413, 422)
_PUBLIC_HEADERS = {"Accept", "Content-Type", "User-Agent"}


class RejectedError(ModelError):
    """The server found fault with the request itself, so sending it again would not help."""

    @property
    def detail(self) -> str:
        """What the server said, in lower case."""
        return str(self).partition(": ")[2].lower()


class Connection:
    """JSON over the `openai` client, which retries 408, 429, 5xx and lost connections, and obeys Retry-After.

    A key goes only to the server that it is meant for: see `keys`. Redirects are not followed.
    """

    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec
        self.root = str(spec.base_url).removesuffix("/v1")
        """The address under which a server has the endpoints that are not OpenAI's."""
        self._slots = threading.BoundedSemaphore(spec.concurrency)
        self._opening = threading.Lock()
        self._client: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle without the client and its key. Another process reads its own environment."""
        return Connection, (self._spec,)

    def post(self, url: str, body: dict[str, Any]) -> dict[str, Any]:
        """The server's answer. `url` is absolute, or relative to the base address."""
        import openai

        client = self._open()
        # The client picks up OpenAI's account headers from the environment; other servers don't get them.
        private = [] if keys.is_openai(self._spec) else client.default_headers.keys() - _PUBLIC_HEADERS
        headers = dict.fromkeys(private, openai.Omit()) | {"Authorization": f"Bearer {client.api_key}"}
        try:
            with self._slots:
                answer = json.loads(client.post(url, body=body, cast_to=str, options={"headers": headers}))
        except openai.APIStatusError as error:
            kind = RejectedError if error.status_code in _REJECTIONS else ModelError
            hint = f" (its key is read from {keys.key_variable(self._spec)})" * (error.status_code == 401)
            raise kind(self.describe(f"answered {error.status_code}{hint}", error.response.text)) from None
        except openai.OpenAIError as error:
            raise ModelError(self.describe("can't be reached", error.__cause__ or error)) from None
        except ValueError as error:
            raise ModelError(self.describe("did not answer in JSON", error)) from None
        if not isinstance(answer, dict):
            raise ModelError(self.describe("did not answer with a JSON object", answer))
        keys.claim(self._spec)
        return answer

    def each(self, work: Callable[[Job], T], jobs: Sequence[Job]) -> Generator[tuple[Job, T], None, None]:
        """Run jobs concurrently, and yield each with its result as it ends.

        After a failure no more jobs start. Those in flight are yielded, and then the failure is raised.
        """
        failures: list[Exception] = []

        def attempt(job: Job) -> list[tuple[Job, T]]:
            try:
                return [] if failures else [(job, work(job))]
            except Exception as error:
                failures.append(error)
                return []

        pool = ThreadPoolExecutor(self._spec.concurrency)
        try:
            for future in as_completed([pool.submit(attempt, job) for job in jobs]):
                yield from future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        if failures:
            raise failures[0]

    def describe(self, fault: str, detail: object) -> str:
        """A message about this server. Servers quote a wrong key back, so it is blanked out."""
        text = str(detail)
        if key := keys.read_key(self._spec):
            text = text.replace(key, "[key]")
        quoted = " ".join(text[:QUOTED_CHARACTERS].split())
        return f"the server {self._spec.base_url} (model '{self._spec.name}') {fault}: {quoted}"

    def _open(self) -> Any:
        import openai

        with self._opening:
            if self._client is None:
                keys.check_unclaimed(self._spec)
                self._client = openai.OpenAI(
                    base_url=self._spec.base_url,
                    api_key=keys.read_key(self._spec) or "none",
                    max_retries=self._spec.retries,
                    timeout=openai.Timeout(self._spec.timeout, connect=CONNECT_SECONDS),
                    http_client=openai.DefaultHttpxClient(follow_redirects=False),
                )
            return self._client
