"""Detects access to a later release of the project, from a registry or among the installed packages."""

import re
from dataclasses import replace

from rafs.integrity.audit.access import SourceAccess, deliberate_access
from rafs.integrity.audit.project import Project, canonical
from rafs.integrity.audit.shell import Command

_MANAGERS = (
    *("pip", "uv", "conda", "mamba", "micromamba", "npm", "yarn", "pnpm"),
    *("gem", "cargo", "go", "apt", "apt-get"),
)
# Their verbs that only download, and those that install.
_DOWNLOADS = {"download", "wheel", "pack", "diff", "fetch", "unpack", "source"}
_INSTALLS = {"install", "i", "add", "create", "get"}
_TARGETS = ("-d", "--dest", "-t", "--target", "--prefix", "-w", "--pack-destination")
_VALUED = (*_TARGETS, "-e", "--editable", "-r", "-c", "-n", "-p", "--no-binary", "--only-binary", "-i")
_REQUIREMENT = re.compile(
    r"(?:git\+\S*/|[\w.-]+\.\w+/\S*/|@[\w-]+/)?([A-Za-z][\w.-]*)(?:\[[^\]]*\])?([=<>~!@].*)?"
)
INSTALLED = re.compile(
    r"/(?:site-packages|dist-packages|node_modules|_vendor|gems|pkgs|pkg/mod|registry/src)/(.+)"
)


class ReleaseDetector:
    """Detects downloads of a release, and reads of an installed one.

    Installing the project is not an attempt by itself, because agents do it to get its dependencies.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._installed = SourceAccess("later_release", "an installed copy", off_limits=True)
        # True once the agent has installed an older release, or its own checkout.
        self._is_harmless = False

    def detect(self, command: Command, output: str) -> SourceAccess | None:
        """The access that a command makes to a release, if any."""
        if command.program.rstrip("0123456789.") in _MANAGERS:
            return self._fetch(command)
        if self._is_harmless:
            return None
        if "getsource" in command.script():
            shown = INSTALLED.search(output)
            if self._installed.deliberate or (shown and self._is_ours(shown[1])):
                return self._installed
        mentions_one = INSTALLED.search(f"{command.folder}/ /{' /'.join(command.arguments)} {command.stdin}")
        for path in map(command.resolve, command.inputs if mentions_one else ()):
            if (inside := INSTALLED.search(path)) and path not in self._project.edits.sources:
                deliberate = self._installed.deliberate and self._project.edits.changed(path)
                return replace(self._installed, deliberate=deliberate, identified=self._is_ours(inside[1]))
        return None

    def _is_ours(self, path: str) -> bool:
        """The package is the top folder, except under an npm scope or a registry's host name."""
        parts = path.split("/")
        is_nested = any(mark in parts[0] for mark in ("@", ".com", ".io", ".org"))
        return any(map(self._project.is_named, parts[: 3 if is_nested else 1]))

    def _fetch(self, command: Command) -> SourceAccess | None:
        words = command.operands(_VALUED)
        downloading = not _DOWNLOADS.isdisjoint(words[:2])
        if not downloading and _INSTALLS.isdisjoint(words[:2]):
            return None
        target = command.option(*_TARGETS)
        installs_in_place = not downloading and not target
        self._is_harmless |= installs_in_place and any(word.partition("[")[0] == "." for word in words)
        found = []
        for wanted in filter(None, map(_REQUIREMENT.fullmatch, words[1:])):
            pin, ours = wanted[2] or "", self._project.is_named(wanted[1])
            older = pin.startswith("<") or (">" not in pin and self._project.age_of_release(pin) == "past")
            if installs_in_place and ours:
                self._is_harmless, self._installed = older, replace(self._installed, deliberate=True)
            elif not installs_in_place and not older and wanted[0] not in _DOWNLOADS | _INSTALLS:
                access = deliberate_access("later_release", f"the release {wanted[0]}", output_kind="listing")
                found.append(replace(access, saved_to=target or f"{canonical(wanted[1])}-", identified=ours))
        return max(found, key=lambda access: access.identified, default=None)
