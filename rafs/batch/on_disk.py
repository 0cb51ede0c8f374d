"""`score_file`: a file of any size in, a result file out, in a run that can be stopped and resumed.

The input is read once, into a temporary file, to learn its groups. Batches are then scored into a journal.
The output is written from the journal at the end, so a file by that name is always a whole one.
"""

import heapq
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from rafs.batch.engines import ENGINES, EngineName, check_workers
from rafs.batch.inputs import LOG, read_files
from rafs.batch.journal import journal_path, open_journal
from rafs.batch.plan import Job, Plan
from rafs.batch.progress import ProgressCallback, progress_meter
from rafs.batch.summary import Summary, SummaryBuilder
from rafs.batch.traces import TraceRow
from rafs.batch.weights import weights_in_use
from rafs.config import Config
from rafs.errors import ConfigError, InputError
from rafs.files.columns import Columns
from rafs.files.json_text import from_json, to_json
from rafs.files.paths import InputFile, Paths, identity, list_files, path_list
from rafs.files.reader import STANDARD_STREAM, describe
from rafs.files.results import holds_results
from rafs.files.rows import BadRow, Fields, digest
from rafs.files.spool import Spool
from rafs.files.writer import check_output, check_target, write_rows
from rafs.result import SCHEMA_VERSION


def score_file(
    path: Paths,
    output: str | Path,
    *,
    config: Config | None = None,
    group: bool = True,
    columns: Columns | None = None,
    batch_input: str | Path | None = None,
    encoding: str | None = None,
    engine: EngineName = "local",
    workers: int | None = None,
    progress: bool = False,
) -> Summary:
    """Score every trace of a file and write the results, as `rafs score` does.

    If a run is stopped, the same call resumes it. A row that can't be scored becomes an error row.

    Args:
        path: A file, a folder, a glob, a URL, a list of them, or `-` for standard input.
        output: The result file, whose suffix chooses the format, or `-` for standard output.
        config: The settings.
        group: Whether rows with the same problem, and the same `model` if any, are each other's samples.
        columns: Column names by role, as in `{"trace": "reply"}`. Others are found by their usual names.
        batch_input: The file of requests, when `path` is OpenAI or vLLM batch output.
        encoding: The text's encoding, if it is not Unicode.
        engine: `local` for this machine's cores, or `ray` for the cluster at `RAY_ADDRESS`.
        workers: The number of processes. By default, a large job uses all cores.
        progress: Whether to show progress, and the column of each role, on standard error. Otherwise the
            columns go to the logger `rafs` at level INFO.

    Returns:
        A `Summary` of the results and the error rows.

    Raises:
        InputError: If the file can't be read or has no rows, or a column is missing or ambiguous.
        OutputError: If `output` can't be written, or is an input.

    Example:
        >>> summary = score_file("examples/traces.jsonl", "results.jsonl", config=Config(preset="fast"))
        >>> summary.scored, summary.errors
        (14, 0)
    """
    config = config or Config()
    check_workers(workers)
    if engine not in ENGINES:
        raise ConfigError(f"there is no engine '{engine}'. The engines are: {', '.join(ENGINES)}")
    files = [file for file in list_files(path) if not _is_earlier_output(file, output)]
    inputs = [file.path for file in files] + path_list(batch_input or ())
    check_output(output, inputs=inputs)
    partial = None if str(output) == STANDARD_STREAM else journal_path(Path(output))
    if partial:
        check_target(partial, inputs=inputs)

    notify = _print_note if progress else LOG.info
    traces = read_files(
        files, columns or {}, group=group, batch_input=batch_input, encoding=encoding, notify=notify
    )
    builder = SummaryBuilder()
    with Spool[Job]() as jobs, Spool[tuple[int, str]]() as bad_rows, Spool[Fields]() as carried:
        plan = Plan(jobs)
        with progress_meter("Reading", shown=progress) as meter:
            _fill_plan(traces, plan, bad_rows, carried, meter)
        if not jobs and not bad_rows:
            raise InputError(
                f"{describe(inputs[0])} has no rows" if len(inputs) == 1 else "the input has no rows"
            )
        with open_journal(partial, _run_key(plan, config)) as journal:
            done = journal.positions()
            batches = plan.batches(done=done)
            with (
                progress_meter("Scoring", shown=progress, total=len(jobs), done=len(done)) as meter,
                closing(ENGINES[engine](batches, config, workers)) as finished,
            ):
                for rows in finished:
                    journal.save(rows)
                    meter(len(rows))
            in_order = heapq.merge(journal.rows(), bad_rows)
            write_rows(output, _output_rows(in_order, carried, builder), inputs=inputs)
    return builder.summary()


def _is_earlier_output(file: InputFile, output: str | Path) -> bool:
    """Whether a folder or a glob gave the results of an earlier run of the same command."""
    return not file.is_named and identity(file.path) == identity(output) and holds_results(output)


def _print_note(line: str) -> None:
    print(line, file=sys.stderr)


def _fill_plan(
    traces: Iterable[TraceRow | BadRow],
    plan: Plan,
    bad_rows: Spool[tuple[int, str]],
    carried: Spool[Fields],
    meter: ProgressCallback,
) -> None:
    for position, trace in enumerate(traces):
        if isinstance(trace, TraceRow):
            try:
                carried.append(trace.carried())
            except RecursionError:
                trace = BadRow(trace.id, trace.line, "a column is nested too deeply to be written out")
        if isinstance(trace, BadRow):
            bad_rows.append((position, to_json(asdict(trace))))
            carried.append({})
        else:
            plan.add(position, trace)
        meter(1)


def _run_key(plan: Plan, config: Config) -> str:
    """A hash of everything that decides the results. The path is left out, so standard input resumes too."""
    from importlib.metadata import version

    settings = config.model_dump_json(), weights_in_use(config)
    return digest(plan.fingerprint, settings, version("rafs"), SCHEMA_VERSION).hex()


def _output_rows(
    rows: Iterable[tuple[int, str]], carried: Spool[Fields], builder: SummaryBuilder
) -> Iterator[Fields]:
    """Join each result to its input's columns, which never travel to the workers, and count it."""
    for position, text in rows:
        row = from_json(text)
        if "error" not in row:
            row |= carried[position]
        builder.add(row)
        yield row
