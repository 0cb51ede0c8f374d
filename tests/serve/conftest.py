"""The real server, on a free loopback port."""

import os
import subprocess
import sys
from contextlib import contextmanager

import httpx
import psutil
import pytest


@contextmanager
def _serving(*options, token="", program=("-m", "rafs", "serve", "--port", "0")):
    """A client, whose `server` is the process. It has a session of its own, as a terminal's job has."""
    environment = os.environ | {"RAFS_TOKEN": token}
    command = [sys.executable, *program, *options]
    with psutil.Popen(
        command, env=environment, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            url = server.stderr.readline().removeprefix("Serving on ").strip()
            assert url.startswith("http://127.0.0.1:"), url
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                client.server = server
                yield client
        finally:
            if server.is_running():
                server.terminate()


@pytest.fixture(scope="session")
def serving():
    return _serving


@pytest.fixture(scope="module")
def client(serving):
    with serving("--workers", "2") as client:
        yield client
