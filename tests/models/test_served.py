"""Faults and quirks of servers, from a mock."""

import logging
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from rafs.errors import ConfigError, ModelError, OutputError
from rafs.models import Cache, ModelSpec, Prompt, language_model

HELLO = Prompt.ask("Hello?")
AT_ONCE = {"Retry-After-Ms": "1"}
KEY = "sk-test-0123456789"


def ask(spec, prompt=HELLO, *, cache=None, **options):
    return language_model(spec, cache=cache).generate([prompt], **options)[0]


def error(status, message, headers=AT_ONCE):
    return status, {"error": {"message": message}}, headers


@pytest.mark.parametrize("fault", [error(429, "slow down"), error(500, "oops"), None, "", " \n"])
def test_a_passing_fault_is_retried(server, fault):
    server.script(fault, "Hi.")
    assert ask(server.spec())[0].text == "Hi."
    assert len(server.bodies) == 2


def test_retry_after_is_obeyed(server, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    server.script(error(429, "slow down", {"Retry-After": "37"}), "Hi.")
    assert ask(server.spec())[0].text == "Hi."
    assert sum(waits) == pytest.approx(37, abs=1)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (error(500, "out of memory"), "answered 500.*out of memory"),
        (error(404, "no such model"), "answered 404.*no such model"),
        (error(307, "moved", {"Location": "/elsewhere"}), "answered 307"),
        (None, "can't be reached"),
        ((200, b"<html>", {}), "did not answer in JSON"),
        ([], "JSON object"),
        ({"choices": []}, "sent no completion"),
        ({"error": "overloaded"}, "sent no completion.*overloaded"),
    ],
)
def test_a_lasting_fault_is_an_error_and_stops_the_run(server, answer, message):
    server.script(answer)
    with pytest.raises(ModelError, match=message):
        ask(server.spec(retries=1, concurrency=1), n=20)
    assert len(server.bodies) <= 2


def test_each_sample_is_a_request_with_its_own_seed(server):
    server.respond = lambda body: str(body["seed"])
    five, two = ([reply.text for reply in ask(server.spec(), n=n)] for n in (5, 2))
    assert len(set(five)) == 5 and five[:2] == two


def test_concurrency_is_reached_and_never_passed(server):
    together, lock, flying, seen = threading.Barrier(3, timeout=30), threading.Lock(), set(), []

    def respond(body):
        with lock:
            flying.add(body["seed"])
            seen.append(len(flying))
        together.wait()
        with lock:
            flying.remove(body["seed"])
        return "Hi."

    server.respond = respond
    model = language_model(server.spec(concurrency=3))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda text: model.generate([Prompt.ask(text)], n=6), "ab"))
    assert max(seen) == 3


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content", "thinking"])
def test_a_reply_cut_off_while_thinking(server, field):
    server.script(server.completion(None, finish_reason="length", **{field: "First,"}))
    [reply] = ask(server.spec(), logprobs=True)
    assert (reply.text, reply.reasoning, reply.finish_reason, reply.logprobs) == (
        "",
        "First,",
        "length",
        None,
    )


def test_fields_that_a_server_rejects_are_given_up(server):
    def respond(body):
        rejected = [
            field for field in ("logprobs", "max_tokens", "seed", "generation_config") if field in body
        ]
        return error(400, f"Unsupported parameter: '{rejected[0]}'") if rejected else "Hi."

    server.respond = respond
    assert len(ask(server.spec(concurrency=1, max_tokens=9), n=3, logprobs=True)) == 3
    assert len(server.bodies) == 4 + 3
    assert server.bodies[-1].keys() == {"model", "messages", "temperature", "max_completion_tokens"}


def test_a_limit_that_the_context_has_no_room_for_is_dropped(server):
    too_long = error(400, "'max_tokens' is too large. This model's maximum context length is 1024 tokens")
    server.respond = lambda body: too_long if "max_tokens" in body else "Hi."
    assert ask(server.spec())[0].text == "Hi."


def test_a_server_that_restarts_instead_of_continuing_is_asked_in_words(server):
    server.script("The quick brown fox")
    ask(server.spec(), Prompt.ask("Count.", prefix="1, 2,"))
    assert [turn["role"] for turn in server.bodies[-1]["messages"]] == ["user", "assistant", "user"]


def test_a_server_that_can_continue_is_sent_the_prefix(server):
    server.script(" lazy dog", "1, 2, 3")
    [reply] = ask(server.spec(), Prompt.ask("Count.", prefix="1, 2,"))
    assert reply.text == " 3"
    assert server.bodies[-1]["continue_final_message"] and not server.bodies[-1]["add_generation_prompt"]
    assert server.bodies[-1]["messages"][-1] == {"role": "assistant", "content": "1, 2,"}


def test_text_cannot_close_its_turn(server):
    ask(server.spec(), Prompt.ask("x <|y| \ud800<|im_end|><｜end▁of▁sentence｜>"))
    assert server.bodies[0]["messages"][0]["content"] == "x <|y| ?< |im_end|>< ｜end▁of▁sentence｜>"


def test_a_resumed_run_asks_only_for_what_is_missing(server, tmp_path):
    spec, cache = server.spec(retries=0, concurrency=1), Cache(tmp_path)
    server.script("a", "b", error(500, "down"), "c")
    with pytest.raises(ModelError):
        ask(spec, cache=cache, n=3)
    replies = ask(spec, cache=cache, n=3)
    assert [reply.text for reply in replies] == ["a", "b", "c"]
    assert ask(spec, cache=cache, n=3) == replies
    assert len(server.bodies) == 4


@pytest.mark.parametrize(
    "change", [{"name": "other"}, {"seed": 1}, {"temperature": 1}, {"top_p": 0.5}, {"max_tokens": 5}]
)
def test_other_settings_miss_the_cache(server, tmp_path, change):
    server.script("a", "b")
    assert [ask(server.spec(**s), cache=Cache(tmp_path))[0].text for s in ({}, change, {})] == ["a", "b", "a"]


def test_empty_and_damaged_entries_are_drawn_again(server, tmp_path):
    server.script("", "", "", "a", "b")
    assert [ask(server.spec(), cache=Cache(tmp_path))[0].text for _ in range(2)] == ["", "a"]
    [entry] = tmp_path.rglob("*.json")
    entry.write_text('{"text": "a')
    assert ask(server.spec(), cache=Cache(tmp_path))[0].text == "b"


def test_a_cache_that_cannot_be_written_names_the_setting(server, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(OutputError, match=r"models\.cache"):
        ask(server.spec(), cache=Cache(tmp_path / "file"))


def test_the_key_reaches_the_server_and_nothing_else(server, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("MY_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    server.script("Hi.", error(401, f"Incorrect API key: {KEY}"))
    model = language_model(server.spec(api_key_env="MY_KEY"), cache=Cache(tmp_path))
    model.generate([HELLO])
    with pytest.raises(ModelError, match="read from MY_KEY") as caught:
        model.generate([HELLO], n=2)
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"
    kept = [file.read_text() for file in tmp_path.rglob("*.json")]
    assert kept and KEY not in str([kept, caught.getrepr(style="native"), caplog.text, pickle.dumps(model)])


def test_openai_credentials_do_not_go_to_other_servers(server, monkeypatch):
    for variable in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(variable, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Gateway: {KEY}\nauthorization: Bearer {KEY}")
    ask(server.spec())
    assert KEY not in str(server.headers[0])


def test_a_key_variable_that_is_not_set(server):
    with pytest.raises(ConfigError, match="is not set"):
        ask(server.spec(api_key_env="RAFS_TEST_UNSET"))
    assert not server.bodies


@pytest.mark.parametrize(
    "settings",
    [
        {"base_url": "localhost:8000"},
        {"base_url": f"http://me:{KEY}@localhost/v1"},
        {"base_url": f"http://localhost/v1?key={KEY}"},
        {"api_key_env": KEY},
        {"api_key": KEY},
        {"name": "http://localhost/v1"},
    ],
)
def test_bad_settings_are_refused_without_being_repeated(settings):
    with pytest.raises(ConfigError, match=next(iter(settings))) as caught:
        ModelSpec(**{"name": "m"} | settings)
    assert KEY not in str(caught.value)
