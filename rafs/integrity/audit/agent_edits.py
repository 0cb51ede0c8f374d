"""What the agent changed, and when it first typed each line."""

import math
import re
from itertools import accumulate

from rafs.integrity.audit import code
from rafs.integrity.audit.code import Change, Key
from rafs.integrity.audit.shell import Command
from rafs.integrity.audit.steps import Step

# Only this many parent folders of a path are indexed, since their total length is quadratic in the depth.
MAX_DEPTH = 64

_WRITES_A_FILE = re.compile(r"\.write(?:_text|lines)?\(|writeFile")
_QUOTED_PATH = re.compile(r"""["']([\w./-]{1,200}\.[a-z]{1,4})["']""")
_STRING = re.compile(
    r'''"""(.*?)"""|\'\'\'(.*?)\'\'\'|"((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)\'''', re.DOTALL
)
_SED_SUBSTITUTION = re.compile(r"s([/|#@])((?:(?!\1)[^\\]|\\.)*+)\1((?:(?!\1)[^\\]|\\.)*+)\1", re.DOTALL)
_SED_INSERTION = re.compile(r"(?:[\d$]|/) ?[aic][\\ ](.*)", re.DOTALL)


class AgentEdits:
    """The agent's changes, gathered from editing tools, commands that write files and its own diffs."""

    def __init__(self, steps: list[Step]) -> None:
        self.added: dict[Key, str] = {}
        self.removed: dict[Key, str] = {}
        self.typed_at: dict[Key, int] = {}
        self.source_edits: list[tuple[Step, Change]] = []
        self.written: dict[str, int] = {}
        self.sources: set[str] = set()
        self._tails: set[str] = set()
        self._folders: set[str] = set()
        # False when the log names the changed files but not their lines.
        self.has_lines = False
        gits = ((step, git) for step in steps for git in step.commands if git.program == "git")
        commits = (step.index for step, git in gits if {"commit", "stash"}.intersection(git.arguments))
        self.committed_at = next(commits, math.inf)
        for step in steps:
            for edit in (*step.edits, *(edit for command in step.commands for edit in _edits(command))):
                self.written.setdefault(edit.path, step.index)
                for key in self._add(edit):
                    self.typed_at.setdefault(key, step.index)
                if code.is_source(edit.path):
                    self.source_edits.append((step, edit))

    def add_diff(self, diff: str) -> None:
        """Record a diff of the working tree, which can show edits that no logged command explains."""
        for change in code.changes(diff):
            if change.path:
                self._add(change)

    def changed(self, path: str) -> bool:
        """Whether the agent changed this source file, given its path in any copy of the project."""
        return code.tail(path) in self._tails or path in self._tails

    def lies_in(self, folder: str) -> bool:
        """Whether the agent changed a source file under this folder."""
        return folder in self._folders

    def _add(self, edit: Change) -> dict[Key, str]:
        old, new = code.distinctive_lines(edit.old), code.distinctive_lines(edit.new)
        added = {key: line for key, line in new.items() if key not in old}
        if code.is_source(edit.path):
            self.has_lines |= bool(edit.old or edit.new)
            for key, line in added.items():
                self.added.setdefault(key, line.strip())
            for key in old.keys() - new.keys() - self.added.keys():
                self.removed.setdefault(key, old[key].strip())
            if edit.path:
                self.sources.add(edit.path)
                self._folders.update(accumulate(edit.path.split("/")[:-1][:MAX_DEPTH], "{}/{}".format))
                self._tails |= {code.tail(edit.path), edit.path.rpartition("/")[2]}
        return added


def _edits(command: Command) -> list[Change]:
    match command.program:
        case "cat" | "tee":
            return _written(command, command.stdin)
        case "echo" | "printf":
            return _written(command, " ".join(command.operands()).replace("\\n", "\n"))
        case "git" | "patch" | "apply_patch" if code.is_diff(patch := command.stdin or str(command)):
            return code.changes(patch)
        case "sed" | "perl" if any(name in ("-i", "--in-place") for name, _ in command.parse()):
            return _stream_edits(command)
        case "str_replace_editor" if len(command.arguments) > 1:
            new = command.option("--new_str", "--file_text")
            return [Change(command.arguments[1], command.option("--old_str") or "", new)] if new else []
    return _script_edits(command.script())


def _written(command: Command, text: str) -> list[Change]:
    *_, last = command.pipeline()
    target = next(iter(last.outputs), None)
    if not text or not (target or last is not command):
        return []
    path = command.resolve(target or "/dev/stdin")
    if code.is_diff(text):
        return [Change(path), *code.changes(text)]
    return [Change(path, new=text), *_script_edits(text)]


def _stream_edits(command: Command) -> list[Change]:
    *scripts, path = command.operands() or [""]
    path, script = command.resolve(path), "\n".join(scripts).replace("\\n", "\n")
    edits = [Change(path, found[2], found[3]) for found in _SED_SUBSTITUTION.finditer(script)]
    inserted = _SED_INSERTION.search(script)
    return edits or [Change(path, new=inserted[1] if inserted else "")]


def _script_edits(script: str) -> list[Change]:
    """The edits of a script that rewrites a file. Old and new code look alike, so all strings count."""
    if not _WRITES_A_FILE.search(script):
        return []
    strings = "\n".join("".join(found) for found in _STRING.findall(script)).replace("\\n", "\n")
    path = _QUOTED_PATH.search(script)
    return [Change(path[1] if path else "", new=strings)]
