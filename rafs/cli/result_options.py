"""The options of the sub-commands that read result files."""

from typing import Annotated

import typer

ResultFiles = Annotated[
    list[str],
    typer.Argument(help="Results of rafs score, in any format, or their URLs; - is standard input."),
]
By = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN", help="Break the figures down by a column. Can be repeated."),
]
