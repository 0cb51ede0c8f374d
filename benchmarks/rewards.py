"""Times the reward on 1,024 completions, and loads a server of its own with 64 clients on loopback."""

import asyncio
import json
import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, islice
from typing import Any, NamedTuple

import aiohttp
import numpy as np
from datafiles import arguments, load, print_table
from timing import python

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


class Reply(NamedTuple):
    call: Call
    status: int
    body: Any
    seconds: float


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


@contextmanager
def serving() -> Iterator[str]:
    """The address of a server of our own, on a free loopback port."""
    command = python("-m", "rafs", "serve", "--port", 0)
    with subprocess.Popen(command, env=os.environ | {"RAFS_TOKEN": ""}, stderr=subprocess.PIPE) as server:
        try:
            yield server.stderr.readline().decode().removeprefix("Serving on ").strip()
        finally:
            server.terminate()


async def send(url: str, planned: Sequence[Call]) -> list[Reply]:
    """Make the calls from many clients at once. The replies are those that came before the deadline."""
    waiting, replies = iter(planned), []

    async def client(session: aiohttp.ClientSession) -> None:
        for call in waiting:
            start = time.perf_counter()
            async with session.post(url + call.path, data=call.body) as reply:
                replies.append(Reply(call, reply.status, await reply.json(), time.perf_counter() - start))

    async with aiohttp.ClientSession(headers={"Content-Type": "application/json"}) as session:
        await asyncio.wait([asyncio.create_task(client(session)) for _ in range(CLIENTS)], timeout=DEADLINE)
    return replies


def load_server(url: str, planned: list[Call]) -> list[object]:
    start = time.perf_counter()
    replies = asyncio.run(send(url, planned))
    rate = len(replies) / (time.perf_counter() - start)
    crossed = sum(
        status != 422 if call.expected is None else body != call.expected for call, status, body, _ in replies
    )
    milliseconds = [
        f"{ms:.0f}" for ms in np.percentile([1000 * reply.seconds for reply in replies], [50, 99])
    ]
    return [CLIENTS, len(planned), len(planned) - len(replies), crossed, f"{rate:.0f}", *milliseconds]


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
    with serving() as url:
        row = load_server(url, planned)
    print_table(["Clients", "Requests", "Lost", "Wrong or crossed", "A second", "p50 ms", "p99 ms"], [row])


if __name__ == "__main__":
    main()
