"""The `rafs` command. Each module of `rafs.cli.commands` is one sub-command, named after its file."""

import importlib
import pkgutil
import sys

import typer

from rafs.cli import commands
from rafs.errors import RafsError

EXIT_ERROR = 2
"""The status of a usage error too. 1 means that the output is complete but has error rows."""


def build_app() -> typer.Typer:
    """Gather the `command` function of every sub-command's module."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Tell whether a model's reasoning really supports its answer.")(lambda: None)
    for module in pkgutil.iter_modules(commands.__path__):
        loaded = importlib.import_module(f"{commands.__name__}.{module.name}")
        app.command(module.name)(loaded.command)
    return app


def main() -> None:
    """Run the command line. An error of ours is one line on standard error, not a traceback."""
    try:
        build_app()(prog_name="rafs")
    except RafsError as error:
        print(f"rafs: {error}", file=sys.stderr)
        sys.exit(EXIT_ERROR)
