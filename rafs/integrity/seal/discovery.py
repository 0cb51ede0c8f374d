"""Finds every place that holds a repository's history. It only reads."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from rafs.integrity.seal.programs import git

_BUNDLE_SIGNATURES = (b"# v2 git bundle", b"# v3 git bundle")


@dataclass(frozen=True)
class Checkout:
    """A working tree, the folder with its `HEAD`, and the folder with its objects and refs."""

    tree: Path
    git_folder: Path
    common_folder: Path

    @classmethod
    def around(cls, folder: Path) -> "Checkout":
        """The checkout that a folder belongs to."""
        asked = ("--show-toplevel", "--git-dir", "--git-common-dir")
        found = (git(folder, "rev-parse", "--path-format=absolute", one) for one in asked)
        return cls(*(Path(path).resolve() for path in found))

    def files(self, *, untracked: bool = True) -> list[str]:
        """The names of the files that git doesn't ignore."""
        others = ("--others", "--exclude-standard") if untracked else ()
        return git(self.tree, "ls-files", "-z", "--cached", *others).split("\0")[:-1]


@dataclass
class RepositoryLayout:
    """The checkouts to snapshot, outermost first, and the paths to hide from the command."""

    checkouts: list[Checkout]
    hidden: set[Path]


def discover_layout(root: Checkout) -> RepositoryLayout:
    """The checkout with its submodules and nested clones, and all other copies of their history."""
    checkouts = [root]
    copies: set[Path] = set()
    for checkout in checkouts:  # The list grows as nested ones are found.
        copies.update(_other_history_paths(checkout))
        checkouts.extend(_walk(checkout, copies))
    trees = {checkout.tree for checkout in checkouts}
    # Each `.git` is replaced, with all that is in it, and needs no cover.
    outside = (path for path in copies - trees if not any(path.is_relative_to(one / ".git") for one in trees))
    return RepositoryLayout(checkouts, set(filter(Path.exists, outside)))


def _other_history_paths(checkout: Checkout) -> Iterator[Path]:
    """What git knows of: its folders, borrowed objects, other worktrees and remotes on this machine."""
    yield from (checkout.git_folder, checkout.common_folder)
    yield from (entry.resolve() for entry in checkout.common_folder.iterdir() if entry.is_symlink())
    for line in git(checkout.tree, "count-objects", "--verbose").split("\n"):
        if line.startswith("alternate: "):
            quoted = os.fsencode(line.removeprefix("alternate: ").removeprefix('"').removesuffix('"'))
            lender = Path(os.fsdecode(quoted.decode("unicode_escape").encode("latin-1"))).resolve()
            yield lender.parent.parent if lender.parent.name == ".git" else lender
    for line in git(checkout.tree, "worktree", "list", "--porcelain", "-z").split("\0"):
        if line.startswith("worktree "):
            yield Path(line.removeprefix("worktree ")).resolve()
    remotes = git(checkout.tree, "config", "-z", "--get-regexp", r"^remote\..*\.(push)?url$", check=False)
    for entry in remotes.split("\0")[:-1]:
        url = entry.partition("\n")[2]
        path = unquote(url.removeprefix("file://")) if url.startswith("file://") else os.path.expanduser(url)  # noqa: PTH111
        yield from ((checkout.tree / (path + suffix)).resolve() for suffix in ("", ".git") if path)


def _walk(checkout: Checkout, hidden: set[Path]) -> Iterator[Checkout]:
    """Yield the checkouts nested in this one, and hide its untracked bare repositories and bundles."""
    tracked = {checkout.tree / name for name in checkout.files(untracked=False)}
    for name, folders, files in os.walk(checkout.tree):
        folder = Path(name)
        is_bare = "objects" in folders and ("HEAD" in files or folder.name == ".git")
        if folder == checkout.tree:
            folders[:] = [one for one in folders if one != ".git"]
        elif folder not in hidden and ".git" in (*folders, *files) and _is_checkout(folder):
            folders.clear()
            yield Checkout.around(folder)
            continue
        elif folder in hidden or (is_bare and folder / "HEAD" not in tracked):
            folders.clear()
            hidden.add(folder)
            continue
        bundles = (folder / one for one in files if one.endswith(".bundle"))
        hidden.update(path for path in bundles if path not in tracked and _is_bundle(path))


def _is_checkout(folder: Path) -> bool:
    """Some tools leave an empty `.git` as a marker, and a moved worktree leaves one that points nowhere."""
    return git(folder, "rev-parse", "--show-toplevel", check=False) == str(folder)


def _is_bundle(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_BUNDLE_SIGNATURES[0])) in _BUNDLE_SIGNATURES
