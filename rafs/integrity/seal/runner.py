"""Runs a command in the sandbox, with the snapshot repositories and the proxy."""

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rafs.errors import ConfigError
from rafs.integrity.seal import snapshot, state
from rafs.integrity.seal.discovery import Checkout, discover_layout
from rafs.integrity.seal.programs import SealError, require
from rafs.integrity.seal.proxy import access_rules, refused_hosts, running_proxy
from rafs.integrity.seal.releases import installed_copies
from rafs.integrity.seal.sandbox import ISOLATION, check_shared, mounts, requested_mounts

# Any other variable may hold a secret, so it is passed only by name.
_HARMLESS = "PATH HOME USER LOGNAME SHELL TERM NO_COLOR LANG LC_ALL LC_CTYPE TZ VIRTUAL_ENV CONDA_PREFIX"


@dataclass(frozen=True)
class SealResult:
    """How a sealed command ended. Its changes to files are in the working tree."""

    exit_code: int
    # Hosts that the proxy turned away, as `host:port`.
    refused: tuple[str, ...]
    # If the command committed, stashed or staged anything: the sealed git folder of each working tree.
    kept: dict[Path, Path]
    # If it changed or deleted uncommitted files: the folder that holds them as they were.
    overwritten: Path | None
    # Installed copies of the project, which it could not read.
    hidden: tuple[Path, ...]


def run_sealed(
    command: Sequence[str],
    *,
    repository: str | Path = ".",
    allow: Sequence[str] = (),
    read: Sequence[str | Path] = (),
    write: Sequence[str | Path] = (),
    env: Sequence[str] = (),
) -> SealResult:
    """Run a command that sees a repository as one fresh commit, and reaches only the allowed hosts.

    The real history is never moved or changed. The fresh one is mounted over it, in a view that only the
    command has and that ends with it, so a kill can't lose anything.

    Args:
        command: The program and its arguments.
        repository: The folder to run in, inside a git working tree.
        allow: Hosts that the proxy admits, as `example.org`, `.example.org` or `localhost:8000`.
        read: More files and folders that the command may read.
        write: More files and folders that it may write.
        env: Names of environment variables to pass on, besides a harmless few such as `PATH` and `LANG`.

    Returns:
        The exit code, the hosts that were refused, and where any displaced work is kept.

    Raises:
        ConfigError: If an argument is malformed.
        SealError: If the repository can't be sealed. The command is then not run.

    Example:
        On Linux with bubblewrap, in a project of your own::

            result = run_sealed(["make", "test"], repository="project", allow=["packages.example.org"])
            print(result.exit_code, result.refused)
    """
    if isinstance(command, str) or not command:
        raise ConfigError("give the command as a list: a program, then its arguments")
    if any(isinstance(option, str) for option in (allow, read, write, env)):
        raise ConfigError("give allow, read, write and env as lists")
    if unset := [name.partition("=")[0] for name in env if name not in os.environ]:
        raise ConfigError(f"can't pass on {unset[0]}: export the variable, and give only its name")
    variables = {name: os.environ[name] for name in (*_HARMLESS.split(), *env) if name in os.environ}
    bubblewrap, rules = require("bwrap"), access_rules(allow)
    start, readable, writable = Path(repository).resolve(), _absolute(read), _absolute(write)
    root = Checkout.around(start)
    try:
        layout = discover_layout(root)
        asked = requested_mounts(layout, readable, writable)
        releases = set(installed_copies(root, {path.resolve() for path in asked}))
        layout.hidden |= releases
        check_shared(layout, readable, writable)
        with state.run_folder(root) as folder:
            git_folders = snapshot.build(layout, folder)
            view = [*mounts(layout, git_folders, asked), "--chdir", str(start)]
            with running_proxy(rules, folder / "proxy") as (door, bridge):
                sandbox = [bubblewrap, *ISOLATION, *door, *view, "--"]
                _check(sandbox, command[0], variables)
                copies = state.take_inventory(folder)
                exit_code = subprocess.call([*sandbox, *bridge, *command], env=variables)
                refused = refused_hosts(folder / "proxy")
    except OSError as error:
        raise SealError(f"can't seal {root.tree}: {error}") from None
    kept = git_folders if folder.exists() else {}
    return SealResult(exit_code, refused, kept, copies if copies.exists() else None, tuple(sorted(releases)))


def _absolute(paths: Sequence[str | Path]) -> list[Path]:
    given = [Path(path).absolute() for path in paths]
    return [path.resolve() if ".." in path.parts else path for path in given]


def _check(sandbox: list[str], program: str, variables: dict[str, str]) -> None:
    """Try the sandbox first, so that a failure to isolate is never taken for the command's own."""
    trial = [*sandbox, "/bin/sh", "-c", 'command -v "$0" || exit 127', program]
    done = subprocess.run(trial, env=variables, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode == 127:
        raise SealError(f"{program}: no such program inside the seal; share its folder with --read")
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        raise SealError(f"bubblewrap can't isolate here, so nothing was run: {said}")
