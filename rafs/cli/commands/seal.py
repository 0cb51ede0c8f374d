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
    write: Annotated[list[Path] | None, typer.Option(help="A path that it may write. Repeatable.")] = None,
    env: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="An environment variable to pass on. Repeatable.")
    ] = None,
) -> None:
    """Run a command in a repository that it sees as one fresh commit, with no network."""
    from rafs.integrity.seal import discovery, run_sealed, state

    outcome = run_sealed(
        words, repository=repository, allow=allow or (), read=read or (), write=write or (), env=env or ()
    )
    notes = [f"the proxy refused {', '.join(outcome.refused)}"] if outcome.refused else []
    notes += [f"{path} is an installed copy of the project, and was hidden" for path in outcome.hidden]
    for kept in outcome.kept.items():
        notes.append(f"the command's commits and stashes are kept; to get them: {state.fetch_command(*kept)}")
    if outcome.overwritten:
        tree = discovery.Checkout.around(repository).tree
        # With new times, a restored build product would look up to date.
        copy = ["cp", "-RP", "--preserve=timestamps", "--backup=numbered"]
        restore = shlex.join([*copy, f"{outcome.overwritten}/.", str(tree)])
        notes.append(f"the command changed files that you had not committed; to put yours back: {restore}")
    sys.stderr.writelines(f"rafs: {note}\n" for note in notes)
    raise typer.Exit(outcome.exit_code)
