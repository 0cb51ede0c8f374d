"""Reads the data folder that every benchmark takes as its argument."""

import argparse
import gzip
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def arguments(description: str | None) -> argparse.ArgumentParser:
    """A command line that already takes the data folder."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds train/ and dev/")
    return parser


def load(data: Path, name: str) -> list[Row]:
    """The rows of a file such as `dev/processbench-math`, or of ProcessBench's own `math.json`."""
    original = data / (name.rpartition("processbench-")[2] + ".json")
    if original.is_file():
        return list(json.loads(original.read_text(encoding="utf-8")))
    with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table."""
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
