"""`rafs export`: make a data set from result files."""

from typing import Annotated, Literal

import typer

from rafs.cli.options import Output, print_summary
from rafs.cli.result_options import ResultFiles


def command(
    files: ResultFiles,
    output: Output = "-",
    format: Annotated[
        Literal["input", "results", "sft", "dpo", "prm"],
        typer.Option(help="The input's own columns, result rows, or what one of TRL's trainers loads."),
    ] = "input",
    keep: Annotated[
        Literal["filter", "best", "vote", "all"] | None,
        typer.Option(
            help="The trusted traces, each problem's best, or the winner of its score-weighted vote.",
            show_default="filter; all for results",
        ),
    ] = None,
    share: Annotated[
        float | None, typer.Option(help="Let the filter keep up to this share of the traces, such as 0.25.")
    ] = None,
    by: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Choose within each group, such as each model.")
    ] = None,
) -> None:
    """Make a data set: filtered rows, best-of-n, a weighted vote, preference pairs or step labels."""
    from rafs.batch import Scored
    from rafs.batch.results import read_files
    from rafs.curation import check_data_set_output, curate, write_data_set
    from rafs.gc_tuning import infrequent_gc

    check_data_set_output(output, format, files)
    with infrequent_gc():
        made = curate((row for row in read_files(files) if isinstance(row, Scored)), format, keep, share, by)
    write_data_set(output, made.rows, format, inputs=files)
    text = f"Rows written: {len(made.rows):,}, from {made.traces:,} traces."
    graded = [correct for correct in made.correct if correct is not None]
    if graded and keep in ("best", "vote") and format in ("input", "results"):
        text += f" Right answers: {sum(graded):,} of {len(graded):,} ({sum(graded) / len(graded):.1%})."
    print_summary(text, output=output)
