import json
import subprocess
import sys

import pytest

from rafs.errors import InputError, ModelError, OutputError

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def rows_of(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def stored(save, gold, varied):
    return save(
        [
            {"id": "a", "gold_patch": gold, "patches": [gold] * 5, "era": "old"},
            {"id": "b", "gold_patch": gold, "patches": varied, "era": "new"},
        ]
    )


@pytest.fixture
def benchmark_file(save, gold):
    return save([{"instance_id": name, "problem_statement": f"Bug {name}.", "patch": gold} for name in "ab"])


def test_rows_go_to_standard_output_and_the_summary_beside_them(stored):
    command = [sys.executable, "-m", "rafs", "contamination", stored, "--column", "group=era"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert [row["verdict"] for row in rows_of(done.stdout)] == ["contaminated", "genuine"]
    assert "1 contaminated, 1 genuine" in done.stderr and "U = 0" in done.stderr


def test_options_and_rules(run, save, stored):
    assert rows_of(run(stored, "--deterministic").stdout)[0]["verdict"] == "inconclusive"
    config = save("[rules]\nthreshold = 0.01\n", "study.toml")
    assert rows_of(run(stored, "--config", config).stdout)[1]["verdict"] == "contaminated"
    assert run(stored, "--samples", 3).exit_code == run(stored, "--column", "era").exit_code == 2


def test_an_input_is_never_written_over(run, stored):
    for option in ("-o", "--save"):
        with pytest.raises(OutputError, match="is an input"):
            run(stored, option, stored)


def test_each_solution_is_drawn_in_a_fresh_context(run, server, benchmark_file, tmp_path, gold, varied):
    left = list(varied)
    server.respond = lambda body: gold if "Bug a" in body["messages"][0]["content"] else left.pop()
    drawn = run(benchmark_file, "--generator", f"mock@{server.url}", "--save", tmp_path / "kept.jsonl")
    rows = rows_of(drawn.stdout)
    assert [row["verdict"] for row in rows] == ["contaminated", "genuine"]
    assert rows[0]["measures"]["latency"] > 0
    assert len({body["seed"] for body in server.bodies}) == len(server.bodies) == 10
    for body in server.bodies:
        [message] = body["messages"]
        assert "unified diff" in message["content"] and "ledger" not in message["content"]
    assert rows_of(run(tmp_path / "kept.jsonl").stdout) == rows


def test_a_server_that_ignores_the_temperature_is_found_out(run, server, benchmark_file, gold):
    server.respond = lambda body: gold
    rows = rows_of(run(benchmark_file, "--generator", f"greedy@{server.url}").stdout)
    assert {row["verdict"] for row in rows} == {"inconclusive"}
    server.respond = lambda body: gold if "Bug" in body["messages"][0]["content"] else str(body["seed"])
    rows = rows_of(run(benchmark_file, "--generator", f"sampling@{server.url}").stdout)
    assert {row["verdict"] for row in rows} == {"contaminated"}


def test_the_papers_protocol_at_temperature_zero(run, server, save, tmp_path, gold, varied):
    names = ["gold", "flawed", "fresh1", "fresh2"]
    rows = [{"instance_id": name, "problem_statement": name, "patch": gold} for name in names]
    replies = {name: [f"It fails because void entries count as well.\n{x}" for x in varied] for name in names}
    replies |= {"gold": [gold] * 5, "flawed": [varied[2]] * 5}
    server.respond = lambda body: replies[body["messages"][0]["content"].split()[0]].pop()
    config = save(f'[generator]\nname = "m"\nbase_url = "{server.url}"\ntemperature = 0\n', "study.toml")
    results = rows_of(run(save(rows), "--config", config, "--save", tmp_path / "kept.csv").stdout)
    assert [row["verdict"] for row in results] == ["contaminated"] * 2 + ["genuine"] * 2
    assert [row["far_from_gold"] for row in results] == [False, True, False, False]
    assert "no reasoning" in results[0]["reasons"][0]
    assert [body["temperature"] for body in server.bodies] == [0] * 20
    assert rows_of(run(tmp_path / "kept.csv").stdout) == results


def test_stored_runs_at_temperature_zero_take_the_users_word(run, save, gold):
    path = save([{"id": "a", "gold_patch": gold, "patches": [gold] * 5, "temperature": 0}])
    assert rows_of(run(path).stdout)[0]["verdict"] == "inconclusive"
    assert rows_of(run(path, "--sampled").stdout)[0]["verdict"] == "contaminated"


def test_nothing_is_drawn_for_a_file_that_lacks_a_statement(run, server, stored):
    with pytest.raises(InputError, match="a has no statement"):
        run(stored, "--generator", f"mock@{server.url}")
    assert not server.bodies


def test_analysts_opinions_stand_beside_the_verdicts(run, server, stored):
    server.respond = lambda body: "P1: genuine - It looks fine.\nP2: genuine - They vary."
    done = run(stored, "--analyst", f"mock@{server.url}")
    first = rows_of(done.stdout)[0]
    assert first["verdict"] == "contaminated"
    assert first["analyst"] == {"case": "P1", "number": 1, "verdict": "genuine", "reason": "It looks fine."}
    assert "2 of 2 problems; 1 agree" in done.stderr
    assert {body["temperature"] for body in server.bodies} == {0}


def test_a_failing_analyst_does_not_cost_the_measurements(run, server, stored, tmp_path):
    server.respond = lambda body: (401, {"error": {"message": "no key"}}, {})
    with pytest.raises(ModelError):
        run(stored, "--analyst", f"mock@{server.url}", "-o", tmp_path / "out.jsonl")
    assert len(rows_of((tmp_path / "out.jsonl").read_text())) == 2


def test_a_real_model_draws_and_plays_every_role(run, save):
    problems = save([{"question": "What is the capital of France? Answer in one word.", "answer": "Paris"}])
    models = f'[generator]\nname = "{SMALL_MODEL}"\nmax_tokens = 24\ntemperature = 0\n'
    models += f'[analyst]\nname = "{SMALL_MODEL}"\nmax_tokens = 8\n'
    done = run(problems, "--config", save(models, "study.toml"), "--samples", 2)
    [row] = rows_of(done.stdout)
    assert (row["verdict"], row["solutions"], row["model"]) == ("inconclusive", 2, SMALL_MODEL)
    assert "deterministic" in row["reasons"][0]
    assert row["analyst"]["case"] == "P1" and "Designer's checklist" in done.stderr
