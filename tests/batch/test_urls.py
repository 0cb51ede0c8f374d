"""Inputs at URLs: fsspec's file system in memory, and a web server on loopback."""

import json
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import fsspec
import pandas as pd
import pytest
from datasets import Dataset

from rafs import Config, Results
from rafs.batch import read_traces, score_file
from rafs.errors import InputError, OutputError
from rafs.report import write_report

FAST = Config(preset="fast")
ROWS = [{"id": n, "problem": "What is 6 times 7?", "trace": f"6 * 7 = {n}."} for n in (41, 42, 43)]


def fields(path):
    return [row.fields for row in read_traces(path)]


@pytest.fixture
def memory():
    files = fsspec.filesystem("memory")
    files.mkdir("/runs")
    yield files
    files.rm("/runs", recursive=True)


class Files(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/private"):
            self.send_error(403)
        elif self.path.startswith("/cut"):
            self.send_response(200)
            self.send_header("Content-Length", "9999")
            self.end_headers()
            self.wfile.write(json.dumps(ROWS[0]).encode() + b"\n")
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def web(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_shards_in_a_store_are_read_as_a_list_a_glob_or_a_folder(memory, tmp_path):
    shards = [f"memory://runs/part-{number}.jsonl" for number in (1, 2, 10)]
    for shard, row in zip(shards, ROWS, strict=True):
        memory.pipe(shard, json.dumps(row).encode())
    memory.pipe("/runs/metrics.json", b'{"accuracy": 0.3}')
    for source in (shards, "memory://runs/part-*", "memory://runs", ["memory://runs/", shards[0]]):
        score_file(source, tmp_path / "out.jsonl", config=FAST)
        rows = Results.load(tmp_path / "out.jsonl").rows()
        assert [(row.result.n_samples, row.columns["source_file"]) for row in rows] == [
            (3, one) for one in shards
        ]


def test_a_saved_dataset_and_a_harness_run_in_a_store(memory):
    Dataset.from_list(ROWS).save_to_disk("memory://runs/set", num_shards=2)
    assert fields("memory://runs/set") == ROWS
    results = {"results": {}, "configs": {}, "model_name": "tiny"}
    memory.pipe("/runs/results_1.json", json.dumps(results).encode())
    memory.pipe("/runs/samples_a_1.jsonl", json.dumps({"doc": ROWS[0], "resps": [["42"]]}).encode())
    assert [row.model for row in read_traces("memory://runs/results_1.json")] == ["tiny"]


def test_a_web_address_is_read_and_its_secrets_are_never_shown(web, tmp_path, run_score):
    pd.DataFrame(ROWS[:2]).to_parquet(tmp_path / "a.parquet")
    pd.DataFrame(ROWS[2:]).to_csv(tmp_path / "b.csv.gz", index=False)
    urls = [f"http://{web}/a.parquet?signature=secret", f"http://me:secret@{web}/b.csv.gz"]
    done = run_score(*urls, "-o", output := tmp_path / "out.csv")
    assert "Scored 3 traces" in done.stdout, done.stderr
    results = f"http://{web}/out.csv?signature=secret"
    assert Results.load(results).rows()[0].columns["source_file"] == f"http://{web}/a.parquet"
    write_report(results, page := tmp_path / "report.html")
    for command, shown in (("explain", "6 * 7"), ("summary", "Scored 3 traces")):
        assert shown in subprocess.check_output([sys.executable, "-m", "rafs", command, results], text=True)
    assert "secret" not in done.stderr + output.read_text() + page.read_text()


@pytest.mark.parametrize(
    ("name", "cause"), [("gone", "No such file"), ("private", "403"), ("cut", "payload")]
)
def test_a_failed_download_is_an_error(web, name, cause):
    with pytest.raises(InputError, match=f"{web}/{name}.jsonl: .*{cause}") as caught:
        fields(f"http://{web}/{name}.jsonl?signature=secret")
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("url", "cause"),
    [("memory://runs/a.csv", "No such file"), ("memory://runs/*.csv", "no file"), ("nope://a.csv", "nope")],
)
def test_a_url_that_gives_nothing_is_an_error(memory, url, cause):
    with pytest.raises(InputError, match=cause):
        fields(url)


def test_an_output_is_a_local_file_and_never_the_input(save):
    path = save(ROWS)
    with pytest.raises(OutputError, match="on this machine"):
        score_file(path, "memory://runs/out.jsonl", config=FAST)
    with pytest.raises(OutputError, match="is an input"):
        score_file(path.as_uri(), path, config=FAST)


@pytest.mark.parametrize(
    "url",
    [
        "http://me:a@secret@{}/private.csv",
        "http://{}/private.csv?secret",
        "http://{}/private.csv#token=secret",
        "http://{}/private.csv?name=a b&token=secret",
        "simplecache::http://me:secret@{}/private.csv",
        "memory://key:a/secret@runs/gone.csv",
    ],
)
def test_a_secret_of_any_form_stays_out_of_an_error(web, url):
    with pytest.raises(InputError, match=r"\.csv") as caught:
        fields(url.format(web))
    assert "secret" not in str(caught.value)
