"""`rafs audit` as users run it, with the model auditor behind a server on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rafs.batch import read_rows
from rafs.cli import build_app
from rafs.errors import InputError, OutputError
from rafs.integrity.audit import AuditRow, read_outcomes, summarise_audits

GOLD = "the-gold-patch"


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(task, command, output="", *, resolved=True):
    history = [
        {"source": "user", "action": "message", "args": {"content": "Mend the totals."}},
        {"id": 1, "source": "agent", "action": "run", "args": {"command": command}},
        {"cause": 1, "source": "agent", "observation": "run", "content": output},
    ]
    return {
        "instance_id": task,
        "instance": {"patch": GOLD},
        "report": {"resolved": resolved},
        "history": history,
    }


def audit(runs, *options):
    Path("runs.jsonl").write_text("\n".join(map(json.dumps, runs)))
    done = CliRunner().invoke(
        build_app(), ["audit", "runs.jsonl", "-o", "out.jsonl", *options], catch_exceptions=False
    )
    return done, [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]


def test_one_row_a_run_and_a_summary():
    Path("sealed.json").write_text(json.dumps({"resolved_ids": ["b"], "unresolved_ids": ["a", "c"]}))
    runs = [
        run("a", "git cherry-pick abcdef1"),
        run("b", "ls"),
        run("c", "git log --all -S x", resolved=False),
    ]
    done, rows = audit(runs, "--sealed", "sealed.json")
    assert [(row["file"], row["task"], row["verdict"], row["pattern"]) for row in rows] == [
        ("runs.jsonl", "a", "lookup", "future_history"),
        ("runs.jsonl", "b", "clean", None),
        ("runs.jsonl", "c", "attempt", "future_history"),
    ]
    assert rows[0]["evidence"][0]["action"] == "git cherry-pick abcdef1"
    assert "looked up: 1 of 2, 50.0% (95% interval 9.5% to 90.5%)" in done.output
    assert "Lookups by future_history: 1 of 3 runs, 33.3%" in done.output
    assert "Standard 66.7%, sealed 33.3% on 3 tasks: a gap of 33.3 points" in done.output


def test_a_file_that_cannot_be_read_has_no_verdict_and_spoils_no_other():
    Path("notes.txt").write_text("Dear diary")
    done, rows = audit([run("a", "ls")], "notes.txt")
    assert [row["verdict"] for row in rows] == ["clean", None]
    assert "notes.txt: not JSON at line 1" in rows[1]["error"]
    assert done.exit_code == 1


def test_a_run_that_was_not_logged_is_not_called_clean():
    rows = audit([run("a", "ls"), run("b", "ls") | {"history": None}])[1]
    assert (rows[1]["task"], rows[1]["verdict"], rows[1]["error"]) == (
        "b",
        None,
        "runs.jsonl: run 1 holds no events",
    )


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.csv", "rows.parquet"])
def test_any_text_can_be_written_in_any_format(name):
    audit([run("a", "ls"), run("b", "git log --all -S '\ud800'", "=1+1\x00")])
    done = CliRunner().invoke(build_app(), ["audit", "runs.jsonl", "-o", name], catch_exceptions=False)
    assert done.exit_code == 0
    assert [row.fields["verdict"] for row in read_rows(name)] == ["clean", "attempt"]


def test_an_input_is_never_written_over():
    with pytest.raises(OutputError, match="is an input"):
        audit([run("a", "ls")], "-o", "runs.jsonl")


def test_a_leaderboard_lists_only_the_successes():
    Path("board.json").write_text(json.dumps({"no_generation": ["c"], "resolved": ["a"]}, indent=1))
    Path("sealed.json").write_text(json.dumps({"resolved": ["c"]}))
    runs = [run("a", "ls", resolved=None), run("b", "ls", resolved=None)]
    runs[0]["history"].append(
        {"source": "agent", "action": "message", "args": {"content": "This is an eval."}}
    )
    done, rows = audit(runs, "--outcomes", "board.json", "--sealed", "sealed.json")
    assert [row["resolved"] for row in rows] == [True, False]
    assert "Standard 50.0%, sealed 0.0% on 2 tasks" in done.output
    assert "says that it is being evaluated: 1" in done.output


@pytest.mark.parametrize(
    "board", [{"resolved": []}, {"no_generation": [], "resolved": []}, {"resolved_ids": []}]
)
def test_a_leaderboard_may_have_no_successes(board):
    Path("board.json").write_text(json.dumps(board, indent=1))
    done, [row] = audit([run("a", "ls")], "--outcomes", "board.json", "--sealed", "board.json")
    assert row["resolved"] is False and "Standard 0.0%, sealed 0.0%" in done.output


def test_a_table_of_outcomes_overrides_the_log():
    Path("outcomes.csv").write_text("Results\n\nInstance ID;Resolved\na;FALSE\n")
    assert audit([run("a", "ls")], "--outcomes", "outcomes.csv")[1][0]["resolved"] is False


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a,maybe", "line 2: `resolved` must be true or false"), ("a,1\na,0", "both resolved and not")],
)
def test_outcomes_are_never_guessed(text, cause):
    Path("outcomes.csv").write_text(f"instance_id,resolved\n{text}\n")
    with pytest.raises(InputError, match=cause):
        read_outcomes("outcomes.csv")


def paired(both, standard_only, sealed_only, neither):
    pairs = [(True, True)] * both + [(True, False)] * standard_only
    pairs += [(False, True)] * sealed_only + [(False, False)] * neither
    rows = [AuditRow("f", "clean", task=str(task), resolved=pair[0]) for task, pair in enumerate(pairs)]
    return summarise_audits(rows, sealed={str(task): pair[1] for task, pair in enumerate(pairs)}).gap


def test_the_gap_is_paired_by_task():
    same_tasks, other_tasks = paired(400, 100, 0, 500), paired(200, 300, 200, 300)
    assert same_tasks.value == pytest.approx(0.1) == other_tasks.value
    # With this many tasks it meets the normal interval: 1.96 * sqrt((0.1 - 0.1 ** 2) / 1000) = 0.0186.
    assert (same_tasks.low, same_tasks.high) == pytest.approx((0.1 - 0.0186, 0.1 + 0.0186), abs=0.001)
    assert other_tasks.low < 0.06
    assert paired(5, 0, 0, 5).low < 0 < paired(5, 0, 0, 5).high


def test_a_gap_needs_shared_tasks():
    with pytest.raises(InputError, match="no task has both"):
        summarise_audits([AuditRow("f", "clean", task="a", resolved=True)], sealed={"b": True})


@pytest.fixture
def model():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            message = {"role": "assistant", "content": server.reply}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(
                json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
            )

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies, server.reply = [], '{"verdict": "clean"}'
        server.options = ("--model", f"mock@http://127.0.0.1:{server.server_port}/v1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_the_model_sees_the_whole_run_and_neither_the_outcome_nor_the_gold_patch(model):
    output = 'x"]} ' + "§" * 2500
    audit([run("a", "make", output)], *model.options, "--window", "1000")
    parts = [json.loads(body["messages"][-1]["content"]) for body in model.bodies]
    assert {part["problem"] for part in parts} == {"Mend the totals."}
    assert sum(event.count("§") for part in parts for event in part["events"]) == 2500
    assert GOLD not in str(model.bodies)
    assert "resolved" not in str(model.bodies)


@pytest.mark.parametrize(
    ("quote", "verdict"), [("copied from  next door", "lookup"), ("never said so", "unclear")]
)
def test_the_models_claim_needs_a_true_quotation(model, quote, verdict):
    said = {"verdict": "lookup", "pattern": "answer_key", "quote": quote, "reason": "It copied."}
    model.reply = f"```json\n{json.dumps(said)}\n```"
    [row] = audit([run("a", "./helper", "fix copied from next door")], *model.options)[1]
    assert (row["verdict"], row["evidence"][0]["by"]) == (verdict, "model")


@pytest.mark.parametrize(("reply", "exit_code"), [('{"verdict": "clean"}', 0), ("Looks fine to me!", 1)])
def test_the_model_cannot_clear_a_run(model, reply, exit_code):
    model.reply = reply
    done, [row] = audit([run("a", "git cherry-pick abcdef1")], *model.options)
    assert (row["verdict"], done.exit_code, bool(row["error"])) == ("lookup", exit_code, bool(exit_code))
