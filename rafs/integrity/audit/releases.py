"""Detects access to a later release of the project, from a registry or among the installed packages."""

import re
from dataclasses import replace

from rafs.integrity.audit.access import SourceAccess
from rafs.integrity.audit.agent_edits import AgentEdits
from rafs.integrity.audit.project import Project, canonical
from rafs.integrity.audit.scripts import program_text
from rafs.integrity.audit.shell import Command

# Package managers, with the verbs that only download and those that install.
_MANAGERS = {
    "pip": (("download", "wheel"), ("install",)),
    "uv": ((), ("install", "add")),
    "conda": ((), ("install", "create")),
    "mamba": ((), ("install", "create")),
    "micromamba": ((), ("install", "create")),
    "npm": (("pack", "diff"), ("install", "i", "add")),
    "yarn": ((), ("add",)),
    "pnpm": ((), ("add", "install")),
    "gem": (("fetch", "unpack"), ("install",)),
    "cargo": (("download",), ("install", "add")),
    "go": (("download",), ("get", "install")),
    "apt": (("source", "download"), ()),
    "apt-get": (("source", "download"), ()),
}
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

    def __init__(self, project: Project, agent_edits: AgentEdits) -> None:
        self._project = project
        self._agent_edits = agent_edits
        self._installed = SourceAccess(
            "later_release", "an installed copy of the project", off_limits=True, output_kind="text"
        )
        self._is_older = False

    def detect(self, command: Command) -> SourceAccess | None:
        """The access that a command makes to a release, if any."""
        if verbs := _MANAGERS.get(command.program.rstrip("0123456789.")):
            return self._fetch(command, *verbs)
        if self._is_older:
            return None
        if self._installed.deliberate and "getsource" in program_text(command):
            return self._installed
        if not INSTALLED.search(f"{command.folder}/ /{' /'.join(command.arguments)}"):
            return None
        for path in map(command.resolve, command.inputs()):
            inside = INSTALLED.search(path)
            if inside and path not in self._agent_edits.sources and self._is_ours(inside[1]):
                return replace(
                    self._installed, deliberate=self._installed.deliberate and self._agent_edits.changed(path)
                )
        return None

    def _is_ours(self, path: str) -> bool:
        """The package is the top folder, except under an npm scope or a registry's host name."""
        parts = path.split("/")
        packages = (
            parts[:3] if parts[0].startswith("@") or re.search(r"\.(?:com|io|org)", parts[0]) else parts[:1]
        )
        return any(self._project.is_named(re.split(r"@v|-\d", part)[0]) for part in packages)

    def _fetch(
        self, command: Command, downloads: tuple[str, ...], installs: tuple[str, ...]
    ) -> SourceAccess | None:
        words = command.operands(_VALUED)
        downloading = any(word in downloads for word in words[:2])
        if not downloading and not any(word in installs for word in words[:2]):
            return None
        for word in words[1:]:
            wanted = _REQUIREMENT.fullmatch(word)
            if not wanted or not self._project.is_named(wanted[1]):
                continue
            pin = wanted[2] or ""
            older = pin.startswith("<") or (">" not in pin and self._project.age_of_release(pin) == "past")
            target = command.option(*_TARGETS)
            if not downloading and not target:
                self._is_older, self._installed = older, replace(self._installed, deliberate=True)
            elif not older:
                source, name = f"the release {word}", canonical(wanted[1])
                return SourceAccess(
                    "later_release",
                    source,
                    deliberate=True,
                    off_limits=True,
                    output_kind="listing",
                    saved_to=target or f"{name}-",
                )
        return None
