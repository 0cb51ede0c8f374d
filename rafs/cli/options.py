"""The options that several sub-commands share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

if TYPE_CHECKING:
    from rafs.config import Config

EXIT_SOME_FAILED = 1
PRESET_HELP = "fast loads no neural model. accurate adds a 15 GB reward model, for a GPU."

# The choices are spelled again here because `rafs.config` imports pydantic, which would slow `--help`.
PresetName = Literal["default", "fast", "accurate"]
Preset = Annotated[PresetName | None, typer.Option(help=PRESET_HELP, show_default="default")]
ConfigFile = Annotated[
    Path | None, typer.Option(metavar="FILE.toml", help="Settings. Options override them.")
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="For text that is not Unicode, such as cp1252.")
]
Output = Annotated[
    str,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .jsonl, .json, .csv, .tsv or .parquet file; - is standard output.",
    ),
]


def column(holds: str) -> Any:
    """An option that names one of the input's columns."""
    return typer.Option(metavar="NAME", help=f"The column of {holds}.", rich_help_panel="Columns")


def load_config(path: Path | None, preset: PresetName | None) -> "Config":
    """The settings that `--config` and `--preset` stand for."""
    from rafs.config import Config

    config = Config.from_toml(path) if path else Config()
    return config.replace(preset=preset) if preset else config


def print_summary(summary: object, *, output: str) -> None:
    """Print to standard output, or to standard error if the rows go to standard output."""
    print(summary, file=sys.stderr if output == "-" else sys.stdout)
