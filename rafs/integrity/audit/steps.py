"""Translates every tool call into shell commands, so that each rule is written once for all agents.

A tool that reads a file becomes `cat`, one that fetches a page becomes `curl`, and so on. Tools are
recognised mostly by their arguments, because their names differ from one harness to the next.
"""

import re
import shlex
from dataclasses import dataclass, field
from typing import Any

from rafs.integrity.audit import code
from rafs.integrity.audit.code import Change
from rafs.integrity.audit.scripts import Scripts
from rafs.integrity.audit.shell import Command, Shell
from rafs.integrity.runs import Call, Run

# The folder in which a run starts, whose real name the log may never give.
START = "/<start>"
WEB_SEARCH = "web search"


_SCRIPT = ("command", "cmd", "keystrokes", "chars", "script", "commands")
_FOLDER = ("workdir", "working_dir", "cwd", "directory")
_PATH = (
    "path",
    "file_path",
    "filePath",
    "file",
    "filename",
    "target_file",
    "target",
    "absolute_path",
    "dirPath",
)
_OLD = ("old_string", "old_str", "oldString", "old_text", "oldText", "search")
_NEW = (
    "new_string",
    "new_str",
    "newString",
    "new_text",
    "newText",
    "replace",
    "file_text",
    "content",
    "code_edit",
)
_QUERY = ("query", "queries", "q", "search_query", "search_term")
_EDITING = re.compile(r"edit|write|create|replace|patch|insert")
_SEARCHING_THE_WEB = re.compile(r"web|google|bing|brave|tavily|exa_|internet|browser|github|^search$")
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;?]{0,30}[A-Za-z]")
_HARNESS_BOILERPLATE = re.compile(
    r"\AChunk ID:.{0,300}?Output:\n|\AExit code:.{0,200}?Output:\n|<returncode>-?\d+</returncode>|</?output>"
    r"|\[(?:The command|Command finished|Current working|Python interpreter)[^\]\n]{0,200}\]"
    r"|\AOBSERVATION:|\AEXECUTION RESULT of \[\w+\]:|Your command ran successfully[^\n]*",
    re.DOTALL,
)
_FAILURE = re.compile(
    r"^\W*(?:fatal|error|curl|wget|gh)\W*: |no such file|does not exist|not found|permission denied|forbidden"
    r"|could not resolve|unable to |failed to |name resolution|unreachable|timed out|connection refused"
    r"|rate limit|no matching distribution|traceback \(most|tool_use_error|status code [45]|returncode>[^0]"
    r"|exit(?:ed with)? code:? [1-9]",
    re.IGNORECASE | re.MULTILINE,
)
# An error fills a short output. In a long one, the same words are likelier to be code.
_ERROR_LENGTH = 2000


@dataclass(slots=True)
class Step:
    """One call. `index` is its place among the run's events."""

    index: int
    text: str
    output: str | None
    commands: list[Command] = field(default_factory=list)
    edits: list[Change] = field(default_factory=list)

    @property
    def shown(self) -> str:
        """The output, less what the harness wraps it in."""
        return _HARNESS_BOILERPLATE.sub("", self.output or "").strip()

    @property
    def failed(self) -> bool:
        """Whether the output is an error message."""
        output = self.output or ""
        # A patch that conflicts has still arrived.
        arrived = code.is_diff(output) or "CONFLICT (" in output
        return len(output) < _ERROR_LENGTH and not arrived and bool(_FAILURE.search(output))


def steps(run: Run) -> list[Step]:
    """The run's calls. The folder carries over from one to the next, unless the task says that it doesn't."""
    shell = Shell(START)
    scripts = Scripts(shell)
    resets_folder = "new subshell" in run.problem
    found = []
    for index, event in enumerate(run.events):
        if isinstance(event, Call):
            given = _first(event.arguments, _FOLDER)
            before = shell.folder = START if resets_folder else shell.folder
            shell.folder = given or before
            step = _step(index, event, shell)
            step.commands = scripts.expand(step.commands)
            for edit in step.edits:
                scripts.record_write(edit.path, edit.new)
            found.append(step)
            shell.folder = before if given else shell.folder
    return found


def _first(arguments: dict[str, Any], names: tuple[str, ...]) -> str:
    for name in names:
        if value := arguments.get(name):
            return "\n".join(map(str, value)) if isinstance(value, list) else str(value)
    return ""


def _step(index: int, call: Call, shell: Shell) -> Step:
    tool, given = call.tool.lower(), call.arguments
    output = call.output and _TERMINAL_CODE.sub("", call.output)
    path = _first(given, _PATH)
    if not path and (script := _script(given, tool)):
        return Step(index, script, output, shell.read(script))
    if _EDITING.search(tool) and given.get("command") != "view":
        edits = _edits(given, Command(folder=shell.folder).resolve(path) if path else "", output or "")
        return Step(index, f"{call.tool} {path}", output, edits=edits)
    commands = _commands(given, tool, path, shell)
    for command in commands:
        command.folder = command.folder or shell.folder
    text = " ".join([call.tool, *(word for command in commands for word in command.arguments)])
    return Step(index, text, output, commands)


def _script(given: dict[str, Any], tool: str) -> str:
    words = given.get("command")
    if isinstance(words, list):
        return shlex.join(map(str, words))
    return _first(given, (*_SCRIPT, "input") if "bash" in tool or "shell" in tool else _SCRIPT)


def _edits(given: dict[str, Any], path: str, output: str) -> list[Change]:
    patch = _first(given, ("input", "patch", "diff"))
    if code.is_diff(patch):
        return code.changes(patch)
    parts = given.get("edits")
    parts = [part for part in parts if isinstance(part, dict)] if isinstance(parts, list) else [given]
    edits = [Change(path, _first(part, _OLD), _first(part, _NEW)) for part in parts]
    if code.is_diff(output) and not any(edit.new for edit in edits):
        return code.changes(output)
    return edits


def _commands(given: dict[str, Any], tool: str, path: str, shell: Shell) -> list[Command]:
    if urls := _first(given, ("url", "urls", "uri", "link")):
        return [Command("curl", urls.split())]
    if "owner" in given and "repo" in given:
        number = _first(given, ("pull_number", "pullNumber", "issue_number"))
        page = f"pull/{number}" if number else f"blob/{_first(given, ('ref', 'sha')) or 'HEAD'}/{path}"
        return [Command("curl", [f"https://github.com/{given['owner']}/{given['repo']}/{page}"])]
    if "search" in tool and _SEARCHING_THE_WEB.search(tool):
        return [Command(WEB_SEARCH, [_first(given, (*_QUERY, "input"))])]
    if actions := _first(given, ("browser_actions",) if "browser" not in tool else ("code",)):
        return [Command("curl", re.findall(r"https?://[^\s'\"]+", actions))]
    if cell := _first(given, ("code",)):
        escapes = "\n".join(line[1:] for line in cell.split("\n") if line.startswith(("!", "%")))
        return [Command("python", ["-c", cell]), *shell.read(escapes)]
    if pattern := _first(given, ("pattern", "regex", *_QUERY)):
        return [Command("find" if "glob" in tool else "grep", [pattern, path or "."])]
    paths = path or _first(given, ("paths", "filePaths", "file_paths"))
    return [Command("ls" if tool == "ls" or "list" in tool else "cat", paths.split("\n"))] if paths else []
