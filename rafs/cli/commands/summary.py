"""`rafs summary`: the figures of result files, by group, and corrected by labels."""

from dataclasses import asdict
from typing import Annotated

import typer

from rafs.cli.result_options import By, ResultFiles


def command(
    files: ResultFiles,
    by: By = None,
    labels: Annotated[
        str | None, typer.Option(metavar="FILE", help="A labelled sample, from rafs sample or the report.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Sum up results, by model and by any column. With labels, add a corrected rate of flawed traces."""
    from rafs.batch import Scored, format_summary
    from rafs.batch.results import read_files
    from rafs.batch.summary import SummaryBuilder
    from rafs.files.json_text import to_json
    from rafs.gc_tuning import infrequent_gc
    from rafs.labelling import Population, corrected_rate
    from rafs.rows import fields_of

    builder, population = SummaryBuilder(by), Population(by)
    with infrequent_gc():
        for row in read_files(files):
            builder.add(fields_of(row) if isinstance(row, Scored) else vars(row))
            if labels and isinstance(row, Scored):
                population.add(row)
    summary = builder.summary()
    corrected = corrected_rate(population, labels) if labels else None
    if json:
        print(to_json(asdict(summary) | {"corrected_rate": corrected and asdict(corrected)}))
    else:
        print(format_summary(summary, corrected))
