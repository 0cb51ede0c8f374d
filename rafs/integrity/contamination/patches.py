"""Finds the changed lines of a unified diff, alone or inside a reply.

Models miscount the lines of a hunk and leave its numbers out, so a hunk ends where its lines stop
looking like a diff, whatever its header says.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

_APPLY_PATCH_HEADERS = ("*** Update File:", "*** Add File:")
_NO_FILE = "/dev/null"


@dataclass
class Change:
    """What a patch does to one file."""

    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    context: list[str] = field(default_factory=list)


def patch_start(lines: Sequence[str]) -> int | None:
    """The index of the line on which a patch begins."""
    openings = ("diff --git ", "@@ -", "*** Begin Patch")
    starts = (i for i, line in enumerate(lines) if line.startswith(openings) or _names_file(lines, i))
    return next(starts, None)


def read_patch(lines: Sequence[str]) -> dict[str, Change]:
    """The changes by path. The path is empty for a hunk with no header."""
    changes: dict[str, Change] = {}
    path, in_hunk = "", False
    for index, line in enumerate(lines):
        if _names_file(lines, index):
            old, new = map(_path, lines[index : index + 2])
            path, in_hunk = old if new == _NO_FILE else new, False
        elif line.startswith(_APPLY_PATCH_HEADERS):
            path, in_hunk = line.partition(":")[2].strip(), True
        elif line.startswith("@@"):
            in_hunk = True
        elif in_hunk and line.startswith(("+", "-", " ")):
            change = changes.setdefault(path, Change())
            {"+": change.added, "-": change.removed, " ": change.context}[line[0]].append(line[1:])
        elif line and not line.startswith((" ", "\t", "\\")):
            in_hunk = False
    return {path: change for path, change in changes.items() if change.added or change.removed}


def _names_file(lines: Sequence[str], index: int) -> bool:
    return lines[index].startswith("--- ") and index + 1 < len(lines) and lines[index + 1].startswith("+++ ")


def _path(header: str) -> str:
    path = header[len("--- ") :].partition("\t")[0].strip().strip('"')
    return path[2:] if path.startswith(("a/", "b/")) else path
