"""What every test shares: a cache of its own, a mock model server, and the rule on missing programs."""

import json
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from rafs import ModelSpec

# Each test gets an empty cache folder, but the downloaded models stay where they are.
os.environ.setdefault(
    "HF_HOME", str(Path(os.getenv("XDG_CACHE_HOME", Path.home() / ".cache"), "huggingface"))
)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail every test that would be skipped")


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        for name in marker.args:
            _program(name)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"{report.longrepr[-1]}, and --no-skips is set"
    return report


def _program(name):
    return (
        shutil.which(name) or shutil.which(name, path="/usr/sbin") or pytest.skip(f"{name} is not installed")
    )


@pytest.fixture(scope="session")
def program():
    """The path of a system program. A test that asks for a missing one is skipped."""
    return _program


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(autouse=True)
def _nothing_left_in_the_root(request):
    """An example that names its output, such as `results.csv`, must be run in a folder of its own."""

    def files():
        return {path.name for path in request.config.rootpath.glob("[!.]*") if path.is_file()}

    before = files()
    yield
    assert not files() - before, "the test wrote into the repository's root"


@pytest.fixture
def save(tmp_path):
    """Write a file of text, of bytes, or of rows as JSON Lines."""

    def write(content, name="in.jsonl"):
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


class MockServer(ThreadingHTTPServer):
    """Answers with `respond(body)`: a text, a JSON value, `(status, value, headers)`, or None to hang up."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.respond = lambda body: "Hello."
        self.bodies, self.headers, self.paths = [], [], []

    def script(self, *answers):
        """Give these answers in turn, and the last one ever after."""
        left = list(answers)
        self.respond = lambda body: left.pop(0) if len(left) > 1 else left[0]

    def spec(self, name="mock", **settings):
        return ModelSpec(name=name, base_url=self.url, **settings)

    @staticmethod
    def completion(text, *, finish_reason="stop", logprobs=None, **message):
        message = {"role": "assistant", "content": text} | message
        return {"choices": [{"message": message, "finish_reason": finish_reason, "logprobs": logprobs}]}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        self.server.headers.append(self.headers)
        self.server.paths.append(self.path)
        answer = self.server.respond(body)
        if answer is None:
            return
        if isinstance(answer, str):
            answer = MockServer.completion(answer)
        status, value, headers = answer if isinstance(answer, tuple) else (200, answer, {})
        payload = value if isinstance(value, bytes) else json.dumps(value).encode()
        self.send_response(status)
        for name, text in (
            {"Content-Type": "application/json", "Content-Length": len(payload)} | headers
        ).items():
            self.send_header(name, text)
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with MockServer() as mock:
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield mock
        mock.shutdown()
