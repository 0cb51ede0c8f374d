"""What the command can see, as options for bubblewrap.

The view starts empty and only named folders are added, because a second clone can lie anywhere on a disk.
"""

import os
import stat
from collections.abc import Iterator, Sequence, Set
from pathlib import Path

from rafs.integrity.seal.discovery import RepositoryLayout
from rafs.integrity.seal.programs import SealError

# Its own users, processes, network and terminal session, no privileges, and no life after rafs.
ISOLATION = ("--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--new-session", "--die-with-parent")
PRIVATE = Path("/run/rafs-seal")

_SYSTEM = ("/usr", "/etc", "/opt", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
# A folder with one of these is a virtual environment or a toolchain, and its `bin` needs the rest of it.
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta", "include", "versions")


def requested_mounts(layout: RepositoryLayout, read: list[Path], write: list[Path]) -> dict[Path, str]:
    """The paths that the command may see, each with the option that mounts it."""
    asked = dict.fromkeys((*map(Path, _SYSTEM), *_tools(layout), *read), "--ro-bind")
    return asked | dict.fromkeys((*write, layout.checkouts[0].tree), "--bind")


def mounts(layout: RepositoryLayout, git_folders: dict[Path, Path], asked: dict[Path, str]) -> list[str]:
    """The whole file system of the sandbox. Only real paths are mounted, so nothing shows in two places."""
    shared = {path.resolve(): how for path, how in asked.items() if path.exists()}
    masked = [path for path in layout.hidden if _is_visible(path, shared.keys(), layout.hidden)]

    layers = {path: ["--tmpfs", str(path)] for path in _scratch() if shared.keys().isdisjoint(path.parents)}
    layers |= {path: [how, str(path), str(path)] for path, how in shared.items()}
    for path in masked:
        layers[path] = ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
    for link in asked:
        if link.exists() and link not in layers and {*asked, *shared}.isdisjoint(link.parents):
            layers[link] = ["--symlink", str(link.resolve()), str(link)]
    # Outer folders come first, so that an inner one decides for itself.
    options = [word for path in sorted(layers) for word in layers[path]]
    for number, (tree, git_folder) in enumerate(git_folders.items()):
        options += _replace_git(tree / ".git", git_folder, PRIVATE / str(number))
    # A cover, like the empty root, would swallow whatever the command wrote under it.
    options += [word for path in masked if path.is_dir() for word in ("--remount-ro", str(path))]
    return [*options, "--proc", "/proc", "--dev", "/dev", "--remount-ro", "/"]


def _scratch() -> set[Path]:
    """Folders that start empty, and are thrown away."""
    return {Path("/tmp"), Path("/var/tmp"), Path.home()} - {Path("/")}


def check_shared(layout: RepositoryLayout, read: Sequence[Path], write: Sequence[Path]) -> None:
    """Refuse a path that is missing, holds the answer, or is to be written and can't be."""
    for path in (*read, *write):
        if not path.exists():
            raise SealError(f"{path}: no such file or folder to share")
        real = path.resolve()
        if real in layout.hidden or any(real.is_relative_to(one.common_folder) for one in layout.checkouts):
            raise SealError(f"{path} can't be shared: it holds the repository's history or a release of it")
    # Root has no privileges inside, so there it can write only what any user could in its place.
    if os.geteuid() == 0:
        names = {(one.tree, Path(name)) for one in layout.checkouts for name in (".", *one.files())}
        written = {*write, *(tree / part for tree, name in names for part in (name, *name.parents))}
        for path in sorted(path for path in written if path.exists() and not path.is_symlink()):
            found = path.stat()
            permission = stat.S_IWGRP if found.st_gid == os.getegid() else stat.S_IWOTH
            if found.st_uid != 0 and not found.st_mode & permission:
                raise SealError(
                    f"{path} belongs to user {found.st_uid}, and root can't write to it inside the seal: "
                    "run rafs as that user, or change the owner with chown -R"
                )


def _tools(layout: RepositoryLayout) -> Iterator[Path]:
    """The folders on `PATH` and those of their Pythons, so that the same programs run inside as outside."""
    tree = layout.checkouts[0].tree
    folders = [Path(folder) for folder in os.get_exec_path() if folder.startswith("/")]
    folders = [folder for folder in folders if ".." not in folder.parts and os.access(folder, os.X_OK)]
    pythons = [folder / "python" for folder in folders if os.access(folder / "python", os.X_OK)]
    for folder in (*folders, *(python.resolve().parent for python in pythons)):
        marked = any(os.access(folder.parent / mark, os.F_OK) for mark in _ENVIRONMENT_MARKS)
        for root in (folder.parent, folder) if marked else (folder,):
            real = root.resolve()
            if not any(inner.is_relative_to(real) for inner in (tree, *_scratch())):
                if not any(real.is_relative_to(place) for place in (tree, *layout.hidden)):
                    yield root
                break


def _is_visible(path: Path, shared: Set[Path], hidden: Set[Path]) -> bool:
    """Whether the nearest parent of a path that is either shared or hidden is a shared one."""
    nearest = next((parent for parent in path.parents if parent in shared or parent in hidden), None)
    return nearest in shared


def _replace_git(dot_git: Path, git_folder: Path, inside: Path) -> list[str]:
    """In a submodule or a linked worktree `.git` is a file, and only a file can be mounted on it."""
    if dot_git.is_symlink():
        raise SealError(f"{dot_git} is a symbolic link, which can't be covered: use a 'gitdir:' file instead")
    if dot_git.is_dir():
        return ["--bind", str(git_folder), str(dot_git)]
    pointer = git_folder.with_suffix(".pointer")
    pointer.write_text(f"gitdir: {inside}\n", encoding="utf-8")
    return ["--bind", str(git_folder), str(inside), "--ro-bind", str(pointer), str(dot_git)]
