"""The training recipe, run as its command on a small data folder."""

import gzip
import json
import random
import subprocess
import sys
from pathlib import Path

from rafs.derivation import Passage, Pool, derive
from rafs.reading import read_trace
from rafs.verifiers.builtin import BuiltinVerifier

RECIPE = Path(__file__).parents[2] / "verifiers/train.py"
LABELLED = ("processbench-olympiadbench", "processbench-omnimath", "prm800k-sample", "mr-ben-math")


def exercise(rng):
    """A problem, its solution, and one that adds where it should subtract."""
    boxes, each, sold = rng.randint(5, 20), rng.randint(21, 40), rng.randint(41, 90)
    stock = boxes * each

    def solution(sign, left):
        return [
            f"There are {boxes} * {each} = {stock} pens.",
            f"So {stock} {sign} {sold} = {left} are left.",
            f"The answer is {left}.",
        ]

    problem = f"There are {boxes} boxes of {each} pens. {sold} are sold. How many are left?"
    return problem, solution("-", stock - sold), solution("+", stock + sold)


def write_data(folder, rng):
    exercises = [exercise(rng) for _ in range(60)]
    files = {
        name: [
            {"problem": problem, "steps": steps, "label": label}
            for problem, right, wrong in exercises[at::4]
            for steps, label in ((right, -1), (wrong, 1))
        ]
        for at, name in enumerate(LABELLED)
    }
    files["gsm8k-reference"] = [{"problem": p, "trace": "\n".join(right)} for p, right, _ in exercises]
    files["gsm8k-right-wrong"] = [
        {"problem": p, "right": [" ".join(right)], "wrong": [" ".join(wrong)]}
        for p, right, wrong in exercises
    ]
    (folder / "train").mkdir()
    for name, rows in files.items():
        lines = "\n".join(map(json.dumps, rows))
        (folder / f"train/{name}.jsonl.gz").write_bytes(gzip.compress(lines.encode()))


def test_the_recipe_learns_its_data_and_gives_the_same_weights_twice(tmp_path):
    rng = random.Random(0)
    write_data(tmp_path, rng)
    problem, *solutions = exercise(rng)
    right, wrong = (derive(Passage.of_problem(problem), read_trace(steps)) for steps in solutions)
    risks = []
    for name in ("first", "second"):
        subprocess.run([sys.executable, RECIPE, tmp_path, "--output", tmp_path / name], check=True)
        traces = [(right, Pool([right])), (wrong, Pool([wrong])), (wrong, Pool([wrong, right]))]
        risks.append(BuiltinVerifier.load(tmp_path / name).sentence_risks(traces))

    assert risks[0] == risks[1]
    sound, flawed, _ = risks[0]
    assert sum(flawed) > 3 * sum(sound)
    assert flawed.index(max(flawed)) == 1
