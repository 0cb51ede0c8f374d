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
from rafs.batch.results import read_files
from rafs.batch.summary import OUTCOMES, SCORE_BINS
from rafs.batch.terminal import HIDDEN_SLIP
from rafs.errors import InputError, OutputError
from rafs.files import BadRow, Scored, atomic_write
from rafs.files.paths import path_list
from rafs.files.reader import describe
from rafs.files.urls import without_secrets
from rafs.gc_tuning import infrequent_gc
from rafs.labelling import SAMPLE_SIZE, CorrectedRate, Population, corrected_rate
from rafs.labelling.labels import Labels, read_labels
from rafs.report.traces import BLOCK_TRACES, Traces
from rafs.result.card import card_style, templates
from rafs.result.wording import replace_controls
from rafs.rows import Breakdown, By

MAX_FILES = 12
"""Each file gets its own charts, and many more would be too much to compare on one page."""
MAX_TRACES = 200_000
"""A page grows with its traces, and a browser has to hold all of it."""
SUFFIXES = (".html", ".htm")
MAX_GROUPS = 200
"""Rows of one breakdown. A column with more values, such as an id, shows the first of them."""
SCRIPTS = ("data", "table", "trace", "address", "save", "labels", "events")
"""Joined in this order into the page's one script."""

Drawn = tuple[int, str, list[bool | None]]
"""A trace of the sample: its place in the index, its key, and a list of its label if it has one."""


@dataclass(frozen=True)
class Run:
    """One result file."""

    name: str
    summary: Summary
    corrected: CorrectedRate | None
    sample: list[Drawn]


@infrequent_gc()
def write_report(
    results: str | Path | Sequence[str | Path],
    output: str | Path,
    *,
    by: By = None,
    labels: str | Path | Sequence[str | Path] = (),
    sample: int = SAMPLE_SIZE,
    progress: bool = False,
) -> None:
    """Write one HTML page, which works offline, for one or more result files.

    The same results always give the same bytes. An older page is replaced only once the new one is complete.

    Args:
        results: A file that `rafs score` wrote, or up to 12 to compare side by side.
        output: The page to write. Its name ends with `.html`.
        by: Columns to break the figures down by. Of the input's other columns, the page holds only `model`.
        labels: A labelled sample for each result file, in the same order, to show its corrected rate.
        sample: How many traces of each file the page offers to label.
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
    paths, sheets, by = path_list(results), path_list(labels), Breakdown(by, models=False).columns
    if not 0 < len(paths) <= MAX_FILES:
        raise InputError(f"a report shows from 1 to {MAX_FILES} result files, not {len(paths)}")
    if sheets and len(sheets) != len(paths):
        raise InputError(f"give one file of labels for each result file: {len(paths)}, not {len(sheets)}")
    if Path(output).suffix.lower() not in SUFFIXES:
        raise OutputError(f"won't write a page to {output}: end its name with .html")
    with (
        atomic_write(output, inputs=paths + sheets) as stream,
        progress_meter("Drawing", shown=progress) as advance,
    ):
        traces, runs = Traces(), []
        for number, (name, path) in enumerate(zip(_names(paths), paths, strict=True)):
            population, first = Population(by), len(traces.index["id"])
            summary = summarise(_read_run(path, population, number, traces, advance), by=by)
            given = read_labels(sheets[number], population) if sheets else None
            corrected = corrected_rate(population, given) if given else None
            runs.append(Run(name, summary, corrected, _sample(population, first, sample, given)))
        traces.flush()
        stream.writelines(piece.encode() for piece in _page(runs, traces))


def _read_run(
    path: Path, population: Population, run: int, traces: Traces, advance: ProgressCallback
) -> Iterator[Scored | BadRow]:
    """The rows of a file, each added to the page as it passes, so that the file is read once."""
    for row in read_files([path]):
        if isinstance(row, Scored):
            if len(traces.index["id"]) == MAX_TRACES:
                raise InputError(f"a report holds at most {MAX_TRACES:,} traces: split {describe(path)}")
            traces.add(run, row, population.add(row).groups)
            advance(1)
        yield row


def _sample(population: Population, first: int, size: int, labels: Labels | None) -> list[Drawn]:
    """The traces of a sheet of labels, and then those of `rafs sample`, up to `size`."""
    members = {member.key: member for member in population.members}
    given = {key: label for key, label in labels.flawed.items() if key in members} if labels else {}
    keys = [*given, *(member.key for member in population.draw(size) if member.key not in given)]
    return [
        (first + members[key].position, key, [given[key]] if key in given else [])
        for key in keys[: max(size, len(given))]
    ]


def _names(paths: list[Path]) -> list[str]:
    """File names, with as much of their folders as tells them apart. The page is made to be passed on."""
    paths = [Path(without_secrets(path)) for path in paths]
    if max(Counter(path.name for path in paths).values()) == 1:
        return [replace_controls(describe(path.name)) for path in paths]
    whole = [path.absolute() for path in paths]
    shared = os.path.commonpath([path.parent for path in whole])
    return [replace_controls(path.relative_to(shared).as_posix()) for path in whole]


def _page(runs: list[Run], traces: Traces) -> Iterator[str]:
    assets = files(__package__) / "assets"
    script = "\n".join((assets / f"{name}.js").read_text(encoding="utf-8") for name in SCRIPTS)
    template = templates(__package__).get_template("page.html")
    return template.generate(
        runs=runs,
        traces=traces,
        data={
            "index": traces.index,
            "folds": traces.folds,
            "runs": [run.name for run in runs],
            "drawn": [run.sample for run in runs],
            "judges": [", ".join(run.corrected.labelled_by) if run.corrected else "" for run in runs],
            "blockTraces": BLOCK_TRACES,
            "hiddenSlip": HIDDEN_SLIP,
        },
        bins=SCORE_BINS,
        outcomes=OUTCOMES,
        hidden_slip=HIDDEN_SLIP,
        max_groups=MAX_GROUPS,
        style=card_style() + (assets / "page.css").read_text(encoding="utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
