"""The server under load: its rate, a small request's wait, abandoned work, and the time to stop.

Times are wall-clock, so run it on a quiet machine. The server is its own, on a free loopback port.
"""

import asyncio
import os
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import aiohttp
import psutil

from benchmarks.tables import benchmark_arguments, publish
from benchmarks.timing import python
from verifiers.data import Row, load

SMALL = {"problem": "Take 8 from 5 times 6.", "trace": "5 * 6 = 30. 30 - 8 = 22."}
CLIENTS = 64
LARGE_REQUESTS, LARGE_CHARACTERS = 20, 49_000
HUGE_REQUESTS, HUGE_CHARACTERS = 2, 900_000
PAUSE = 0.2
"""Seconds between two small requests, and that a client waits before it leaves."""
PATIENCE = 30
"""Seconds after which a server that was told to stop is killed."""


@contextmanager
def serving(*options: object) -> Iterator[tuple[str, psutil.Popen]]:
    """Start `rafs serve`, and yield its address and its process."""
    command = python("-m", "rafs", "serve", "--port", 0, *options)
    with psutil.Popen(command, env=os.environ | {"RAFS_TOKEN": ""}, stderr=subprocess.PIPE) as server:
        try:
            yield server.stderr.readline().decode().removeprefix("Serving on ").strip(), server
        finally:
            if server.poll() is None:
                server.kill()


async def post(url: str, bodies: Sequence[Row], path: str = "/score") -> float:
    """Send each body to the server, from many clients at once. Returns the seconds that it took."""
    waiting, start = iter(bodies), time.perf_counter()

    async def client(session: aiohttp.ClientSession) -> None:
        for body in waiting:
            async with session.post(url + path, json=body) as reply:
                await reply.read()

    async with aiohttp.ClientSession(raise_for_status=True) as session:
        await asyncio.gather(*(client(session) for _ in bodies[:CLIENTS]))
    return time.perf_counter() - start


async def under_load(url: str, bodies: Sequence[Row], path: str = "/score") -> tuple[float, list[float]]:
    """The seconds that the bodies take, and the milliseconds that small requests take meanwhile."""
    load, waits = asyncio.create_task(post(url, bodies, path)), []
    while not load.done():
        await asyncio.sleep(PAUSE)
        waits.append(1000 * await post(url, [SMALL]))
    return await load, waits


def processes(server: psutil.Process) -> list[psutil.Process]:
    return [server, *server.children(recursive=True)]


def cpu_seconds(server: psutil.Process) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes(server))


async def abandoned(url: str, server: psutil.Process, bodies: Sequence[Row]) -> float:
    """The CPU seconds that the server spends after the clients of these bodies have left."""
    await asyncio.wait([load := asyncio.create_task(post(url, bodies))], timeout=PAUSE)
    load.cancel()
    start = latest = cpu_seconds(server)
    while True:
        await asyncio.sleep(1)
        previous, latest = latest, cpu_seconds(server)
        if latest - previous < 0.03:  # An idle server still wakes ten times a second.
            return latest - start


def seconds_to_stop(url: str, server: psutil.Popen) -> str:
    """From SIGTERM to the exit, while a client has sent half of its request."""
    address = urlsplit(url)
    with socket.create_connection((address.hostname, address.port)) as client:
        client.sendall(b"POST /score HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{")
        time.sleep(PAUSE)
        start = time.perf_counter()
        server.terminate()
        try:
            server.wait(PATIENCE)
        except psutil.TimeoutExpired:
            return f"over {PATIENCE}"
    return f"{time.perf_counter() - start:.1f}"


def excerpts(data: Path, count: int, characters: int) -> list[Row]:
    """Requests that are cut, at even intervals, from the joined thinking of a reasoning model."""
    rows = load(data, "dev/long-think-aime24")
    text = "\n\n".join(row["trace"].partition("</think>")[0].removeprefix("<think>") for row in rows)
    starts = (at * (len(text) - characters) // count for at in range(count))
    return [{"problem": rows[0]["problem"], "trace": text[start : start + characters]} for start in starts]


def figures(data: Path, *options: object) -> dict[str, str]:
    """One server's column of the table."""
    large = excerpts(data, LARGE_REQUESTS, LARGE_CHARACTERS)
    huge = excerpts(data, HUGE_REQUESTS, HUGE_CHARACTERS)
    singles, queries = (
        [{"problem": row["problem"], "trace": "\n\n".join(row["steps"])} for row in load(data, name)]
        for name in ("dev/processbench-math", "dev/processbench-gsm8k")
    )
    together = {
        "query": [f"{row['problem']}\n{row['trace']}" for row in queries],
        "prompts": [row["problem"] for row in queries],
    }
    started = time.perf_counter()
    with serving(*options) as (url, server):
        column = {"Start-up, seconds": f"{time.perf_counter() - started:.1f}"}
        column["Idle, MB in all processes"] = (
            f"{sum(p.memory_info().rss for p in processes(server)) / 1e6:.0f}"
        )
        alone = median(asyncio.run(post(url, [SMALL])) for _ in range(CLIENTS))
        column["A small request alone, median ms"] = f"{1000 * alone:.1f}"
        for name, *load_of in (
            (f"{len(singles)} MATH solutions from {CLIENTS} clients", singles),
            (f"{len(queries)} GSM8K queries in one request", [together], "/get_reward"),
            (f"{LARGE_REQUESTS} requests of {LARGE_CHARACTERS:,} characters", large),
            (f"{HUGE_REQUESTS} requests of {HUGE_CHARACTERS:,} characters", huge),
        ):
            took, waits = asyncio.run(under_load(url, *load_of))
            column[name] = f"{took:.1f} s ({median(waits):,.0f} / {max(waits):,.0f} ms)"
        wasted = asyncio.run(abandoned(url, server, large))
        column[f"CPU seconds after {LARGE_REQUESTS} clients of large requests leave"] = f"{wasted:.1f}"
        column["Seconds to stop during a stalled upload"] = seconds_to_stop(url, server)
    return column


def main() -> None:
    options = benchmark_arguments(__doc__).parse_args()
    one, every = figures(options.data, "--workers", 1), figures(options.data)
    rows = ([name, one[name], every[name]] for name in one)
    publish("server", ["`rafs serve`, `fast`", "`--workers 1`", "By default"], rows, write=options.write)


if __name__ == "__main__":
    main()
