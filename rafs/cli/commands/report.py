"""`rafs report`: turn result files into one web page."""

from pathlib import Path
from typing import Annotated

import typer

from rafs.cli.result_options import By, ResultFiles


def command(
    files: ResultFiles,
    output: Annotated[Path, typer.Option("--output", "-o", help="The page to write.")] = Path("report.html"),
    by: By = None,
    labels: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="A labelled sample, for a corrected rate. One for each file."),
    ] = None,
    sample: Annotated[int, typer.Option(min=1, help="Traces that the page offers to label.")] = 100,
) -> None:
    """Write one page that works offline: charts, a table to search, and every trace.

    Several result files are compared side by side.
    """
    from rafs.report import write_report

    write_report(files, output, by=by, labels=labels or (), sample=sample, progress=True)
    print(f"Wrote {output.resolve().as_uri()}")
