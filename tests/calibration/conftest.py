import json
import random

import pytest


@pytest.fixture(scope="session")
def make_rows():
    """One trace a problem. Every other one adds what it should take away, which no exact check can see."""

    def make(count, *, seed=0):
        rng, rows = random.Random(seed), []
        for number in range(count):
            trays, rolls, sold = 3 + number, rng.randint(11, 19), rng.randint(21, 29)
            sign, left = ("+", trays * rolls + sold) if number % 2 else ("-", trays * rolls - sold)
            steps = [
                f"She has {trays} * {rolls} = {trays * rolls} rolls.",
                f"Then {trays * rolls} {sign} {sold} = {left} are left.",
                f"The answer is {left}.",
            ]
            problem = f"Ada has {trays} trays of {rolls} rolls, and sells {sold}. How many are left?"
            rows.append({"problem": problem, "steps": steps, "label": 1 if number % 2 else -1})
        return rows

    return make


@pytest.fixture
def save(tmp_path):
    """Write a file of text, or of rows as JSON Lines."""

    def write(content, name="labelled.jsonl"):
        text = content if isinstance(content, str) else "".join(json.dumps(row) + "\n" for row in content)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write
