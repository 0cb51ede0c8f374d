"""Real processes and sockets: workers that are held up or die, clients that leave, and signals."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from rafs import Config
from rafs.serve import sizing

PATIENCE = 60


def until(condition):
    """Wait for a condition to give a true value, and return it."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


def ask(client, trace):
    return client.post("/score", json={"problem": "Add.", "trace": trace})


def upload(client, trace, *, missing=0):
    """A socket that has sent a request, but for its last `missing` bytes."""
    body = json.dumps({"problem": "Add.", "trace": trace})
    head = "POST /score HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    head += f"Content-Length: {len(body)}"
    connection = socket.create_connection(("127.0.0.1", client.base_url.port), timeout=PATIENCE)
    connection.sendall(f"{head}\r\n\r\n{body[: len(body) - missing]}".encode())
    assert client.get("/health").is_success  # By now the server has read it.
    return connection


def status(connection):
    with connection, connection.makefile("rb") as reply:
        return int(reply.readline().split()[1])


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def scripted(serving, tmp_path):
    @contextmanager
    def start(workers):
        with serving(tmp_path, str(workers), program=[Path(__file__).with_name("scripted.py")]) as client:
            client.scorers_of = lambda word: [int(path.suffix[1:]) for path in tmp_path.glob(f"{word}.*")]
            client.release = (tmp_path / "released").touch
            yield client

    return start


def test_large_requests_hold_up_no_small_one_and_abandoned_ones_are_not_scored(scripted):
    with scripted(1) as client:
        held = [upload(client, "hold" + " " * size) for size in (49_000, 49_000, 500_000)]
        until(lambda: client.scorers_of("hold"))
        upload(client, "abandoned" + " " * 10_000).close()
        assert ask(client, "7").json()["answer"] == "7"
        client.release()
        assert list(map(status, held)) == [200] * 3
        assert not client.scorers_of("abandoned")
        client.server.terminate()
        assert client.server.stderr.read() == ""


def test_a_dead_worker_loses_and_crosses_no_request(scripted):
    with scripted(2) as client, ThreadPoolExecutor(16) as clients:
        replies = [clients.submit(ask, client, f"hold on. The answer is {number}.") for number in range(16)]
        until(lambda: len(client.scorers_of("hold")) == 2)
        psutil.Process(client.scorers_of("hold")[0]).kill()
        assert "A worker died with status -9" in client.server.stderr.readline()
        client.release()
        assert [reply.result().json()["answer"] for reply in replies] == list(map(str, range(16)))
        assert len(client.server.children()) == 2


def test_a_trace_that_kills_workers_fails_alone(scripted):
    with scripted(1) as client:
        bystander = upload(client, "hold" + " " * 10_000)
        until(lambda: client.scorers_of("hold"))
        killer = upload(client, "die")
        until(lambda: client.scorers_of("die"))
        client.release()
        assert (status(killer), status(bystander)) == (500, 200)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_finishes_whole_requests_and_refuses_stalled_ones(scripted, number):
    with scripted(1) as client:
        workers = client.server.children()
        whole, stalled = upload(client, "hold"), upload(client, "7", missing=3)
        os.killpg(client.server.pid, number)
        assert status(stalled) == 503
        client.release()
        assert status(whole) == 200
        client.server.wait(PATIENCE)
        assert not any(worker.is_running() for worker in workers)


def test_scoring_that_never_ends_does_not_block_shutdown(scripted):
    with scripted(1) as client:
        running, waiting = upload(client, "hold"), upload(client, "7")
        client.server.terminate()
        assert (status(running), status(waiting)) == (503, 503)
        assert client.server.stderr.read() == ""


def test_workers_do_not_outlive_a_killed_server(scripted):
    with scripted(1) as client, upload(client, "hold"):
        worker = psutil.Process(*until(lambda: client.scorers_of("hold")))
        client.server.kill()
        until(lambda: is_gone(worker))


def test_the_command_uses_every_core_and_stops_quietly_on_ctrl_c(serving):
    with serving() as client:
        assert len(client.server.children()) == sizing.count_workers(Config(preset="fast"))
        os.killpg(client.server.pid, signal.SIGINT)
        assert client.server.stderr.read().strip() == ""


def test_memory_and_named_models_limit_the_workers(monkeypatch, tmp_path):
    monkeypatch.setattr(sizing, "MEMORY_LIMIT_FILES", [limit := tmp_path / "memory.max"])
    monkeypatch.setattr(sizing, "count_cores", lambda: 2)
    limit.write_text("max\n")
    assert sizing.count_workers(Config(preset="fast")) == 2
    assert sizing.count_workers(Config(preset="fast", models={"judge": "a-model"})) == 1
    limit.write_text(f"{3 << 30}\n")
    assert [sizing.count_workers(Config(preset=preset)) for preset in ("fast", "default")] == [2, 1]
    limit.write_text(f"{200 << 20}\n")
    assert sizing.count_workers(Config(preset="fast")) == 1


def test_a_model_that_cannot_load_is_one_line(save, tmp_path):
    config = save(f"[models]\nbuiltin = '{tmp_path / 'missing'}'\n", "rafs.toml")
    command = [sys.executable, "-m", "rafs", "serve", "--port", "0", "--workers", "2", "--config", config]
    failed = subprocess.run(command, capture_output=True, text=True, timeout=120)
    (line,) = failed.stderr.splitlines()
    assert failed.returncode == 2
    assert "missing" in line
