import json
import random
import subprocess
import sys
import time
from contextlib import suppress

import pytest


@pytest.fixture(scope="session")
def make_rows():
    """Rows of small word problems, four traces a problem, scattered. About a quarter have a slip."""

    def make(count, *, seed=0):
        rng = random.Random(seed)
        rows = []
        for number in range(count):
            boxes, pens = 3 + number // 4, 4 + number // 4 % 7
            total = boxes * pens + (rng.random() < 0.25)
            rows.append(
                {
                    "id": f"t{number}",
                    "problem": f"Ada has {boxes} boxes of {pens} pens, and loses 2 pens. How many are left?",
                    "trace": f"She has {boxes} * {pens} = {total} pens.\n\n"
                    f"That leaves {total} - 2 = {total - 2}.\n\nThe answer is {total - 2}.",
                    "answer": str(boxes * pens - 2),
                }
            )
        rng.shuffle(rows)
        return rows

    return make


@pytest.fixture(scope="session")
def score_command():
    return lambda *arguments: [
        sys.executable,
        "-m",
        "rafs",
        "score",
        "--preset",
        "fast",
        *map(str, arguments),
    ]


@pytest.fixture(scope="session")
def run_score(score_command):
    def run(*arguments, **options):
        return subprocess.run(
            score_command(*arguments), capture_output=True, text=True, timeout=300, **options
        )

    return run


@pytest.fixture(scope="session")
def rows_of():
    return lambda path: [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.fixture(scope="session")
def long_run(tmp_path_factory, make_rows):
    """An input of several batches with a bad row among them, and the bytes of an unbroken run's output."""
    from rafs.batch import score_file
    from rafs.config import Config

    folder = tmp_path_factory.mktemp("long-run")
    lines = [json.dumps(row) for row in make_rows(1000)]
    lines.insert(300, "{broken")
    (source := folder / "in.jsonl").write_text("\n".join(lines))
    score_file(source, folder / "out.jsonl", config=Config(preset="fast"), workers=1)
    return source, (folder / "out.jsonl").read_bytes()


@pytest.fixture(scope="session")
def wait_until_saved():
    """Wait until a running command's journal has grown to a size. False if the command ended first."""

    def wait(process, output, size):
        journal = output.with_name(output.name + ".partial")
        while process.poll() is None:
            with suppress(FileNotFoundError):
                if journal.stat().st_size >= size:
                    return True
            time.sleep(0.002)
        return False

    return wait
