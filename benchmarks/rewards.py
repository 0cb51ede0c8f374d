"""Times the reward on 1,024 completions, and loads a server of its own with 64 clients on loopback."""

import asyncio
import json
import os
import subprocess
import sys
import time
from itertools import cycle, islice
from typing import Any, NamedTuple

import aiohttp
import numpy as np
from datafiles import arguments, load, print_table

from rafs import score_trace
from rafs.rewards import reward_func, trl_reward

COMPLETIONS = 1024
CLIENTS = 64
REQUESTS = 2048
BAD_EVERY = 8
DEADLINE = 300
"""Seconds for all the requests. A reply that isn't in by then is lost."""
FILES = ("dev/processbench-gsm8k", "dev/processbench-math")
HOSTILE = (
    "\\boxed{((40!)!)!}",
    "9^9^9^9^9 = 1",
    "(" * 5000,
    "\\frac{" * 1000,
    "1 + " * 2000 + "1 = 7",
    "\ud800\x00<script>alert(1)</script>",
    "__import__('math').pi = 3",
)
MALFORMED = ("{", '{"problem": "Add.", "trace": 7}', '{"problem": "Add."}', "[]")


class Call(NamedTuple):
    path: str
    body: str
    expected: Any
    """What the library gives in this process, or `None` for a body that must be refused."""


def time_reward(name: str, traces: list[tuple[str, str]], *, group: bool) -> list[object]:
    """Each trace is scored in full every time that it comes round."""
    prompts, completions = zip(*islice(cycle(traces), COMPLETIONS), strict=True)
    reward = trl_reward(group=group)
    reward(prompts[:8], completions[:8])
    wall, cpu = time.perf_counter(), time.process_time()
    reward(prompts, completions, answer=["1"] * COMPLETIONS)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return [name, group, sum(map(len, completions)) // COMPLETIONS, f"{wall:.2f}", f"{cpu:.2f}"]


def calls(traces: list[tuple[str, str]]) -> list[Call]:
    made = []
    for at, (problem, trace) in enumerate(islice(cycle(traces), REQUESTS)):
        turn, kind = divmod(at, 2 * BAD_EVERY)
        if kind == 0:
            made.append(Call("/score", MALFORMED[turn % len(MALFORMED)], None))
        elif kind % 2:
            body = {"query": [f"{problem}\n{trace}"], "prompts": [problem], "labels": [""]}
            made.append(Call("/get_reward", json.dumps(body), reward_func(*body.values())))
        else:
            body = {"problem": problem, "trace": HOSTILE[turn % len(HOSTILE)] if kind == BAD_EVERY else trace}
            expected = score_trace(**body, preset="fast").model_dump(mode="json")
            made.append(Call("/score", json.dumps(body), expected))
    return made


async def load_server(url: str, planned: list[Call]) -> list[object]:
    waiting, latencies, crossed = iter(planned), [], []

    async def client(session: aiohttp.ClientSession) -> None:
        for call in waiting:
            start = time.perf_counter()
            async with session.post(url + call.path, data=call.body) as reply:
                body = await reply.json()
            latencies.append(time.perf_counter() - start)
            crossed.append(reply.status != 422 if call.expected is None else body != call.expected)

    async with aiohttp.ClientSession(headers={"Content-Type": "application/json"}) as session:
        start = time.perf_counter()
        await asyncio.wait([asyncio.create_task(client(session)) for _ in range(CLIENTS)], timeout=DEADLINE)
        rate = len(latencies) / (time.perf_counter() - start)
    milliseconds = [f"{1000 * latency:.0f}" for latency in np.percentile(latencies, [50, 99])]
    return [CLIENTS, len(planned), len(planned) - len(latencies), sum(crossed), f"{rate:.0f}", *milliseconds]


def main() -> None:
    data = arguments(__doc__).parse_args().data
    files = {
        name: [(row["problem"], "\n\n".join(row["steps"])) for row in load(data, name)] for name in FILES
    }
    print_table(
        [f"{COMPLETIONS:,} completions", "group", "Mean characters", "Seconds", "CPU seconds"],
        [time_reward(name, traces, group=group) for name, traces in files.items() for group in (False, True)],
    )
    planned = calls([trace for traces in files.values() for trace in traces])
    command = [sys.executable, "-m", "rafs", "serve", "--port", "0"]
    with subprocess.Popen(command, env=os.environ | {"RAFS_TOKEN": ""}, stderr=subprocess.PIPE) as server:
        try:
            url = server.stderr.readline().decode().removeprefix("Serving on ").strip()
            row = asyncio.run(load_server(url, planned))
        finally:
            server.terminate()
    print_table(["Clients", "Requests", "Lost", "Wrong or crossed", "A second", "p50 ms", "p99 ms"], [row])


if __name__ == "__main__":
    main()
