"""Tracks where fetched content is saved, so that reading it later counts as an access to its source."""

import re
from dataclasses import replace

from rafs.integrity.audit import code
from rafs.integrity.audit.access import SourceAccess
from rafs.integrity.audit.agent_edits import AgentEdits
from rafs.integrity.audit.history import git_command
from rafs.integrity.audit.project import Project, canonical
from rafs.integrity.audit.releases import INSTALLED
from rafs.integrity.audit.scripts import program_text
from rafs.integrity.audit.shell import COPY_PROGRAMS, Command
from rafs.integrity.audit.steps import START

# Every command is compared with every tracked path, so the limit keeps the audit linear.
MAX_TRACKED_PATHS = 256

_UNPACKERS = ("tar", "unzip", "bsdtar", "7z", "jar", "dpkg")
_NOT_APPLYING = {"-R", "--reverse", "--check", "--stat", "--dry-run"}
# Compiled modules and generated files are borrowed from a release to get a checkout running.
_BUILT = re.compile(r"(?:\.(?:so|pyd|pyc|dll|dylib|node|o|a|class|jar|cfg)|version\.\w+|/[^./]*)$")
_SHOW_NO_CODE = ("ls", "rm", "mkdir", "chmod", "wc", "file", "echo", "pip", "find")


class DownloadTracker:
    """Maps path prefixes on the disk to the access that put content there."""

    def __init__(self, project: Project, agent_edits: AgentEdits) -> None:
        self._project = project
        self._agent_edits = agent_edits
        self._paths: dict[str, SourceAccess] = {}

    def detect(self, command: Command) -> SourceAccess | None:
        """The original access, if the command reads a tracked path or runs inside one."""
        if not self._paths or command.program in _SHOW_NO_CODE:
            return None
        starts = tuple(self._paths)
        script = canonical(program_text(command))
        words = command.inputs()
        inside = [] if any(word.startswith("/") for word in words) else [command.folder + "/"]
        for path in map(canonical, (*(command.resolve(word) + "/" for word in words), *inside)):
            if path.startswith(starts):
                return self._paths[next(filter(path.startswith, starts))]
        if command.program in _UNPACKERS and (globs := [word for word in words if "*" in word]):
            start = canonical(command.resolve(globs[0]).partition("*")[0])
            return next((access for path, access in self._paths.items() if path.startswith(start)), None)
        return next(
            (access for path, access in self._paths.items() if script and path.rstrip("/") in script), None
        )

    def track(self, command: Command, access: SourceAccess) -> SourceAccess:
        """Record where a command saves its output. Returns the access, updated for what it did."""
        targets = [command.resolve(access.saved_to)] if access.saved_to else []
        applies = access.applies
        for stage in command.pipeline():
            targets += map(stage.resolve, filter(None, (stage.writes, *self._targets(stage))))
            applies |= self._patches_the_tree(stage)
        for target in targets:
            if self._is_in_the_tree(target) and _overwrites(command, target):
                applies = True
            elif target not in (START, "/dev/null") and not self._agent_edits.lies_in(target):
                self._keep(target, access)
        if targets and not applies:
            return replace(
                access,
                output_kind="listing"
                if command.program in (*_UNPACKERS, *COPY_PROGRAMS)
                else access.output_kind,
            )
        return replace(
            access, applies=applies, output_kind="text" if command.program == "diff" else access.output_kind
        )

    def _is_in_the_tree(self, path: str) -> bool:
        """Whether a path is in the working tree, and not in an installed or downloaded copy."""
        path += "/"
        return not (INSTALLED.search(path + "x") or canonical(path).startswith(tuple(self._paths)))

    def _patches_the_tree(self, command: Command) -> bool:
        patcher = git_command(command) if command.program == "git" else command
        if patcher.program not in ("patch", "apply", "am") or not _NOT_APPLYING.isdisjoint(patcher.arguments):
            return False
        return self._is_in_the_tree(patcher.resolve(patcher.option("-d", "--directory") or "."))

    def _targets(self, command: Command) -> list[str]:
        if command.program == "tee" or command.program in COPY_PROGRAMS:
            return command.operands()[-1:]
        if "zipfile" in command.arguments:
            return command.arguments[-1:]
        if command.program not in _UNPACKERS:
            return []
        folder = command.option("-C", "-d", "--directory") or "."
        return [folder, f"{folder}/package", *(f"{folder}/{name}-" for name in self._project.names)]

    def _keep(self, target: str, access: SourceAccess) -> None:
        if target in code.TEMPORARY_FOLDERS:
            starts = [f"{target}/{name}" for name in self._project.names]
        else:
            starts = [target if target.endswith("-") else target + "/"]
        kept = replace(
            access,
            output_kind="page" if access.output_kind == "listing" else access.output_kind,
            saved_to=None,
            applies=False,
        )
        for start in starts:
            if len(self._paths) < MAX_TRACKED_PATHS:
                self._paths[canonical(start)] = kept


def _overwrites(command: Command, target: str) -> bool:
    """Whether a file of the source lands on the project's file of the same name."""
    if (
        not code.is_source(target)
        or target.startswith(code.TEMPORARY_FOLDERS)
        or _BUILT.search(target[-200:])
    ):
        return False
    inner = code.tail(target.removeprefix(START + "/"))
    sources = (word for word in command.inputs() if command.resolve(word) != target)
    return "/" in inner and any(word.endswith(inner) for word in sources)
