"""Repositories and servers of the tests' own making. Nothing here reaches beyond loopback."""

import http.server
import subprocess
import sys
import threading
from pathlib import Path

import pytest


class Repository:
    """`main` is one commit ahead of the checked-out branch `task`, and that commit holds the fix."""

    secret = "the-future-fix"

    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path):
        path.mkdir(parents=True)
        repository = cls(path)
        repository.git("init", "-b", "main")
        repository.commit("code.py", "old\n")
        repository.commit("code.py", "bug\n")
        repository.future = repository.commit("code.py", cls.secret + "\n")
        repository.git("tag", "v2")
        repository.git("checkout", "-b", "task", "HEAD~1")
        return repository

    def git(self, *arguments):
        settings = ["-c", "user.name=T", "-c", "user.email=t@example.org", "-c", "protocol.file.allow=always"]
        done = subprocess.run(["git", "-C", self.path, *settings, *arguments], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self, name, text):
        (self.path / name).write_text(text)
        self.git("add", name)
        self.git("commit", "-m", f"Write {text}")
        return self.git("rev-parse", "HEAD")

    def history(self):
        """Every byte of the git folder: refs, reflogs, objects, index and settings."""
        folder = Path(self.git("rev-parse", "--path-format=absolute", "--git-common-dir"))
        files = (path for path in folder.rglob("*") if path.is_file() and "rafs-seal" not in path.parts)
        return {path: path.read_bytes() for path in files}

    def command_line(self, script, *options):
        return [sys.executable, "-m", "rafs", "seal", "-C", self.path, *options, "--", "sh", "-c", script]

    def seal(self, script, *options, **keywords):
        return subprocess.run(self.command_line(script, *options), capture_output=True, text=True, **keywords)


@pytest.fixture
def repositories():
    return Repository


@pytest.fixture
def repository(tmp_path):
    return Repository.create(tmp_path / "project")


@pytest.fixture
def serve():
    servers = []

    def start(reply):
        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                self.server.requests += 1
                self.send_response(200)
                self.end_headers()
                self.wfile.write(reply.encode())

            def log_message(self, *arguments):
                pass

        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.requests, server.address = 0, f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
