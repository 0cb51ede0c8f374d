"""The real command, on a free loopback port."""

import os
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest


@contextmanager
def _serving(*options, token=""):
    command = [sys.executable, "-m", "rafs", "serve", "--port", "0", *options]
    environment = os.environ | {"RAFS_TOKEN": token}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stderr.readline().removeprefix("Serving on ").strip()
            assert url.startswith("http://127.0.0.1:"), url
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def serving():
    return _serving


@pytest.fixture(scope="module")
def client(serving):
    with serving() as client:
        yield client
