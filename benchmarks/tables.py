"""Prints a benchmark's tables and, with `--write`, puts them in the manual.

A table's place in a page is marked by two lines, and whatever lies between them is replaced:

    <!-- table: NAME -->
    <!-- /table -->
"""

import argparse
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import get_args

from verifiers.data import Split, arguments

ROOT = Path(__file__).parents[1]
PAGES = (ROOT / "README.md", ROOT / "docs/benchmarks.md")
MARKED = re.compile(r"^<!-- table: (?P<name>[\w-]+) -->\n(?P<body>(?:\|.*\n)*)<!-- /table -->$", re.MULTILINE)


def benchmark_arguments(description: str | None) -> argparse.ArgumentParser:
    """A command-line parser that already takes the data folder and `--write`."""
    parser = arguments(description)
    parser.add_argument("--write", action="store_true", help="also put the tables in the manual")
    return parser


def parse_with_split(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Parse the command line with `--split` added. Only the test half may be written to the manual."""
    parser.add_argument("--split", choices=get_args(Split), default="dev", help="the half of ProcessBench")
    options = parser.parse_args()
    if options.write and options.split != "test":
        parser.error("--write needs --split test")
    return options


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table, with a line break at its end."""
    lines = (header, ["---"] * len(header), *rows)
    return "".join(
        "| " + " | ".join(str(cell).replace("|", r"\|") for cell in line) + " |\n" for line in lines
    )


def publish(name: str, header: Sequence[str], rows: Iterable[Sequence[object]], *, write: bool) -> None:
    """Print a table, and optionally replace the one of that name in the manual.

    Args:
        name: The name in the table's marker. Pass a literal: the tests match these calls with the markers.
        header: The columns' titles.
        rows: The cells, which are shown with `str`.
        write: Whether to change the manual.

    Raises:
        LookupError: If it is to be written, and the pages don't mark exactly one place for it.
    """
    table = markdown(header, rows)
    print(table, flush=True)
    if not write:
        return
    places = [
        (page, found)
        for page in PAGES
        for found in MARKED.finditer(page.read_text(encoding="utf-8"))
        if found["name"] == name
    ]
    if len(places) != 1:
        raise LookupError(f"The manual must mark one place for the table '{name}', and marks {len(places)}.")
    [(page, found)] = places
    start, end = found.span("body")
    page.write_text(found.string[:start] + table + found.string[end:], encoding="utf-8")
