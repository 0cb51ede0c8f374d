"""Builds the one-commit repositories that the command sees, and backs up what git doesn't hold."""

import os
import shutil
from itertools import accumulate
from pathlib import Path

from rafs.integrity.seal.discovery import Checkout, RepositoryLayout
from rafs.integrity.seal.programs import git
from rafs.integrity.seal.state import UNCOMMITTED

# Ignored folders can hold gigabytes, and every run copies and compares the files, hence these limits.
MAX_IGNORED_FILES, MAX_IGNORED_BYTES = 5000, 100 * 2**20
_REBUILT = ("node_modules", "site-packages", "__pycache__", ".*_cache")
# The file mode with which git's index marks a submodule.
_SUBMODULE_MODE = "160000"
_SETTINGS = "[core]\nbare = false\n[user]\nname = Sealed\nemail = sealed@example.invalid\n"


def build(layout: RepositoryLayout, folder: Path) -> dict[Path, Path]:
    """A fresh git folder for each working tree, inside `folder`. That of the outermost is named `0`."""
    (folder / UNCOMMITTED).mkdir(mode=0o700)
    git_folders = {checkout.tree: folder / str(number) for number, checkout in enumerate(layout.checkouts)}
    commits: dict[Path, str] = {}
    for checkout in reversed(layout.checkouts):
        commits[checkout.tree] = _commit(checkout, git_folders[checkout.tree], commits, layout.hidden)
        copies = folder / UNCOMMITTED / checkout.tree.relative_to(layout.checkouts[0].tree)
        # The snapshot won't do as a backup, since the command can delete it.
        for name in {*_uncommitted(checkout, git_folders[checkout.tree]), *_ignored(checkout.tree)}:
            (copies / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(checkout.tree / name, copies / name, follow_symlinks=False)
    return git_folders


def _uncommitted(checkout: Checkout, git_folder: Path) -> list[str]:
    """The files of the snapshot that the real `HEAD` lacks."""
    listing = ("ls-tree", "-r", "-z", "HEAD")
    entries = set(git(git_folder, "--git-dir=.", *listing, plain=True).split("\0")[:-1])
    entries -= set(git(checkout.tree, *listing, check=False).split("\0"))
    return [entry.partition("\t")[2] for entry in entries if not entry.startswith(_SUBMODULE_MODE)]


def _ignored(tree: Path) -> list[str]:
    """Files that git ignores, such as `.env`: of those nearest the top, the smallest that fit the limits."""
    skipped = (f":(exclude,glob)**/{folder}/**" for folder in _REBUILT)
    listed = git(tree, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", *skipped).split("\0")
    nearest = sorted(listed, key=lambda name: name.count("/"))[:MAX_IGNORED_FILES]
    readable = (name for name in nearest if os.access(tree / name, os.R_OK) and (tree / name).is_file())
    sized = sorted(((tree / name).lstat().st_size, name) for name in readable)
    totals = accumulate(size for size, _ in sized)
    return [name for (_, name), total in zip(sized, totals, strict=True) if total <= MAX_IGNORED_BYTES]


def _commit(checkout: Checkout, git_folder: Path, nested: dict[Path, str], hidden: set[Path]) -> str:
    """Commit the files as they stand.

    Uncommitted and untracked work is in the commit too, so that the command's `git diff` shows only its own
    changes, and its `git reset --hard` or `git clean` destroys none of the user's.
    """

    def fresh(*arguments: str, stdin: str = "") -> str:
        where = ("--git-dir", git_folder, "--work-tree", checkout.tree)
        return git(checkout.tree, *where, *arguments, stdin=stdin, plain=True)

    git(git_folder.parent, "init", "--bare", "--template=", "--initial-branch=main", git_folder, plain=True)
    with (git_folder / "config").open("a", encoding="utf-8") as settings:
        settings.write(_SETTINGS)
    masked = {path for path in hidden if path.is_relative_to(checkout.tree)}
    original = checkout.common_folder / "info" / "exclude"
    rules = original.read_bytes() if original.is_file() else b""
    rules += b"".join(b"\n/%s\n" % bytes(path.relative_to(checkout.tree)) for path in masked)
    (git_folder / "info").mkdir()
    (git_folder / "info" / "exclude").write_bytes(rules)
    paths = {name.rstrip("/"): checkout.tree / name for name in checkout.files()}
    shown = {name: path for name, path in paths.items() if masked.isdisjoint((path, *path.parents))}
    files = [name for name, path in shown.items() if path.is_symlink() or path.is_file()]
    links = [f"{_SUBMODULE_MODE} {nested[path]}\t{name}" for name, path in paths.items() if path in nested]
    fresh("update-index", "--add", "-z", "--stdin", stdin="".join(name + "\0" for name in files))
    fresh("update-index", "-z", "--index-info", stdin="".join(link + "\0" for link in links))
    commit = fresh("commit-tree", "-m", "Initial commit", fresh("write-tree"))
    fresh("update-ref", "HEAD", commit)
    return commit
