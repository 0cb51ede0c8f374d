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
from rafs.batch.progress import ProgressCallback, progress_meter
from rafs.batch.summary import SCORE_BINS
from rafs.errors import InputError, OutputError
from rafs.files import BadRow, Scored, atomic_write, read_results
from rafs.files.reader import describe
from rafs.gc_tuning import infrequent_gc
from rafs.report.traces import BLOCK_TRACES, UNJUDGED, Traces
from rafs.result.card import card_style, templates
from rafs.result.wording import replace_controls

MAX_FILES = 12
"""Each file gets its own charts, and many more would be too much to compare on one page."""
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
    """Write one HTML page, which works offline, for one or more result files.

    The same results always give the same bytes. An older page is replaced only once the new one is complete.

    Args:
        results: A file that `rafs score` wrote, or up to 12 to compare side by side.
        output: The page to write. Its name ends with `.html`.
        progress: Whether to count the traces on standard error.

    Raises:
        InputError: If a file holds no results, or there are too many files or traces.
        OutputError: If `output` can't be written, or is an input.

    Example:
        >>> from rafs import Config
        >>> from rafs.batch import score_file
        >>> _ = score_file("examples/traces.jsonl", "results.jsonl", config=Config(preset="fast"))
        >>> write_report("results.jsonl", "report.html")
        >>> Path("report.html").exists()
        True
    """
    paths = [Path(results)] if isinstance(results, str | Path) else list(map(Path, results))
    if not 0 < len(paths) <= MAX_FILES:
        raise InputError(f"a report shows from 1 to {MAX_FILES} result files, not {len(paths)}")
    if Path(output).suffix.lower() not in SUFFIXES:
        raise OutputError(f"won't write a page to {output}: end its name with .html")
    with atomic_write(output, inputs=paths) as stream, progress_meter("Drawing", shown=progress) as advance:
        traces = Traces()
        runs = [
            Run(name, summarise(_read_into_page(path, number, traces, advance)))
            for number, (name, path) in enumerate(zip(_names(paths), paths, strict=True))
        ]
        traces.flush()
        stream.writelines(piece.encode() for piece in _page(runs, traces))


def _read_into_page(
    path: Path, run: int, traces: Traces, advance: ProgressCallback
) -> Iterator[Scored | BadRow]:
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
        return [replace_controls(describe(path.name)) for path in paths]
    whole = [path.absolute() for path in paths]
    shared = os.path.commonpath([path.parent for path in whole])
    return [replace_controls(path.relative_to(shared).as_posix()) for path in whole]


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
