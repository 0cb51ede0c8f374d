"""`read_traces`: the traces of files, folders and globs."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rafs.batch.traces import Notify, TraceReader, TraceRow
from rafs.files.columns import ColumnError, Columns, NoTracesError
from rafs.files.layouts import BatchOutput
from rafs.files.layouts.lm_eval import drops_thinking, model_of, results_beside
from rafs.files.nesting import unnest
from rafs.files.paths import InputFile, Paths, identity, list_files
from rafs.files.reader import describe, read_records, read_rows
from rafs.files.rows import BadRow, Row
from rafs.files.totals import is_total
from rafs.result.wording import printable

LOG = logging.getLogger("rafs")
_NO_THINKING = "was run with think_end_token, so its log lacks the thinking. Only the replies are scored"


def read_traces(
    path: Paths,
    *,
    columns: Columns | None = None,
    group: bool = True,
    batch_input: str | Path | None = None,
    encoding: str | None = None,
) -> Iterator[TraceRow | BadRow]:
    """Read the traces of any files that `rafs score` reads, without scoring them.

    The columns that were taken, and the files that were passed over, go to the logger `rafs` at level INFO.

    Args:
        path: A file, a folder, a glob, a URL, a list of them, or `-` for standard input.
        columns: Column names by role, as in `{"trace": "reply"}`. Others are found by their usual names.
        group: Whether rows with the same problem, and the same `model` if any, are each other's samples.
        batch_input: The file of requests, when `path` is OpenAI or vLLM batch output.
        encoding: The text's encoding, if it is not Unicode.

    Yields:
        A `TraceRow` for each trace, in order, and a `BadRow` for each row that has none.

    Raises:
        InputError: If a file can't be read, or a column is missing or ambiguous.

    Example:
        >>> next(read_traces("examples/traces.jsonl")).id
        'rolls'
    """
    yield from read_files(
        list_files(path), columns or {}, group=group, batch_input=batch_input, encoding=encoding
    )


def read_files(
    files: Sequence[InputFile],
    columns: Columns,
    *,
    group: bool,
    batch_input: str | Path | None,
    encoding: str | None,
    notify: Notify = LOG.info,
) -> Iterator[TraceRow | BadRow]:
    """`read_traces` for files that are already listed. `notify` gets a line for each choice that is made."""

    def tell(line: str) -> None:
        notify(printable(line))

    batch = BatchOutput(None if batch_input is None else read_rows(batch_input, encoding=encoding))
    reader = TraceReader(columns, group=group, batch=batch, notify=tell)
    if batch_input is not None:
        files = [file for file in files if file.is_named or identity(file.path) != identity(batch_input)]
    passed_over: list[ColumnError] = []
    unnamed_runs: set[tuple[str, str | None]] = set()
    for file in files:
        name, run = describe(file.path), file.run
        rows = _with_run(read_records(file.path, names=columns.values(), encoding=encoding), file.path, tell)
        try:
            rows = _without_totals(unnest(rows, columns), name, tell)
            for trace in reader.read(rows, run=run, file=name if len(files) > 1 else None):
                if isinstance(trace, BadRow):
                    yield replace(trace, error=f"{name}: {trace.error}") if len(files) > 1 else trace
                    continue
                if trace.model is None:
                    unnamed_runs.add((run, trace.part))
                yield trace
        except ColumnError as error:
            fault = ColumnError(f"{name}: {error}")
            if file.is_named or not isinstance(error, NoTracesError):
                raise fault from None
            passed_over.append(fault)
            tell(f"Passed over {name}, which holds no traces.")
    if files and len(passed_over) == len(files):
        raise passed_over[0]
    if group and len(unnamed_runs) > 1:
        tell("The rows name no model, so each file, sheet or task is taken for a run with its own samples.")
    yield from batch.unanswered()


def _without_totals(rows: Iterable[Row], name: str, notify: Notify) -> Iterator[Row]:
    for row in rows:
        if is_total(row.fields):
            notify(f"Passed over line {row.line} of {name}, which holds totals.")
        else:
            yield row


def _with_run(rows: Iterable[Row], path: Path, notify: Notify) -> Iterator[Row]:
    """Add what lm-evaluation-harness says of a run in its results, and not in its sample logs."""
    results = results_beside(path)
    model = model_of(results)
    for index, row in enumerate(rows):
        if index == 0 and (drops_thinking(results) or drops_thinking(row.fields)):
            notify(f"{describe(path)} {_NO_THINKING}.")
        yield replace(row, fields={"model": model, **row.fields}) if model and not row.error else row
