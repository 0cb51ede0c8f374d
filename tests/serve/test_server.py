import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from rafs import ConfigError, Result, score_trace
from rafs.rewards import reward_func
from rafs.serve.running import check_exposure

BODY = {"problem": "Take 8 from 5 times 6.", "trace": "5 * 6 = 30. 30 - 8 = 21."}
QUERY = {"query": ["Double 21. 21 * 2 = 42."], "prompts": ["Double 21."], "labels": ["43"]}
JSON = {"Content-Type": "application/json"}


def post(client, body, path="/score"):
    return client.post(path, content=body if isinstance(body, bytes) else json.dumps(body), headers=JSON)


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"gold": 22, "samples": ["5 * 6 = 30. 30 - 8 = 22.", ["30 - 8 = 22."]]},
        {"trace": ["5 * 6 = 30.", "30 - 8 = 22."], "reported_answer": "23"},
        {"trace": [{"role": "assistant", "reasoning": "30 - 8 = 22", "content": "22"}]},
        {"finish_reason": "length"},
        {"trace": "\ud800 \x00 <script> \\boxed{((40!)!)!}", "problem": "\udfff", "gold": "\ud800"},
    ],
)
def test_score_gives_what_the_library_gives(client, fields):
    reply = post(client, BODY | fields)
    assert Result.model_validate(reply.json()) == score_trace(**BODY | fields, preset="fast")


@pytest.mark.parametrize("count", [0, 1, 3])
def test_the_remote_reward_is_the_local_one(client, count):
    body = {name: values * count for name, values in (QUERY | {"labels": [42]}).items()}
    assert post(client, body, "/get_reward").json() == reward_func(*body.values())


def test_health_and_the_openapi_page(client):
    assert client.get("/health").json() == {"status": "ok", "preset": "fast"}
    assert "openapi.json" in client.get("/docs").text
    schema = client.get("/openapi.json").json()
    assert set(schema["paths"]) == {"/score", "/get_reward", "/health"}
    for path, body in (("/score", "ScoreBody"), ("/get_reward", "RewardBody")):
        fields = schema["components"]["schemas"][body]["properties"]
        assert post(client, {name: field["examples"][0] for name, field in fields.items()}, path).is_success


def test_the_openapi_page_works_with_no_other_host(client, program):
    foreign = []

    def only_ours(route):
        if route.request.url.startswith(str(client.base_url.join("/"))):
            return route.continue_()
        foreign.append(route.request.url)
        return route.abort()

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.route("**/*", only_ours)
        page.goto(str(client.base_url.join("/docs")))
        for label in ("/score", "Try it out", "Execute"):
            page.get_by_text(label, exact=True).click()
        expect(page.locator(".live-responses-table")).to_contain_text("repaired_answer", timeout=60_000)
    assert not foreign
    assert "://" not in client.get("/docs").text


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/score", b"{", 422, "JSON"),
        ("/score", b"\xff\xfe\xfd", 400, "parsing"),
        ("/score", b"[" * 100_000, 400, "parsing"),
        ("/score", {"problem": "Add."}, 422, "trace"),
        ("/score", BODY | {"answer": "22"}, 422, "answer"),
        ("/score", BODY | {"\ud800": 1}, 422, "body"),
        ("/score", BODY | {"trace": [{"text": "22"}]}, 422, "'content'"),
        ("/score", BODY | {"gold": True}, 422, "gold"),
        ("/score", BODY | {"gold": float("nan")}, 422, "finite"),
        ("/score", BODY | {"samples": ["22"] * 1025}, 422, "1,024"),
        ("/score", BODY | {"trace": "a" * 1_000_001}, 422, "1,000,000"),
        ("/score", BODY | {"trace": "a" * (4 << 20)}, 413, "limit"),
        ("/get_reward", QUERY | {"labels": []}, 422, "0 labels"),
        ("/get_reward", QUERY | {"query": ["42"]}, 422, "prompt"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_bad_input_is_told_its_cause(client, path, body, status, cause):
    reply = post(client, body, path)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]
    assert len(reply.content) < 1000


def test_many_clients_each_get_their_own_reply(client):
    def ask(number):
        trace = f"{number} * 2 = {number * 2}." if number % 4 else number
        # A shared pool may close a connection that another thread has just taken.
        with httpx.Client(base_url=client.base_url, timeout=120, trust_env=False) as own:
            reply = post(own, {"problem": "Double it.", "trace": trace})
        return (reply.json()["answer"], reply.json()["n_samples"]) if reply.is_success else reply.status_code

    with ThreadPoolExecutor(64) as clients:
        replies = list(clients.map(ask, range(256)))
    assert replies == [(str(number * 2), 1) if number % 4 else 422 for number in range(256)]


def test_with_no_token_only_loopback_names_are_answered(client):
    statuses = [
        client.post("/score", json=BODY, headers={"Host": host}).status_code
        for host in ("localhost:8000", "[::1]:8000", "rebound.invalid")
    ]
    assert statuses == [200, 200, 403]


def test_the_token_and_the_options(serving):
    with serving("--max-bytes", "200", "--no-gold", "--workers", "1", token="open-sesame") as client:
        for header in ("", "Bearer", "Bearer open", "Basic é".encode(), "open-sesame"):
            assert client.post("/score", json=BODY, headers={"Authorization": header}).status_code == 401
        assert client.get("/health").is_success
        assert client.get("/docs/assets/swagger-ui.css").is_success
        assert client.post("/get_reward", json=QUERY, auth=("rafs", "open-sesame")).json()["rewards"] > 0
        bearer = JSON | {"Authorization": "Bearer open-sesame"}
        for _ in range(80):  # What a refused request held must be given back.
            assert client.post("/score", content=iter([b" " * 150] * 2), headers=bearer).status_code == 413
        assert client.post("/score", json=BODY, headers=bearer).is_success


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "trainer.invalid", "127.0.0.1.invalid"])
def test_other_addresses_need_a_token(host):
    """Only the check is called: no socket is opened."""
    for token in (None, "", "short"):
        with pytest.raises(ConfigError, match="RAFS_TOKEN"):
            check_exposure(host, token)
    check_exposure(host, "a-secret-that-is-long")


def test_a_port_in_use_is_one_line(client):
    command = [sys.executable, "-m", "rafs", "serve", "--workers", "1", "--port", str(client.base_url.port)]
    second = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert second.returncode == 2
    assert second.stderr.startswith("rafs: Can't listen on 127.0.0.1")
