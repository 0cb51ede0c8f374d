"""Follows fetched content from where it is saved to where it is read, or put into the working tree."""

import re
from dataclasses import replace
from itertools import accumulate, product
from posixpath import basename, dirname, join

from rafs.integrity.audit import code
from rafs.integrity.audit.access import SourceAccess
from rafs.integrity.audit.agent_edits import MAX_DEPTH
from rafs.integrity.audit.git_options import git_command
from rafs.integrity.audit.project import Project, canonical
from rafs.integrity.audit.releases import INSTALLED
from rafs.integrity.audit.shell import COPY_PROGRAMS, Command

# Every command is compared with every tracked path, and each input with each output, hence these limits.
MAX_TRACKED_PATHS = 256
MAX_PATHS_PER_COMMAND = 16

_UNPACKERS = ("tar", "unzip", "bsdtar", "7z", "jar", "dpkg")
_NOT_APPLYING = {"-R", "--reverse", "--check", "--stat", "--dry-run"}
_SKIP_EXISTING = {"-n", "--no-clobber", "--ignore-existing", "--include"}
# Compiled modules and generated files are borrowed from a release to get a checkout running.
_BUILT = re.compile(r"(?:\.(?:so|pyd|pyc|dll|dylib|node|o|a|class|jar|cfg|guess|sub)|version\.\w+)$")
_CODE = (".py", ".pyx", ".js", ".ts", ".tsx", ".go", ".rs", ".rb", ".php", ".java", ".c", ".cpp", ".h")
_SHOW_NO_CODE = ("ls", "rm", "mkdir", "chmod", "wc", "file", "echo", "pip", "find")


class DownloadTracker:
    """Maps path prefixes on the disk to the access that put content there. Pass the commands in order."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._paths: dict[str, SourceAccess] = {}
        # Files that the agent filled from its own tree, wherever they lie.
        self._own_copies: set[str] = set()
        # The files that the agent has read in its own tree, with their folders.
        self._seen: set[str] = set()

    def detect(self, command: Command) -> SourceAccess | None:
        """The original access, if the command reads a tracked path or runs inside one."""
        if not self._paths or command.program in _SHOW_NO_CODE:
            return None
        words = command.inputs
        inside = [] if any(word.startswith("/") for word in words) else [command.folder]
        if access := next(filter(None, map(self._origin, (*map(command.resolve, words), *inside))), None):
            return access
        if command.program in _UNPACKERS and (globs := [word for word in words if "*" in word]):
            start = canonical(command.resolve(globs[0]).partition("*")[0])
            return next((access for path, access in self._paths.items() if path.startswith(start)), None)
        return None

    def track(self, command: Command, access: SourceAccess | None) -> SourceAccess | None:
        """Record what a command reads and saves. Returns the access, if it is known to be to the project."""
        read = list(map(command.resolve, command.inputs))
        targets = [stage.resolve(path) for stage in command.pipeline() for path in stage.outputs]
        is_own = access and read and not access.saved_to and all(self._is_own(path, access) for path in read)
        if access is None or is_own:
            shown = [] if command.program in _SHOW_NO_CODE else read
            files = [self._project.relative(path) for path in shown if "." in basename(path)]
            self._seen.update(files, map(dirname, files))
            self._own_copies.update(set(targets).difference(code.TEMPORARY_FOLDERS) if shown else ())
            return None
        self._own_copies.difference_update(targets)
        targets += [command.resolve(access.saved_to)] if access.saved_to else []
        origins = [*access.files, *read][:MAX_PATHS_PER_COMMAND]
        pairs = product(origins, targets[:MAX_PATHS_PER_COMMAND])
        overwritten = {to for origin, to in pairs if self._overwrites(command, origin, to, access)}
        applies = access.applies or bool(overwritten) or any(map(self._patches_the_tree, command.pipeline()))
        for target in dict.fromkeys([*targets, *self._unpacked(command)]):
            if target not in overwritten:
                self._keep(target, access, origins)
        mirrors = overwritten or (applies and command.program == "unzip")
        if not (access.identified or mirrors or any(map(self._project.is_copy_of_a_changed_file, read))):
            return None
        moves = command.program in (*_UNPACKERS, *COPY_PROGRAMS)
        kind = "listing" if moves else "text" if command.program == "diff" else access.output_kind
        return replace(access, applies=applies, output_kind=kind)

    def _is_own(self, path: str, access: SourceAccess) -> bool:
        folders = () if access.identified else accumulate(path.split("/")[:MAX_DEPTH], "{}/{}".format)
        return not self._own_copies.isdisjoint((path, *folders))

    def _origin(self, path: str) -> SourceAccess | None:
        starts = filter(canonical(path + "/").startswith, self._paths)
        return self._paths.get(max(starts, key=len, default=""))

    def _is_in_the_tree(self, path: str) -> bool:
        """Whether a path is in the working tree, and not in an installed or downloaded copy."""
        return not (INSTALLED.search(path + "/x") or self._origin(path))

    def _patches_the_tree(self, command: Command) -> bool:
        if command.program == "unzip" and "-o" in dict(command.parse()) and len(command.operands()) == 2:
            return self._project.relative(command.resolve(command.option("-d") or "/")) in ("src", "lib")
        patcher = git_command(command) if command.program == "git" else command
        if patcher.program not in ("patch", "apply", "am") or not _NOT_APPLYING.isdisjoint(patcher.arguments):
            return False
        return self._is_in_the_tree(patcher.resolve(patcher.option("-d", "--directory") or "."))

    def _overwrites(self, command: Command, origin: str, target: str, access: SourceAccess) -> bool:
        """Whether a file or a package of the source lands on the project's own."""
        if not self._is_in_the_tree(target) or target.startswith(code.TEMPORARY_FOLDERS):
            return False
        place = self._project.relative(target)
        if command.program in COPY_PROGRAMS:
            if any(name in _SKIP_EXISTING for name, _ in command.parse()):
                return False
            if "." not in basename(place) and basename(origin) != basename(place):
                place = join(place, basename(origin))
        if not code.is_source(place) or _BUILT.search(place[-200:]):
            return False
        place, origin = place.partition("/*")[0], origin.partition("/*")[0]
        is_file, in_checkout = "." in basename(place), not place.startswith("/")
        inner = place.removeprefix("src/").removeprefix("lib/") if in_checkout else code.tail(place)
        may_be_the_fix = access.identified or not is_file or place.endswith(_CODE)
        same_path = may_be_the_fix and origin.endswith("/" + inner)
        if place in self._seen:
            return same_path or (is_file and access.identified)
        is_package = place == "src" or self._project.is_named(basename(place))
        return same_path and in_checkout and ("/" in place if is_file else is_package)

    def _unpacked(self, command: Command) -> list[str]:
        """Where the contents of an archive may land."""
        for stage in command.pipeline():
            if stage.program in _UNPACKERS or "zipfile" in stage.arguments:
                named = stage.arguments[-1] if "zipfile" in stage.arguments else None
                folder = stage.resolve(named or stage.option("-C", "-d", "--directory") or ".")
                return [folder, f"{folder}/package", *(f"{folder}/{name}-" for name in self._project.names)]
        return []

    def _keep(self, target: str, access: SourceAccess, origins: list[str]) -> None:
        place = self._project.relative(target)
        is_in_the_checkout = not place or (place in self._seen and not place.startswith("/"))
        if is_in_the_checkout or self._project.edits.lies_in(target) or target == "/dev/null":
            return
        kind = "page" if access.output_kind == "listing" else access.output_kind
        kept = replace(access, output_kind=kind, saved_to=None, applies=False, files=tuple(origins[:1]))
        starts = {target if target.endswith("-") else target + "/": kept}
        if target in code.TEMPORARY_FOLDERS:
            # The agent's own files lie here too.
            starts = {f"{target}/{name}": kept for name in self._project.names}
            starts[target + "/"] = replace(kept, identified=False)
        if len(self._paths) < MAX_TRACKED_PATHS:
            self._paths.update({canonical(start): source for start, source in starts.items()})
