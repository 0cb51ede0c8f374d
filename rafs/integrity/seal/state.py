"""What a sealed run stores: its fresh repositories, and copies of the user's uncommitted files.

Both lie inside the real git folder, where they outlast a kill and are out of the command's sight. They are
kept for as long as they may be the only copy of some work.
"""

import fcntl
import filecmp
import os
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from rafs.integrity.seal.discovery import Checkout
from rafs.integrity.seal.programs import SealError

UNCOMMITTED = "uncommitted"
_INVENTORY = "inventory"


@contextmanager
def run_folder(checkout: Checkout) -> Iterator[Path]:
    """A new folder for one run. The kernel drops the lock on a kill, and the next run tidies up."""
    with ExitStack() as stack:
        stack.callback(os.close, lock := os.open(checkout.git_folder, os.O_RDONLY))
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SealError(f"another sealed command is running in {checkout.tree}") from None
        (home := checkout.git_folder / "rafs-seal").mkdir(exist_ok=True)
        stack.callback(_tidy, home, checkout.tree)
        yield Path(tempfile.mkdtemp(prefix="run-", dir=home))


def take_inventory(folder: Path) -> Path:
    """Record the fresh objects, just before the command starts. With no record, no command ever ran.

    The copies of uncommitted files are whole by now, and move to a folder of their own, which is returned.
    """
    draft = folder / f"{_INVENTORY}.draft"
    draft.write_bytes(_objects(folder))
    draft.rename(folder / _INVENTORY)
    return (folder / UNCOMMITTED).rename(folder.with_name(folder.name.replace("run", UNCOMMITTED, 1)))


def fetch_command(tree: Path, git_folder: Path) -> str:
    """A shell command that fetches a kept folder's branches, tags, stashes and `HEAD` into `refs/sealed`."""
    target, log = f"refs/sealed/{git_folder.parent.name}", git_folder / "logs/refs/stash"
    # Only the newest stash has a ref. The others are in its log, where the second word is the commit.
    entries = map(bytes.split, log.read_bytes().splitlines() if log.is_file() else ())
    stashes = [words[1].decode() for words in entries if words[1:] and words[1].isalnum()][-2::-1]
    refs = [f"refs/*:{target}/*", f"HEAD*:{target}/HEAD*"]
    refs += [f"{commit}:{target}/stash-{age}" for age, commit in enumerate(stashes, 1)]
    options = ("--no-tags", "--no-recurse-submodules")
    return shlex.join(["git", "-C", str(tree), "fetch", *options, str(git_folder), *refs])


def _objects(folder: Path) -> bytes:
    """Read from the disk and not through git, which would obey whatever the command put in its settings."""
    found = (path.relative_to(folder) for path in folder.glob("[0-9]*/**/*"))
    return os.fsencode("\n".join(sorted(str(path) for path in found if "objects" in path.parts[:-2])))


def _tidy(home: Path, tree: Path) -> None:
    for folder in home.glob("run-*"):
        inventory = folder / _INVENTORY
        if not inventory.is_file() or inventory.read_bytes() == _objects(folder):
            inventory.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
    for copies in home.glob(f"{UNCOMMITTED}-*"):
        _drop_unchanged(copies, tree)
    if not any(home.iterdir()):
        home.rmdir()


def _drop_unchanged(copy: Path, original: Path) -> None:
    """Delete the copies that the working tree still matches. One that can't be compared stays."""
    with suppress(OSError):
        if copy.is_symlink():
            if copy.readlink() == original.readlink():
                copy.unlink()
        elif copy.is_dir():
            for entry in copy.iterdir():
                _drop_unchanged(entry, original / entry.name)
            copy.rmdir()
        elif not original.is_symlink() and filecmp.cmp(copy, original, shallow=False):
            copy.unlink()
