"""Reads the data folder that the training recipe and the benchmarks take. docs/data.md describes it."""

import argparse
import gzip
import hashlib
import json
import re
from pathlib import Path
from typing import Any, Literal

Row = dict[str, Any]
Split = Literal["dev", "test"]

PROCESSBENCH = "Qwen/ProcessBench"
"""The public set's name on the Hugging Face Hub."""
_PROCESSBENCH_HALF = re.compile(r"(dev|test)/processbench-(gsm8k|math)")


def arguments(description: str | None) -> argparse.ArgumentParser:
    """A command-line parser that already takes the data folder, as `data`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the data folder: see docs/data.md")
    return parser


def problem_key(problem: str) -> str:
    """The problem's lower-cased letters and digits, which match it across data sets.

    >>> problem_key("What is 2 + 2?")
    'whatis22'
    """
    return "".join(filter(str.isalnum, problem.lower()))


def split_of(problem: str) -> Split:
    """The half that a benchmark's problem is in: `dev` if the first byte of its key's SHA-256 is even."""
    return "test" if hashlib.sha256(problem_key(problem).encode()).digest()[0] % 2 else "dev"


def path_of(data: Path, name: str) -> Path:
    """Where the data folder keeps a file such as `dev/processbench-math`."""
    return data / f"{name}.jsonl.gz"


def load(data: Path, name: str) -> list[Row]:
    """Read one file of the data folder.

    Args:
        data: The data folder. For the dev and test halves of ProcessBench it may also be
            `Qwen/ProcessBench`, or a folder with that set's own `gsm8k.json` and `math.json`.
        name: The file, without its suffix, such as `dev/processbench-math`.

    Returns:
        The rows, in the file's order.

    Raises:
        FileNotFoundError: If `data` has no such file.
    """
    if half := _PROCESSBENCH_HALF.fullmatch(name):
        split, subset = half.groups()
        if (rows := _public_subset(data, subset)) is not None:
            return [row for row in rows if split_of(row["problem"]) == split]
    with gzip.open(path_of(data, name), "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _public_subset(data: Path, subset: str) -> list[Row] | None:
    """Both halves of a ProcessBench subset, or `None` if `data` is not the public set."""
    if data == Path(PROCESSBENCH):
        from datasets import load_dataset

        return list(load_dataset(PROCESSBENCH, split=subset))
    file = data / f"{subset}.json"
    return json.loads(file.read_bytes()) if file.is_file() else None
