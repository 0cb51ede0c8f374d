"""`rafs seal`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer


def command(
    words: Annotated[
        list[str], typer.Argument(metavar="-- COMMAND...", help="The program and its arguments.")
    ],
    repository: Annotated[Path, typer.Option("--repository", "-C", help="The folder to run it in.")] = Path(),
    allow: Annotated[
        list[str] | None,
        typer.Option(metavar="HOST[:PORT]", help="A host that the proxy admits. Repeatable."),
    ] = None,
    read: Annotated[list[Path] | None, typer.Option(help="A path that it may also read. Repeatable.")] = None,
    write: Annotated[
        list[Path] | None, typer.Option(help="A path that it may also write. Repeatable.")
    ] = None,
) -> None:
    """Run a command in a repository that it sees as one fresh commit, with no network."""
    from rafs.integrity.seal import run_sealed

    outcome = run_sealed(words, repository=repository, allow=allow or (), read=read or (), write=write or ())
    if outcome.refused:
        print(f"rafs: the proxy refused {', '.join(outcome.refused)}", file=sys.stderr)
    for tree, git_folder in outcome.kept.items():
        fetch = shlex.join(["git", "-C", str(tree), "fetch", str(git_folder)])
        print(f"rafs: the command's own commits are kept; to see them: {fetch}", file=sys.stderr)
    raise typer.Exit(outcome.exit_code)
