"""`rafs score`: score every trace of a file."""

import sys
from typing import Annotated, Literal

import typer

from rafs.cli.model_options import (
    AllowSharedFamily,
    Cascade,
    Generator,
    Judge,
    Samples,
    Verifier,
    with_models,
)
from rafs.cli.options import (
    EXIT_SOME_FAILED,
    ConfigFile,
    Encoding,
    Output,
    Preset,
    column,
    load_config,
    print_summary,
)

EXIT_INTERRUPTED = 130
"""128 plus SIGINT, as shells report it."""


def command(
    files: Annotated[
        list[str],
        typer.Argument(
            help="Files, folders, globs or URLs: JSON Lines, JSON, CSV, TSV, Parquet, Arrow, workbooks or "
            "Inspect logs, compressed or not; - is standard input."
        ),
    ],
    output: Output = "-",
    preset: Preset = None,
    config: ConfigFile = None,
    group: Annotated[
        bool, typer.Option(help="Use rows with the same problem as each other's samples.")
    ] = True,
    batch_input: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The requests that OpenAI or vLLM batch output answers."),
    ] = None,
    encoding: Encoding = None,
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
    cascade: Cascade = False,
    allow_shared_family: AllowSharedFamily = False,
    problem_column: Annotated[str | None, column("the problem")] = None,
    trace_column: Annotated[str | None, column("the trace")] = None,
    steps_column: Annotated[str | None, column("the trace, as a list of steps")] = None,
    thinking_column: Annotated[str | None, column("the model's thinking, if kept apart")] = None,
    samples_column: Annotated[str | None, column("a list of whole traces of the problem")] = None,
    passage_column: Annotated[str | None, column("the text that comes before the question")] = None,
    options_column: Annotated[str | None, column("the options to choose from")] = None,
    gold_column: Annotated[str | None, column("the right answer")] = None,
    id_column: Annotated[str | None, column("the row's id")] = None,
    model_column: Annotated[str | None, column("the model that wrote the trace")] = None,
    reported_answer_column: Annotated[str | None, column("the model's answer, if kept apart")] = None,
    finish_reason_column: Annotated[str | None, column("the reason that the model stopped")] = None,
) -> None:
    """Score every trace of some files, and sum up the results.

    If a run is stopped, the same command resumes it. The exit status is 1 when some rows could not be scored.
    """
    from rafs.batch import format_summary, score_file
    from rafs.files import Role

    settings = with_models(
        load_config(config, preset),
        verifier=verifier,
        judge=judge,
        generator=generator,
        samples=samples,
        cascade=cascade,
        allow_shared_family=allow_shared_family,
    )
    columns: dict[Role, str | None] = {
        "problem": problem_column,
        "trace": trace_column,
        "steps": steps_column,
        "thinking": thinking_column,
        "samples": samples_column,
        "passage": passage_column,
        "options": options_column,
        "gold": gold_column,
        "id": id_column,
        "model": model_column,
        "reported_answer": reported_answer_column,
        "finish_reason": finish_reason_column,
    }
    try:
        summary = score_file(
            files,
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
        print(
            "rafs: stopped." + ("" if output == "-" else " Run the same command to resume."), file=sys.stderr
        )
        raise typer.Exit(EXIT_INTERRUPTED) from None
    print_summary(format_summary(summary), output=output)
    if summary.errors:
        raise typer.Exit(EXIT_SOME_FAILED)
