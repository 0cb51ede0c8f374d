"""The options of the sub-commands that read result files."""

from pathlib import Path
from typing import Annotated

import typer

ResultFiles = Annotated[
    list[Path], typer.Argument(help="Results of rafs score, in any format; - is standard input.")
]
By = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN", help="Break the figures down by a column. Can be repeated."),
]
