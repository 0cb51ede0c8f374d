"""`rafs explain`: show one trace, and what was found in it."""

import io
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from rafs.cli.options import ConfigFile, Preset, load_config
from rafs.errors import InputError

if TYPE_CHECKING:
    from rafs.batch import TraceRow
    from rafs.config import Config
    from rafs.files import BadRow, Scored
    from rafs.result import Result

ROWS_LISTED = 5
"""Rows named in the message about a repeated id, which keeps it to one line."""
_Row = TypeVar("_Row", "Scored", "TraceRow")


def _text_option(text: str) -> Any:
    return typer.Option(metavar="TEXT", help=text, rich_help_panel="In place of a file")


def command(
    file: Annotated[
        str | None, typer.Argument(help="Traces, or the results of rafs score; - is standard input.")
    ] = None,
    id_: Annotated[str | None, typer.Option("--id", metavar="ID", help="The trace with this id.")] = None,
    row: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The Nth trace, from 1.", show_default="1")
    ] = None,
    preset: Preset = None,
    config: ConfigFile = None,
    problem: Annotated[str | None, _text_option("The problem.")] = None,
    trace: Annotated[str | None, _text_option("The model's working and answer.")] = None,
    gold: Annotated[str | None, _text_option("The right answer, if you have it.")] = None,
) -> None:
    """Show one trace: its steps, the suspect one, each wrong claim beside the right value, and the reasons.

    A trace of a file is scored as rafs score would score it. A result is shown as it was saved.
    """
    from rafs.scorer import Scorer

    settings = load_config(config, preset)
    if file is None:
        if problem is None or trace is None or (id_, row) != (None, None):
            raise typer.BadParameter("name a file, or give --problem and --trace with no --id or --row")
        _show(Scorer(settings).score(problem, trace, gold=gold))
        return
    if (problem, trace, gold) != (None, None, None):
        raise typer.BadParameter("--problem, --trace and --gold take the place of a file")
    if id_ is not None and row is not None:
        raise typer.BadParameter("choose by --id or by --row, not both")
    with _readable_twice(file) as path:
        if not _holds_results(path):
            _show(*_score(path, id_, row, settings))
        elif preset or config:
            raise InputError(
                f"{path} holds results, which are already scored: leave out --preset and --config"
            )
        else:
            _show(*_look_up(path, id_, row))


@contextmanager
def _readable_twice(name: str) -> Iterator[Path]:
    """A path that can be read twice, to find a trace and then its samples. A pipe or a URL is copied."""
    from rafs.files.urls import as_path, download, is_url, without_secrets

    file = as_path(name)
    if name != "-" and not is_url(file) and not file.is_fifo():
        yield file
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input" + "".join(Path(without_secrets(file)).suffixes))
        if is_url(file):
            download(file, copy)
        else:
            with sys.stdin.buffer if name == "-" else file.open("rb") as pipe, copy.open("wb") as saved:
                shutil.copyfileobj(pipe, saved)
        try:
            yield copy
        except InputError as error:
            raise InputError(str(error).replace(str(copy), "the input")) from None


def _holds_results(path: Path) -> bool:
    from rafs.files import read_rows
    from rafs.files.rows import is_result

    first = next((row.fields for row in read_rows(path) if not row.error), {})
    return is_result(first) or first.keys() == {"id", "line", "error"}


def _look_up(path: Path, id_: str | None, row: int | None) -> tuple["Result", str]:
    from rafs.files import read_results

    chosen, caption = _choose(read_results(path), path, id_, row)
    return chosen.result, caption


def _score(path: Path, id_: str | None, row: int | None, settings: "Config") -> tuple["Result", str]:
    from rafs.batch import TraceRow, read_traces, score_traces
    from rafs.files.columns import ColumnError

    try:
        chosen, caption = _choose(read_traces(path), path, id_, row)
    except ColumnError as error:
        raise InputError(f"{error}. Give such options to rafs score, and explain its results") from None
    group = [
        each.request
        for each in read_traces(path)
        if isinstance(each, TraceRow) and each.group == chosen.group
    ]
    results = score_traces(map(vars, group), config=settings, workers=1)
    return results[group.index(chosen.request)], caption


def _choose(
    rows: Iterable["_Row | BadRow"], path: Path, id_: str | None, row: int | None
) -> tuple[_Row, str]:
    """The one row that was asked for, and a line that says which it is."""
    from rafs.files import BadRow
    from rafs.result.wording import replace_controls

    matches, total = {}, 0
    for total, each in enumerate(rows, 1):
        if total == (row or 1) if id_ is None else str(each.id) == id_:
            matches[total] = each
    if not matches:
        wanted = f"row {row or 1}" if id_ is None else f"id {id_!r}"
        raise InputError(f"{path} has no trace with {wanted}: it holds {total:,}")
    if len(matches) > 1:
        listed = ", ".join(map(str, list(matches)[:ROWS_LISTED])) + ", ..." * (len(matches) > ROWS_LISTED)
        raise InputError(f"{path} has the id {id_!r} in rows {listed}: choose one with --row")
    number, chosen = matches.popitem()
    if isinstance(chosen, BadRow):
        raise InputError(
            f"row {number} can't be scored: line {chosen.line}: {replace_controls(chosen.error)}"
        )
    hint = ". Choose another with --id or --row." if (id_, row) == (None, None) and total > 1 else ""
    return chosen, f"{chosen.id}, row {number:,} of {total:,}{hint}"


def _show(result: "Result", caption: str = "") -> None:
    from rich.console import Console
    from rich.text import Text

    from rafs.result.wording import replace_controls

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    console = Console()
    if caption:
        console.print(Text(replace_controls(caption), "dim"), end="\n\n")
    console.print(result)
