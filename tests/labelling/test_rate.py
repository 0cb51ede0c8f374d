"""Drawing a sample, reading its labels, and the corrected rate."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from rafs import Config, InputError, Result, Results
from rafs.batch import Scored, score_file, write_rows
from rafs.labelling.ppi import prediction_powered
from rafs.result import Components

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(validities, *, correct=True, problem=str):
    def result(number, validity):
        fields = {"score": 50, "decision": "review", "reasons": [], "steps": [], "answer_correct": correct}
        return Result(problem=problem(number), components=Components(validity=validity), **fields)

    return Results(Scored(number, result(number, one)) for number, one in enumerate(validities))


def labelled(sheet, is_flawed):
    return [row | {"flawed": is_flawed(row["id"])} for row in sheet]


def rafs(*arguments):
    return subprocess.run([sys.executable, "-m", "rafs", *arguments], capture_output=True, text=True)


@pytest.fixture(scope="module")
def results_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("run") / "results.jsonl"
    score_file(EXAMPLES / "two-models.jsonl", path, config=Config(preset="fast"))
    return path


# Each population is its counts of (flawed, predicted) = (1, 1), (1, 0), (0, 1) and (0, 0).
@pytest.mark.parametrize(
    "counts",
    [
        (5, 0, 0, 995),
        (50, 20, 0, 930),
        (300, 40, 0, 660),
        (0, 10, 50, 940),
        (0, 200, 800, 0),
        (900, 50, 10, 40),
    ],
    ids=["rare", "rare misses", "good", "useless", "backwards", "common"],
)
@pytest.mark.parametrize("labels", [5, 20, 60, 200])
def test_the_interval_covers_the_true_rate(counts, labels):
    traces = np.repeat([(1, 1), (1, 0), (0, 1), (0, 0)], counts, axis=0)
    rng, covered = np.random.default_rng(0), 0
    for _ in range(600):
        flawed, predicted = traces[rng.integers(1000, size=1000)].T
        _, low, high = prediction_powered(flawed[:labels], predicted[:labels], predicted, np.ones(1000))
        covered += low <= traces[:, 0].mean() <= high
    assert covered >= 0.94 * 600


@pytest.mark.parametrize("flawed", [0, 3, 40])
def test_scores_that_say_nothing_give_the_exact_binomial_interval(flawed):
    results = run([0.5] * 400)
    sheet = [row | {"flawed": at < flawed} for at, row in enumerate(results.sample(40))]
    rate = results.corrected_rate(sheet)
    assert (rate.value, rate.low, rate.high) == pytest.approx(
        (flawed / 40, *binomtest(flawed, 40).proportion_ci())
    )


def test_good_scores_narrow_the_interval_and_labels_correct_their_bias():
    results = run([0.0, 0.0, 0.0, 1.0, 1.0] * 400, correct=None)
    sheet = labelled(results.sample(200), lambda number: number % 5 < 3 and number % 50 != 0)
    rate = results.corrected_rate(sheet)
    low, high = binomtest(rate.flawed, 200).proportion_ci()
    assert rate.of == "traces" and rate.low < 0.58 < rate.high
    assert rate.high - rate.low < 0.6 * (high - low)


def test_many_samples_of_a_few_problems_are_not_taken_for_independent():
    results = run([0.5] * 640, problem=lambda number: str(number % 10))
    rate = results.corrected_rate(labelled(results.sample(640), lambda number: number % 10 == 0))
    assert (rate.value, rate.low, rate.high) == pytest.approx((0.1, *binomtest(1, 10).proportion_ci()))


def test_a_sample_grows_at_its_end_and_ignores_scores_and_order():
    first, second = run([0.1] * 200), run([0.9] * 200)
    second.reverse()
    assert first.sample(10) == second.sample(30)[:10] != first.sample(10, seed=1)


def test_skipped_traces_widen_the_interval_and_unreached_ones_dont():
    results = run([0.5] * 400)
    done, left = labelled(results.sample(50), lambda _: "no"), results.sample(60)[50:]
    whole = results.corrected_rate(done)
    assert results.corrected_rate(done + left) == whole
    for sheet in (left + done, done + labelled(left, lambda _: "Unsure")):
        rate = results.corrected_rate(sheet)
        assert (rate.value, rate.skipped, rate.labelled) == (0, 10, 50)
        assert rate.high == pytest.approx(binomtest(10, 60).proportion_ci().high)


@pytest.mark.parametrize("no, yes", [("No", " YES "), (False, True), (0.0, 1.0), ("sound", "flawed")])
def test_labels_of_your_own_are_matched_by_id(no, yes):
    frame = pd.DataFrame({"ID": [3.0, 7.0, 8.0], "Flawed": [no, yes, no]})
    assert run([0.5] * 9).corrected_rate(frame).value == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"id": 1, "label": "yes"}], "no column 'flawed'"),
        ([{"id": 1, "flawed": "perhaps"}], "row 1: 'flawed' is 'perhaps'"),
        ([{"id": 1, "flawed": -1}], "not yes, no or unsure"),
        ([{"key": "k0", "flawed": "no"}], "labels of another run"),
        ([{"flawed": "no"}], "neither a key nor an id"),
        ([{"id": 0, "flawed": "no"}], "2 results have the id"),
        ([{"id": 1, "flawed": "no"}, {"id": 1, "flawed": "yes"}], "row 2: .* opposite label"),
        ([{"id": 1, "flawed": None}], "none of the right answers has a label"),
        ([], "none of the right answers has a label"),
    ],
)
def test_bad_labels_are_refused(rows, message):
    with pytest.raises(InputError, match=message):
        Results([*run([0.5] * 3).rows(), *run([0.5]).rows()]).corrected_rate(rows)


def test_the_commands_draw_right_answers_and_correct_each_models_rate(results_file, tmp_path):
    sheet = tmp_path / "labels.csv"
    assert rafs("sample", results_file, "-n", "100", "-o", sheet).returncode == 0
    rows = pd.read_csv(sheet)
    assert list(rows) == ["key", "id", "flawed", "problem", "trace"] and len(rows) == 25
    rows.assign(flawed=rows.id.str.contains("small")).to_csv(sheet, sep=";", index=False)
    assert "may hold labels" in rafs("sample", results_file, "-o", sheet).stderr
    rate = json.loads(rafs("summary", results_file, "--labels", sheet, "--json").stdout)["corrected_rate"]
    assert rate["value"] == pytest.approx(10 / 25)
    assert {name: own["value"] for name, own in rate["groups"]["model"].items()} == {"large": 0, "small": 1}


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_labels_fit_the_same_results_in_any_format(results_file, tmp_path, suffix):
    Results.load(results_file).export(copy := tmp_path / f"copy.{suffix}")
    labels = EXAMPLES / "two-models-labels.csv"
    assert Results.load(copy).corrected_rate(labels) == Results.load(results_file).corrected_rate(labels)


def test_a_judge_labels_the_sample_and_is_named(results_file, server, tmp_path):
    def respond(body):
        asked = body["messages"][-1]["content"]
        step = "0" if "= 106 chairs" in asked else "hard to say" if "6 + 9 = 15" in asked else "none"
        return f"Reason: I checked each sum.\nFirst wrong step: {step}"

    server.respond = respond
    sheet = Results.load(results_file).sample(judge=server.spec("judge-7b"))
    assert {row["id"]: row["flawed"] for row in sheet if row["flawed"] != "no"} == {
        "q2-small-1": "yes",
        "q4-small-2": "unsure",
    }
    write_rows(tmp_path / "labels.jsonl", sheet)
    printed = rafs("summary", results_file, "--labels", tmp_path / "labels.jsonl").stdout
    assert "Model-labelled by judge-7b" in printed and "widened for 1 drawn trace" in printed
