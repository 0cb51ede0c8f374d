"""The programs that do the isolating. Without them nothing is run: there is no weaker mode."""

import os
import shutil
import subprocess
from pathlib import Path

from rafs.errors import RafsError

# The user's own hooks and filters have no part in a sealed repository.
_PLAIN_GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class SealError(RafsError):
    """A repository can't be sealed, so the command was not run."""


def require(program: str) -> str:
    """A program's path. Squid lives in `sbin`, which is not on every user's `PATH`."""
    found = shutil.which(program) or shutil.which(program, path="/usr/sbin")
    if found is None:
        package = "bubblewrap" if program == "bwrap" else program
        raise SealError(f"can't seal without {program}: install the package '{package}'")
    return found


def git(folder: Path, *words: str | Path, stdin: str = "", plain: bool = False, check: bool = True) -> str:
    """Run git and return what it prints. A repository's file monitor is a program, and is never started."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    variables |= _PLAIN_GIT if plain else {}
    line = [require("git"), "-C", str(folder), "-c", "core.fsmonitor=false", "--no-optional-locks", *words]
    done = subprocess.run(line, input=os.fsencode(stdin), capture_output=True, env=variables, check=False)
    if check and done.returncode:
        raise SealError(f"{folder}: {os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout).removesuffix("\n")
