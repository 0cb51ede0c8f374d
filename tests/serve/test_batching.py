"""The application in this process, where a test can hold the scorer up or make it fail."""

import asyncio
import threading

import httpx
from fastapi.testclient import TestClient

from rafs.rewards import Rewarder
from rafs.serve import create_app, guard
from rafs.serve.batcher import MAX_BATCH
from rafs.serve.guard import MAX_PENDING_BODIES


class Watched(Rewarder):
    """Records its batches, waits at a trace that says "hold", and fails at one that says "fail"."""

    def __init__(self):
        super().__init__()
        self.batches, self.held, self.released = [], threading.Event(), threading.Event()

    def score(self, requests):
        self.watch([request.trace.strip() for request in requests])
        return super().score(requests)

    def rewards(self, rollouts):
        self.watch([rollout.completion.strip() for rollout in rollouts])
        return Rewarder().rewards(rollouts)

    def watch(self, traces):
        self.batches.append(traces)
        if "hold" in traces:
            self.held.set()
            assert self.released.wait(60)
        if "fail" in traces:
            raise RuntimeError("a secret path")


def connect(rewarder, **options):
    transport = httpx.ASGITransport(create_app(rewarder, **options))
    return httpx.AsyncClient(transport=transport, base_url="http://localhost")


def while_held(rewarder, traces, *, hold="hold", early_reply=False, **options):
    """The replies to traces that are posted while another is being scored."""

    async def run():
        async with connect(rewarder, **options) as client:

            def post(trace):
                return asyncio.create_task(client.post("/score", json={"problem": "Add.", "trace": trace}))

            first = post(hold)
            await asyncio.to_thread(rewarder.held.wait, 60)
            posted = list(map(post, traces))
            assert (await client.get("/health")).is_success
            await asyncio.wait(
                posted, timeout=60 if early_reply else 0.3, return_when=asyncio.FIRST_COMPLETED
            )
            assert any(task.done() for task in posted) == early_reply
            rewarder.released.set()
            await first
            return await asyncio.gather(*posted)

    return asyncio.run(run())


def test_waiting_requests_share_a_batch():
    replies = while_held(rewarder := Watched(), ["1", "2", "3"])
    assert [reply.json()["answer"] for reply in replies] == ["1", "2", "3"]
    assert [sorted(batch) for batch in rewarder.batches] == [["hold"], ["1", "2", "3"]]


def test_a_fault_reaches_only_its_own_request(caplog):
    replies = while_held(Watched(), ["1", "fail", "3"])
    assert [reply.status_code for reply in replies] == [200, 500, 200]
    assert "secret" in caplog.text
    assert "secret" not in replies[1].text


def test_a_long_trace_holds_up_no_short_one():
    (reply,) = while_held(Watched(), ["1"], hold="hold" + " " * 49_000, early_reply=True)
    assert reply.json()["answer"] == "1"


def test_a_full_backlog_turns_requests_away():
    replies = while_held(
        Watched(), ["1" + " " * 60] * 2 * MAX_PENDING_BODIES, early_reply=True, max_bytes=100
    )
    assert {reply.status_code for reply in replies} == {200, 503}


def test_a_small_request_overtakes_larger_ones():
    while_held(rewarder := Watched(), [*["1" + " " * 3_000] * 20, "2"])
    assert rewarder.batches[1][0] == "2"


def test_a_request_of_many_queries_takes_turns_with_others():
    rewarder, count = Watched(), 4 * MAX_BATCH
    many = {"query": ["Add. hold", *["Add. 1"] * count], "prompts": ["Add."] * (count + 1)}

    async def run():
        async with connect(rewarder) as client:
            first = asyncio.create_task(client.post("/get_reward", json=many))
            await asyncio.to_thread(rewarder.held.wait, 60)
            second = asyncio.create_task(client.post("/score", json={"problem": "Add.", "trace": "2"}))
            await asyncio.wait([second], timeout=0.3)
            rewarder.released.set()
            return await first, await second

    first, second = asyncio.run(run())
    assert (len(first.json()["rewards"]), second.json()["answer"]) == (count + 1, "2")
    assert "2" in {*rewarder.batches[1], *rewarder.batches[2]}
    assert "2" not in rewarder.batches[-1]


def test_answers_that_share_a_batch_are_not_compared():
    body = {"query": [f"Double 21. 21 * 2 = 42. So {n}." for n in (42, 43)], "prompts": ["Double 21."] * 2}
    grouped, alone = (
        TestClient(create_app(Rewarder(group=group)), base_url="http://localhost").post(
            "/get_reward", json=body
        )
        for group in (True, False)
    )
    assert grouped.json()["extra_logs"] == alone.json()["extra_logs"]


def test_a_stalled_upload_is_ended(monkeypatch):
    monkeypatch.setattr(guard, "MAX_PAUSE_SECONDS", 0.01)

    async def stalled():
        yield b"{"
        await asyncio.Event().wait()

    async def run():
        async with connect(Rewarder()) as client:
            return await client.post("/score", content=stalled())

    assert asyncio.run(run()).status_code == 408
