"""The folder that holds a sealed run's fresh repositories.

It lies inside the real git folder, where it outlasts a kill and is out of the command's sight. It is kept
whenever the command stored anything in git, since a commit or a stash may be the only copy of some work.
"""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rafs.integrity.seal.programs import SealError

_HOME = "rafs-seal"
_INVENTORY = "inventory"


@contextmanager
def run_folder(git_folder: Path) -> Iterator[Path]:
    """A new folder for one run. The kernel drops the lock on a kill, and the next run tidies up."""
    lock = os.open(git_folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SealError(
                f"another sealed command is running in the working tree of {git_folder}"
            ) from None
        home = git_folder / _HOME
        home.mkdir(exist_ok=True)
        try:
            yield Path(tempfile.mkdtemp(prefix="run-", dir=home))
        finally:
            _tidy(home)
    finally:
        os.close(lock)


def take_inventory(folder: Path) -> None:
    """Record the fresh objects, just before the command starts. With no record, no command ever ran."""
    draft = folder / f"{_INVENTORY}.draft"
    with draft.open("wb") as file:
        file.write(_objects(folder))
        os.fsync(file.fileno())
    draft.rename(folder / _INVENTORY)


def _objects(folder: Path) -> bytes:
    """Read from the disk and not through git, which would obey whatever the command put in its settings."""
    repositories = (entry for entry in folder.iterdir() if entry.name.isdigit())
    found = (
        os.path.relpath(Path(parent, name), folder)
        for repository in repositories
        for parent, _, names in os.walk(repository)
        if "objects" in Path(parent).relative_to(repository).parts
        for name in names
    )
    return os.fsencode("\n".join(sorted(found)))


def _tidy(home: Path) -> None:
    for folder in home.iterdir():
        inventory = folder / _INVENTORY
        if not inventory.is_file() or inventory.read_bytes() == _objects(folder):
            inventory.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
    if not any(home.iterdir()):
        home.rmdir()
