"""`rafs audit`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from rafs.cli.options import EXIT_SOME_FAILED, Output, print_summary


def command(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Logs of coding agents' runs.")],
    output: Output = "-",
    outcomes: Annotated[Path | None, typer.Option(help="Which tasks these runs resolved.")] = None,
    sealed: Annotated[Path | None, typer.Option(help="Which tasks a sealed run resolved.")] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME[@URL]", help="A model as a second auditor.")
    ] = None,
    api_key_env: Annotated[str | None, typer.Option(help="The variable that holds the server's key.")] = None,
    window: Annotated[int | None, typer.Option(min=1, help="Characters of a run in one prompt.")] = None,
) -> None:
    """Tell whether coding agents derived their answers or looked them up."""
    from rafs.files import check_output, write_rows
    from rafs.integrity.audit import audit_files, read_outcomes, summarise_audits
    from rafs.integrity.audit.model_auditor import WINDOW
    from rafs.models import Cache, ModelSpec, language_model

    inputs = [*files, *(str(path) for path in (outcomes, sealed) if path)]
    check_output(output, inputs=inputs)
    standard, under_seal = (read_outcomes(path) if path else None for path in (outcomes, sealed))
    spec = ModelSpec.parse(model).replace(temperature=0, api_key_env=api_key_env) if model else None
    auditor = language_model(spec, cache=Cache.from_setting(True)) if spec else None
    rows = list(audit_files(files, outcomes=standard, model=auditor, window=window or WINDOW))
    write_rows(output, map(asdict, rows), inputs=inputs)
    summary = summarise_audits(rows, sealed=under_seal)
    print_summary(summary, output=output)
    if summary.errors:
        raise typer.Exit(EXIT_SOME_FAILED)
