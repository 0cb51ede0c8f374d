"""`rafs sample`: draw traces to label."""

from pathlib import Path
from typing import Annotated

import typer

from rafs.cli.options import Output, print_summary
from rafs.cli.result_options import ResultFiles
from rafs.errors import OutputError


def command(
    files: ResultFiles,
    output: Output = "-",
    size: Annotated[int, typer.Option("--size", "-n", min=1, help="The number of traces.")] = 100,
    seed: Annotated[int, typer.Option(help="Chooses the sample.")] = 0,
    judge: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL", help="A chat model to label them: a name, or NAME@http://HOST:PORT/v1."
        ),
    ] = None,
) -> None:
    """Draw a random sample to label, for the corrected rate of rafs summary --labels.

    It is drawn from the right answers, or from all traces if there is no gold.
    """
    from rafs.batch import Scored
    from rafs.batch.results import read_files
    from rafs.files import check_output, write_rows
    from rafs.gc_tuning import infrequent_gc
    from rafs.labelling import draw_sample

    check_output(output, inputs=files)
    if output != "-" and Path(output).exists():
        raise OutputError(f"won't write over {output}, which may hold labels: name another output")
    with infrequent_gc():
        sheet = draw_sample((row for row in read_files(files) if isinstance(row, Scored)), size, seed, judge)
    write_rows(output, sheet, inputs=files)
    to_do = "" if judge else " Fill in the column 'flawed' with yes, no or unsure, from the top down."
    print_summary(f"Traces drawn: {len(sheet):,}.{to_do}", output=output)
