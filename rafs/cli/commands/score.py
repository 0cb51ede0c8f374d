"""`rafs score`: score every trace of a file."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from rafs.cli.model_options import AllowSharedFamily, Generator, Judge, Samples, Verifier, with_models

EXIT_ERROR_ROWS = 1
EXIT_INTERRUPTED = 130


def _column(holds: str) -> Any:
    return typer.Option(metavar="NAME", help=f"The column of {holds}.", rich_help_panel="Columns")


def command(
    file: Annotated[
        Path,
        typer.Argument(help="JSON Lines, JSON, CSV, TSV or Parquet, gzipped or not; - is standard input."),
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="A .jsonl, .json, .csv, .tsv or .parquet file; - is standard output."
        ),
    ] = Path("-"),
    preset: Annotated[
        Literal["default", "fast"] | None,
        typer.Option(help="fast loads no neural model.", show_default="default"),
    ] = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE.toml", help="Settings. Options override them.")
    ] = None,
    group: Annotated[
        bool, typer.Option(help="Use rows with the same problem as each other's samples.")
    ] = True,
    batch_input: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The requests that OpenAI or vLLM batch output answers."),
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="For text that is not Unicode, such as cp1252.")
    ] = None,
    engine: Annotated[
        Literal["local", "ray"], typer.Option(help="ray uses the cluster at RAY_ADDRESS.")
    ] = "local",
    workers: Annotated[
        int | None, typer.Option(min=1, help="Processes that score.", show_default="all cores")
    ] = None,
    verifier: Verifier = None,
    judge: Judge = None,
    generator: Generator = None,
    samples: Samples = None,
    allow_shared_family: AllowSharedFamily = False,
    problem_column: Annotated[str | None, _column("the problem")] = None,
    trace_column: Annotated[str | None, _column("the trace")] = None,
    samples_column: Annotated[str | None, _column("other traces of the problem")] = None,
    gold_column: Annotated[str | None, _column("the right answer")] = None,
    id_column: Annotated[str | None, _column("the row's id")] = None,
    model_column: Annotated[str | None, _column("the model that wrote the trace")] = None,
    reported_answer_column: Annotated[str | None, _column("the model's answer, if kept apart")] = None,
    finish_reason_column: Annotated[str | None, _column("the reason that the model stopped")] = None,
) -> None:
    """Score every trace of a file, and sum up the results.

    If a run is stopped, the same command resumes it. The exit status is 1 when some rows could not be scored.
    """
    from rafs.batch import Role, format_summary, score_file
    from rafs.config import Config

    settings = Config.from_toml(config) if config else Config()
    settings = with_models(
        settings.replace(preset=preset) if preset else settings,
        verifier=verifier,
        judge=judge,
        generator=generator,
        samples=samples,
        allow_shared_family=allow_shared_family,
    )
    columns: dict[Role, str | None] = {
        "problem": problem_column,
        "trace": trace_column,
        "samples": samples_column,
        "gold": gold_column,
        "id": id_column,
        "model": model_column,
        "reported_answer": reported_answer_column,
        "finish_reason": finish_reason_column,
    }
    to_file = str(output) != "-"
    try:
        summary = score_file(
            file,
            output,
            config=settings,
            group=group,
            columns={role: name for role, name in columns.items() if name is not None},
            batch_input=batch_input,
            encoding=encoding,
            engine=engine,
            workers=workers,
            progress=True,
        )
    except KeyboardInterrupt:
        print("rafs: stopped." + (" Run the same command to resume." if to_file else ""), file=sys.stderr)
        raise typer.Exit(EXIT_INTERRUPTED) from None
    print(format_summary(summary), file=sys.stdout if to_file else sys.stderr)
    if summary.errors:
        raise typer.Exit(EXIT_ERROR_ROWS)
