"""Reads result files, and writes the page."""

import base64
import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from rafs.batch import Summary, summarise
from rafs.batch.progress import Meter, progress_meter
from rafs.batch.summary import SCORE_BINS
from rafs.errors import InputError, OutputError
from rafs.files import BadRow, Scored, atomic_write, read_results
from rafs.files.reader import describe
from rafs.gc_tuning import infrequent_gc
from rafs.report.traces import BLOCK_TRACES, UNJUDGED, Traces
from rafs.result.card import card_style, templates
from rafs.result.wording import visible

MAX_FILES = 12
MAX_TRACES = 200_000
"""A page grows with its traces, and a browser has to hold all of it."""
SUFFIXES = (".html", ".htm")


@dataclass(frozen=True)
class Run:
    """One result file."""

    name: str
    summary: Summary


@infrequent_gc()
def write_report(
    results: str | Path | Sequence[str | Path], output: str | Path, *, progress: bool = False
) -> None:
    """Write one page for a result file, or for several side by side.

    The page appears whole or not at all, and the same results always give the same bytes. `progress`
    counts the traces on standard error.
    """
    paths = [Path(results)] if isinstance(results, str | Path) else list(map(Path, results))
    if not 0 < len(paths) <= MAX_FILES:
        raise InputError(f"a report shows from 1 to {MAX_FILES} result files, not {len(paths)}")
    if Path(output).suffix.lower() not in SUFFIXES:
        raise OutputError(f"won't write a page to {output}: end its name with .html")
    with atomic_write(output, inputs=paths) as stream, progress_meter("Drawing", shown=progress) as advance:
        traces = Traces()
        runs = [
            Run(name, summarise(_gather(path, number, traces, advance)))
            for number, (name, path) in enumerate(zip(_names(paths), paths, strict=True))
        ]
        traces.flush()
        stream.writelines(piece.encode() for piece in _page(runs, traces))


def _gather(path: Path, run: int, traces: Traces, advance: Meter) -> Iterator[Scored | BadRow]:
    """The rows of a file, each added to the page as it passes, so that the file is read once."""
    row = None
    for row in read_results(path):
        if isinstance(row, Scored):
            if len(traces.index["id"]) == MAX_TRACES:
                raise InputError(f"a report holds at most {MAX_TRACES:,} traces: split {describe(path)}")
            traces.add(run, row)
            advance(1)
        yield row
    if row is None:
        raise InputError(f"{describe(path)} holds no results")


def _names(paths: list[Path]) -> list[str]:
    """File names, with as much of their folders as tells them apart. The page is made to be passed on."""
    if max(Counter(path.name for path in paths).values()) == 1:
        return [visible(describe(path.name)) for path in paths]
    whole = [path.absolute() for path in paths]
    shared = os.path.commonpath([path.parent for path in whole])
    return [visible(path.relative_to(shared).as_posix()) for path in whole]


def _page(runs: list[Run], traces: Traces) -> Iterator[str]:
    assets = files(__package__) / "assets"
    script = (assets / "page.js").read_text(encoding="utf-8")
    template = templates(__package__).get_template("page.html")
    return template.generate(
        runs=runs,
        traces=traces,
        data={"index": traces.index, "runs": [run.name for run in runs], "blockTraces": BLOCK_TRACES},
        bins=SCORE_BINS,
        unjudged=UNJUDGED,
        style=card_style() + (assets / "page.css").read_text(encoding="utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
