"""Builds the one-commit repositories that the command sees in place of the real ones."""

import os
import shutil
from pathlib import Path

from rafs.integrity.seal.discovery import Checkout, RepositoryLayout
from rafs.integrity.seal.programs import git

# The file mode with which git's index marks a submodule.
_SUBMODULE_MODE = "160000"


def build(layout: RepositoryLayout, folder: Path) -> dict[Path, Path]:
    """A fresh git folder for each working tree, inside `folder`. That of the outermost is named `0`."""
    git_folders = {checkout.tree: folder / str(number) for number, checkout in enumerate(layout.checkouts)}
    commits: dict[Path, str] = {}
    for checkout in reversed(layout.checkouts):
        commits[checkout.tree] = _commit(checkout, git_folders[checkout.tree], commits, layout.hidden)
    return git_folders


def _commit(checkout: Checkout, git_folder: Path, nested: dict[Path, str], hidden: set[Path]) -> str:
    """Commit the files as they stand.

    Uncommitted and untracked work is in the commit too, so that the command's `git diff` shows only its own
    changes, and its `git reset --hard` or `git clean` destroys none of the user's.
    """

    def fresh(*arguments: str, stdin: str = "") -> str:
        where = ("--git-dir", git_folder, "--work-tree", checkout.tree)
        return git(checkout.tree, *where, *arguments, stdin=stdin, plain=True)

    git(git_folder.parent, "init", "--bare", "--template=", "--initial-branch=main", git_folder, plain=True)
    for key, value in (
        ("core.bare", "false"),
        ("user.name", "Sealed"),
        ("user.email", "sealed@example.invalid"),
    ):
        git(git_folder, "config", "--file", "config", key, value, plain=True)
    _copy_ignore_rules(checkout, git_folder, hidden)
    names = dict.fromkeys(
        name.rstrip("/") for name in checkout.files("--cached", "--others", "--exclude-standard")
    )
    paths = {name: checkout.tree / name for name in names}
    files = [
        name
        for name, path in paths.items()
        if _is_plain_file(path) and hidden.isdisjoint((path, *path.parents))
    ]
    links = [f"{_SUBMODULE_MODE} {nested[path]}\t{name}" for name, path in paths.items() if path in nested]
    fresh("update-index", "--add", "-z", "--stdin", stdin="".join(name + "\0" for name in files))
    fresh("update-index", "-z", "--index-info", stdin="".join(link + "\0" for link in links))
    commit = fresh("commit-tree", "-m", "Initial commit", fresh("write-tree"))
    fresh("update-ref", "HEAD", commit)
    return commit


def _is_plain_file(path: Path) -> bool:
    return path.is_symlink() or path.is_file()


def _copy_ignore_rules(checkout: Checkout, git_folder: Path, hidden: set[Path]) -> None:
    rules = git_folder / "info" / "exclude"
    rules.parent.mkdir()
    original = checkout.common_folder / "info" / "exclude"
    if original.is_file():
        shutil.copyfile(original, rules)
    masked = (path.relative_to(checkout.tree) for path in hidden if path.is_relative_to(checkout.tree))
    with rules.open("ab") as file:
        file.writelines(os.fsencode(f"\n/{path}\n") for path in masked)
