"""The training recipe, run as its command on a small data folder."""

import gzip
import hashlib
import json
import random
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from rafs import Config, Scorer
from verifiers.corpus import STEP_LABELLED

ROOT = Path(__file__).parents[2]
PRESETS = ("fast", "default")


class Exercise(NamedTuple):
    problem: str
    gold: str
    right: list[str]
    wrong: list[str]
    """Its second step adds where it should subtract."""


def exercise(rng):
    boxes, each, sold = rng.randint(5, 20), rng.randint(21, 40), rng.randint(41, 90)
    things, stock = rng.choice(["pens", "eggs", "nails", "cups"]), boxes * each

    def solution(sign, left):
        return [
            f"There are {boxes} * {each} = {stock} {things}.",
            f"So {stock} {sign} {sold} = {left} {things} are left.",
            f"The answer is {left}.",
        ]

    problem = f"There are {boxes} boxes of {each} {things}. {sold} are sold. How many {things} are left?"
    return Exercise(problem, str(stock - sold), solution("-", stock - sold), solution("+", stock + sold))


def data_files(rng):
    """The rows of every file that the recipe reads."""

    def exercises(count):
        return [exercise(rng) for _ in range(count)]

    def labelled(count):
        return [
            {"problem": one.problem, "steps": steps, "label": label}
            for one in exercises(count)
            for steps, label in ((one.right, -1), (one.wrong, 1))
        ]

    def references(own):
        return [{"problem": one.problem, "trace": "\n".join(one.right)} for one in own]

    def samples(count):
        return [
            {
                "problem": one.problem,
                "gold": one.gold,
                "samples": [" ".join(one.right), " ".join(one.wrong)],
                "correct": [True, False],
            }
            for one in exercises(count)
        ]

    gsm8k = exercises(90)
    return {f"train/{name}": labelled(15) for name in STEP_LABELLED} | {
        "train/gsm8k-reference": references(gsm8k),
        "train/gsm8k-right-wrong": [
            {"problem": one.problem, "right": [" ".join(one.right)], "wrong": [" ".join(one.wrong)]}
            for one in gsm8k
        ],
        "train/gsm8k-critiqued": [
            {"problem": one.problem, "steps": one.wrong, "votes": [1, 2]} for one in gsm8k[::2]
        ],
        "train/word-problem-equations": [
            {
                "problem": "Ann has 7 hats and buys 5 more. How many has she?",
                "equation": "X=7+5",
                "gold": "12",
            }
        ],
        "train/instruct-solutions": [
            {"problem": one.problem, "trace": "\n".join(steps), "correct": correct, "dataset": dataset}
            for dataset in ("svamp", "math")
            for one in exercises(3)
            for steps, correct in ((one.right, True), (one.wrong, False))
        ],
        "train/math-reference": references(exercises(3)),
        "train/think": references(exercises(3)),
        "train/samples-mmlupro-math": samples(3),
        "train/samples-reasoning-gym": samples(3),
        "dev/processbench-gsm8k": labelled(20),
        "dev/processbench-math": labelled(20),
        "dev/mr-gsm8k": labelled(5),
        "dev/samples-toy": samples(100),
    }


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for name, rows in data_files(random.Random(0)).items():
        path = folder / f"{name}.jsonl.gz"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    return folder


def manifest_of(folder):
    return json.loads((folder / "manifest.json").read_bytes())


@pytest.fixture(scope="module")
def runs(data, tmp_path_factory):
    """The output folders of two runs, side by side."""
    folders = [tmp_path_factory.mktemp("weights") / "new" for _ in range(2)]
    teacher = Config().models.encoder
    command = [sys.executable, "-m", "verifiers.train", data, "--teacher", teacher, "--output"]
    processes = [subprocess.Popen([*command, folder], cwd=ROOT) for folder in folders]
    assert [process.wait() for process in processes] == [0, 0]
    return folders


@pytest.fixture(scope="module")
def trained(runs):
    return runs[0]


@pytest.fixture(scope="module", params=PRESETS)
def scorer(request, trained):
    return Scorer(Config(preset=request.param, models={"builtin": str(trained)}))


def test_two_runs_give_the_same_weights_and_thresholds(runs):
    assert manifest_of(runs[0]) == manifest_of(runs[1])


def test_the_manifest_has_the_hash_of_every_data_file(data, trained):
    assert manifest_of(trained)["data"] == {
        path.relative_to(data).as_posix().removesuffix(".jsonl.gz"): hashlib.sha256(
            path.read_bytes()
        ).hexdigest()
        for path in data.glob("*/*")
    }


def test_the_weights_load_with_the_thresholds_that_were_set_for_them(scorer, trained):
    entry = manifest_of(trained)["presets"][scorer.config.preset]
    assert 0 < entry["accept"] < 100 and 0 < entry["step"] < 1
    assert (scorer.thresholds.accept, scorer.thresholds.step) == (entry["accept"], entry["step"])


@pytest.mark.parametrize("seed", range(1, 6))
def test_the_weights_have_learned_their_data(scorer, seed):
    new = exercise(random.Random(seed))
    right, wrong, nonsense = (
        scorer.score(new.problem, trace)
        for trace in (new.right, new.wrong, exercise(random.Random(-seed - 9)).right)
    )
    assert (right.decision, right.suspect_step) == ("accept", None)
    assert (wrong.decision, wrong.suspect_step) == ("review", 1)
    assert nonsense.components.support < right.components.support / 2
