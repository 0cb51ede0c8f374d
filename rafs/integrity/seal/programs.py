"""The programs that do the isolating. Without them nothing is run: there is no weaker mode."""

import os
import shutil
import subprocess
from pathlib import Path

from rafs.errors import RafsError

_PACKAGES = {"bwrap": "bubblewrap", "squid": "squid", "socat": "socat", "git": "git"}
# The user's own hooks, filters and identity have no part in a sealed repository.
_PLAIN_GIT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "Sealed",
    "GIT_AUTHOR_EMAIL": "sealed@example.invalid",
    "GIT_COMMITTER_NAME": "Sealed",
    "GIT_COMMITTER_EMAIL": "sealed@example.invalid",
}


class SealError(RafsError):
    """A repository can't be sealed, so the command was not run."""


def require(program: str) -> str:
    """A program's path. Squid lives in `sbin`, which is not on every user's `PATH`."""
    found = shutil.which(program) or shutil.which(program, path="/usr/sbin")
    if found is None:
        raise SealError(f"can't seal without {program}: install the package '{_PACKAGES[program]}'")
    return found


def environment() -> dict[str, str]:
    """This process's variables, less those that point git at a repository."""
    kept = ("GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_PAGER", "GIT_EDITOR", "GIT_SSL_")
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(kept)
    }


def git(
    folder: Path, *arguments: str | Path, stdin: str = "", plain: bool = False, check: bool = True
) -> str:
    """Run git and return what it prints. A repository's file monitor is a program, and is never started."""
    done = subprocess.run(
        [require("git"), "-C", folder, "-c", "core.fsmonitor=false", "--no-optional-locks", *arguments],
        input=os.fsencode(stdin),
        capture_output=True,
        env=environment() | _PLAIN_GIT if plain else environment(),
        check=False,
    )
    if check and done.returncode:
        raise SealError(f"{folder}: {os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout).removesuffix("\n")
