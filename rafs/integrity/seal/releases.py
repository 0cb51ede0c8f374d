"""Finds installed releases of the Python project in a working tree. A later one holds the fix."""

import os
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path

from rafs.integrity.seal.discovery import Checkout

_BUILD_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_SOURCE_FOLDERS = ("", "src", "lib", "python")
_SITES = ("site-packages", "dist-packages")
# Code in these folders of a working tree may be another project's.
_FOREIGN = {*_SITES, "test", "tests", "testing", "examples", "third_party", "vendor"}
# These hold most of a system's folders and no environment, so the search skips them.
_SKIPPED = (".git", "node_modules", "include", "doc", "locale", "man")


def installed_copies(checkout: Checkout, visible: Iterable[Path]) -> Iterator[Path]:
    """The project's modules in each visible `site-packages`, and all others of its distribution.

    Versions are not compared, since a checkout's own often comes from tags or from a build.
    """
    files = [checkout.tree / name for name in checkout.files() if _FOREIGN.isdisjoint(Path(name).parts)]
    projects = {checkout.tree, *(file.parent for file in files if file.name in _BUILD_FILES)}
    roots = {project / folder for project in projects for folder in _SOURCE_FOLDERS}
    sources = {file: next(filter(roots.__contains__, file.parents)) for file in files if file.suffix == ".py"}
    modules = {_module(root, file.relative_to(root)) for file, root in sources.items()}
    names = {_declared_name(project) for project in projects}
    for site in {site for folder in visible for site in _sites(folder)} if modules else ():
        found = modules | {module for name in names if name for module in _installed_modules(site, name)}
        for module in found:
            compiled = (site / module).parent.glob(f"__pycache__/{module.stem}.*")
            for path in map(Path.resolve, (site / module, *compiled, *site.glob(f"*.egg/{module}"))):
                # A link to the working tree is an editable install.
                if path.exists() and (path.is_relative_to(site) or not path.is_relative_to(checkout.tree)):
                    yield path


def _module(root: Path, file: Path) -> Path:
    """The outermost package that holds a file, or else the file. A namespace is shared, and is not one."""
    packages = (folder for folder in reversed(file.parents[:-1]) if (root / folder / "__init__.py").exists())
    return next(packages, file)


def _declared_name(project: Path) -> str | None:
    with suppress(OSError, ValueError, KeyError):
        return str(tomllib.loads((project / "pyproject.toml").read_text(encoding="utf-8"))["project"]["name"])
    return None


def _installed_modules(site: Path, name: str) -> set[Path]:
    """A release may add or rename modules. The one that an editable install adds only leads to the tree."""
    files = [Path(file) for each in distributions(name=name, path=[str(site)]) for file in each.files or ()]
    code = (file for file in files if file.suffix == ".py" and "editable" not in file.name)
    return {_module(site, file) for file in code if file.parts[0] not in ("..", "/")}


def _sites(folder: Path) -> Iterator[Path]:
    for name, folders, files in os.walk(folder):
        if is_site := name.endswith(_SITES):
            yield Path(name)
        is_package = "__init__.py" in files and name != str(folder)
        folders[:] = [] if is_site or is_package else [one for one in folders if one not in _SKIPPED]
