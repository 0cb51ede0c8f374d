"""Generators, judges and verifiers through the scorer and the command line."""

import json
import pickle
import re
import subprocess
import sys

import pytest

from rafs.config import Config, ModelSpec
from rafs.errors import ConfigError, ModelError
from rafs.models.continuation import PROBE
from rafs.scorer import Request, Scorer

PROBLEM = "Tom has 3 bags with 4 apples each. He finds 2 more apples. How many apples does he have?"
TRACE = "The bags hold 3 * 4 = 12 apples.\n\nWith 2 more, he has 12 + 2 = 14 apples.\n\nThe answer is 14."


def scorer(**models):
    return Scorer(Config(preset="fast", models=models))


def observed(result):
    return [edit for edit in result.counterfactuals if edit.method == "generator"]


@pytest.fixture
def solver(server):
    """A generator that finishes a trace with `finish(the last number of its prefix)`."""

    def build(finish=lambda held: held + 2, fresh=TRACE, **models):
        def respond(body):
            last = body["messages"][-1]
            if last["role"] == "user":
                return fresh
            if last["content"] == PROBE.prefix:
                return " lazy dog"
            ending = finish(int(re.findall(r"\d+", last["content"])[-1]))
            return f"\n\nThe answer is {ending}." if isinstance(ending, int) else ending

        server.respond = respond
        return scorer(generator=server.spec("llama-3"), **models)

    return build


def prefixes(server):
    turns = [body["messages"][-1] for body in server.bodies]
    return {turn["content"] for turn in turns if turn["role"] == "assistant"} - {PROBE.prefix}


def test_a_real_model_gives_a_lone_trace_consensus_and_observed_counterfactuals(real):
    problem = "Tom has 2 bags with 5 apples each. He finds 1 more apple. How many apples does he have?"
    trace = "The bags hold 2 * 5 = 10 apples, so with the extra apple he has 10 + 1 = 11 apples."
    generator = real.replace(max_tokens=24, temperature=0.2)
    result = scorer(generator=generator, samples=2, continuations=3, instruction="").score(problem, trace)
    assert result.n_samples == 2 and 0 < result.components.consensus <= 1
    [edit] = observed(result)
    assert (edit.step, edit.edit, edit.expected_answer, edit.observed_answer) == (0, "10 → 15", "16", "16")
    assert edit.sensitivity > 0.5
    assert result.models == {"generator": real.name} and not result.calibrated


@pytest.mark.parametrize(
    ("finish", "sensitivity", "answer"),
    [
        (lambda held: held + 2, 1, "20"),
        (lambda held: 2 * held - 10, 0.5, "26"),
        (lambda held: 26 - held, 0, "8"),
        (lambda held: 14, 0, "14"),
    ],
    ids=["follows", "right direction", "wrong direction", "ignores its reasoning"],
)
def test_sensitivity(solver, server, finish, sensitivity, answer):
    result = solver(finish).score(PROBLEM, TRACE)
    assert [(edit.sensitivity, edit.observed_answer) for edit in observed(result)] == [(sensitivity, answer)]
    assert (result.components.support < 0.5) == (sensitivity == 0)
    assert prefixes(server) == {"The bags hold 3 * 4 = 12 apples.", "The bags hold 3 * 4 = 18 apples."}


def test_noise_in_the_control_is_not_sensitivity(solver):
    controls = [14, 20]
    result = solver(lambda held: controls.pop() if held == 12 else 20).score(PROBLEM, TRACE)
    assert [edit.sensitivity for edit in observed(result)] == [0.5]


@pytest.mark.parametrize("kind", ["lost", "silent", "cut off"])
def test_with_no_valid_intervention_the_scorer_abstains(solver, server, kind):
    cut_off = server.completion(" So he has 18 + 2 = 20", finish_reason="length")
    finish = {
        "lost": lambda held: 99,
        "silent": lambda held: 14 if held == 12 else "",
        "cut off": lambda held: 14 if held == 12 else cut_off,
    }[kind]
    result = solver(finish).score(PROBLEM, TRACE)
    assert (result.decision, observed(result)) == ("abstain", [])


@pytest.mark.parametrize(
    "trace",
    [
        "He has 3*4=<<3*4=12>>12 apples.\nThen 12+2=<<12+2=14>>14.\n#### 14",
        "He has 3*4=$<<3*4=12.0>>12.0.\nThen 12+2=<<12+2=14>>14.\n#### 14",
        "Since 3 * 4 = 12, he has 12 + 2 = 14. The answer is 14.",
        "We get $3 \\cdot 4 = 12$. Then $12 + 2 = \\boxed{14}$.",
    ],
)
def test_the_old_value_does_not_survive_in_the_edited_opening(solver, server, trace):
    solver(lambda held: 14).score(PROBLEM, trace)
    [edited] = [prefix for prefix in prefixes(server) if "18" in prefix]
    assert "12" not in edited


def test_no_opening_gives_the_answer_away(solver, server):
    solver().score(PROBLEM, f"I think he has 14 apples. {TRACE}")
    assert not any("14" in prefix for prefix in prefixes(server))


def test_one_calculation_is_tested_through_the_givens(server):
    def respond(body):
        bags, each = map(int, re.findall(r"\d+", body["messages"][0]["content"]))
        return f"The answer is {bags * each}."

    server.respond = respond
    problem = "How many apples are in 3 bags of 8?"
    result = scorer(generator=server.spec(), samples=1).score(problem, "3 * 8 = 24. The answer is 24.")
    assert [(e.step, e.observed_answer, e.sensitivity) for e in observed(result)] == [
        (None, "32", 1),
        (None, "36", 1),
    ]


def test_only_the_missing_samples_are_drawn(solver, server):
    groups = [[Request(PROBLEM, TRACE, [TRACE]), Request(PROBLEM, TRACE)]]
    [results] = solver(samples=4, interventions=0).score_groups(groups)
    assert [result.n_samples for result in results] == [4, 4]
    assert len(server.bodies) == 2


def test_a_cut_off_sample_counts_and_agrees_with_nothing(solver, server):
    cut_off = server.completion("He has 12 + 2 = 14 apples.", finish_reason="length")
    result = solver(fresh=cut_off, interventions=0).score(PROBLEM, TRACE)
    assert result.n_samples == 5 and result.components.consensus < 0.1


def test_a_generator_that_says_nothing_is_an_error(solver):
    with pytest.raises(ModelError, match="only empty replies"):
        solver(fresh="").score(PROBLEM, TRACE)


def test_a_second_run_costs_nothing(solver, server):
    first = solver().score(PROBLEM, TRACE)
    paid = len(server.bodies)
    assert pickle.loads(pickle.dumps(solver())).score(PROBLEM, TRACE) == first
    assert len(server.bodies) == paid
    solver(cache=False).score(PROBLEM, TRACE)
    assert len(server.bodies) == 2 * paid


@pytest.mark.parametrize(("verdict", "kept"), [("yes", 1), ("Hmm.", 1), ("no", 0)])
def test_a_validator_vets_the_edits(solver, server, verdict, kept):
    result = solver(fresh=verdict, samples=1, validator=server.spec("qwen3")).score(PROBLEM, TRACE)
    assert len(observed(result)) == kept
    assert result.models == {"generator": "llama-3", "validator": "qwen3"}


def test_a_judge_moves_the_suspect_step_and_an_unreadable_one_does_not(server, caplog):
    server.script("The second step adds.\nReason: He lost the 2 apples.\nFirst wrong step: 1")
    result = scorer(judge=server.spec()).score(PROBLEM, TRACE)
    assert result.suspect_step == 1 and "The judge says: He lost the 2 apples." in result.reasons
    assert result.models == {"judge": "mock"} and not result.calibrated

    server.script("As a language model")
    result = scorer(judge=server.spec("mute")).score(PROBLEM, TRACE)
    assert result.suspect_step is None and "no verdict on 1 of 1" in caplog.text


class Own:
    name = "own"
    family = "Llama"

    def verify(self, problem, steps):
        return [1.0] * len(steps)


@pytest.mark.parametrize(
    ("models", "verifiers"),
    [
        ({"generator": "Qwen/Qwen3-8B", "verifiers": ["Qwen/Qwen2.5-Math-PRM-7B"]}, []),
        ({"generator": "qwq", "judge": "qwen3"}, []),
        ({"generator": "llama", "judge": "qwen3", "validator": "qwq"}, []),
        ({"generator": "llama", "judge": "qwen3"}, ["Qwen/Qwen2.5-Math-PRM-7B"]),
        ({"generator": "llama"}, [Own()]),
    ],
)
def test_a_shared_family_is_refused_unless_allowed(models, verifiers):
    with pytest.raises(ConfigError, match="both of the family"):
        Scorer(Config(models=models), verifiers=verifiers)
    Scorer(Config(models=models | {"allow_shared_family": True}), verifiers=verifiers)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"verifiers": "name"}, "must be a list"),
        ({"verifiers": [len]}, "a verifier is"),
        ({"verifiers": [Own(), Own()]}, "two verifiers"),
        ({"generator": len}, "a generator is"),
        ({"generator": ModelSpec(name="llama", temperature=0)}, "temperature 0"),
    ],
)
def test_parts_that_cannot_be_used_are_refused(parts, message):
    with pytest.raises(ConfigError, match=message):
        Scorer(**parts)


def test_the_command_line_and_toml_agree(solver, server, tmp_path):
    solver()
    (tmp_path / "in.jsonl").write_text(json.dumps({"problem": PROBLEM, "trace": TRACE}))
    (tmp_path / "rafs.toml").write_text(
        f'[models]\nsamples = 3\n[models.generator]\nname = "llama-3"\nbase_url = "{server.url}"\n'
    )

    def run(*options):
        command = [sys.executable, "-m", "rafs", "score", "in.jsonl", "--preset", "fast", *options]
        return json.loads(subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, check=True).stdout)

    result = run("--generator", f"llama-3@{server.url}", "--samples", "3")
    assert (result["n_samples"], result["models"]) == (3, {"generator": "llama-3"})
    assert run("--config", "rafs.toml") == result
