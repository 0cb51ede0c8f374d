"""`rafs report`: turn result files into one web page."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    files: Annotated[
        list[Path], typer.Argument(help="Results of rafs score, in any format; - is standard input.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The page to write.")] = Path("report.html"),
) -> None:
    """Write one page that works offline: charts, a table to search, and every trace.

    Several result files are compared side by side.
    """
    from rafs.report import write_report

    write_report(files, output, progress=True)
    print(f"Wrote {output.resolve().as_uri()}")
