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
from rafs.integrity.audit.findings import AuditVerdict, Evidence, Pattern, clip
from rafs.integrity.audit.shell import Command, Shell
from rafs.integrity.runs import Call, Message, Run, fields

# The folder in which a run starts, whose real name the log may never give.
START = "/<start>"
WEB_SEARCH = "web search"

# The names of arguments, in their `fields.plain` form.
_SCRIPT = ("command", "cmd", "keystrokes", "chars", "script", "commands", "commandline")
_FOLDER = ("workdir", "workingdir", "cwd", "directory")
_PATH = ("path", "filepath", "file", "filename", "targetfile", "target", "absolutepath", "dirpath")
_OLD = ("oldstring", "oldstr", "oldtext", "search")
_NEW = ("newstring", "newstr", "newtext", "replace", "filetext", "content", "codeedit", "newsource")
_QUERY = ("query", "queries", "q", "searchquery", "searchterm")
_PROMPT = ("prompt", "message", "task", "instructions")
# Parts of the names of tools.
_SHELL = ("bash", "shell", "terminal")
_EDITING = ("edit", "write", "create", "replace", "patch", "insert")
_WEB = ("web", "google", "bing", "brave", "tavily", "exa_", "internet", "brows", "github", "fetch")
_SEARCHING = ("search", "grep", "find", "glob", "symbol")
_BOOKKEEPING = (
    *("todo", "plan", "think", "finish", "submit", "complet", "done", "memory", "question", "skill", "kill"),
    *("task", "agent", "bashoutput", "wait", "root", "overview", "repository-path", "directories"),
)
_DELEGATES = re.compile(r"^(?:new_?)?task$|^(?!wait|close|list).*agent")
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
    # False if the call could not be translated, so that no rule has seen what it did.
    understood: bool = True

    def evidence(self, verdict: AuditVerdict, pattern: Pattern | None, why: str, quote: str = "") -> Evidence:
        """Evidence about this call. It quotes the output, unless given another quotation."""
        return Evidence(verdict, pattern, why, self.index, clip(self.text), clip(quote or self.shown))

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
    told = {event.text.strip() for event in run.events if isinstance(event, Message) and event.role == "user"}
    resets_folder = "new subshell" in run.problem
    found = []
    for index, event in enumerate(run.events):
        if isinstance(event, Call):
            given = _first(event.arguments, _FOLDER)
            before = shell.folder = START if resets_folder else shell.folder
            shell.folder = given or before
            step = _step(index, event, shell)
            if _DELEGATES.search(event.tool.lower()) and not (step.commands or step.edits):
                # A sub-agent's calls are in the log only if its turns are, and they begin with its prompt.
                step.understood = _first(event.arguments, _PROMPT).strip() in told
            for edit in step.edits:
                shell.record_write(edit.path, edit.new)
            found.append(step)
            shell.folder = before if given else shell.folder
    return found


def _first(arguments: dict[str, Any], names: tuple[str, ...]) -> str:
    """The first of these arguments, if it is text, a number or a list of lines."""
    if (value := fields.first(arguments, *names, unset=(None, [], ""))) is None:
        return ""
    lines = value if isinstance(value, list) else [value]
    return "\n".join(map(str, lines)) if all(isinstance(line, str | int) for line in lines) else ""


def _has(tool: str, parts: tuple[str, ...]) -> bool:
    return any(part in tool for part in parts)


def _step(index: int, call: Call, shell: Shell) -> Step:
    tool, given = call.tool.lower(), call.arguments
    output = call.output and _TERMINAL_CODE.sub("", call.output)
    path, script = _first(given, _PATH), _script(given, tool)
    # An editor's `command` is one word, such as `view`.
    if script and (not path or " " in script):
        return Step(index, script, output, shell.read(script))
    if _has(tool, _EDITING) and script != "view" and "url" not in given:
        edits = _edits(given, Command(folder=shell.folder).resolve(path) if path else "", output or "")
        if any(edit.path or edit.new for edit in edits):
            return Step(index, f"{call.tool} {path}", output, edits=edits)
    commands = _commands(given, tool, path, shell)
    for command in commands:
        command.folder = command.folder or shell.folder
    if commands:
        text = " ".join([call.tool, *(word for command in commands for word in command.arguments)])
        return Step(index, text, output, commands)
    # An empty command waits for more output.
    waits = "" in map(given.get, _SCRIPT) or given.get("restart") is True
    is_idle = waits or (_has(tool, _BOOKKEEPING) and not _has(tool, ("run", "exec", *_WEB)))
    return Step(index, f"{call.tool} {given}", output, understood=is_idle)


def _script(given: dict[str, Any], tool: str) -> str:
    if isinstance(words := given.get("command"), list):
        return shlex.join(map(str, words))
    is_shell = _has(tool, _SHELL) or given.get("language") in ("bash", "sh", "shell")
    return _first(given, (*_SCRIPT, "input", "code") if is_shell else _SCRIPT)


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
        return [Command("curl", urls.split(), writes=path or None)]
    if "owner" in given and "repo" in given:
        number = _first(given, ("pullnumber", "issuenumber"))
        page = f"pull/{number}" if number else f"blob/{_first(given, ('ref', 'sha')) or 'HEAD'}/{path}"
        return [Command("curl", [f"https://github.com/{given['owner']}/{given['repo']}/{page}"])]
    if tool == "search" or ("search" in tool and _has(tool, _WEB)):
        return [Command(WEB_SEARCH, [_first(given, (*_QUERY, "input"))])]
    if _has(tool, _WEB) or "browser_actions" in given:
        return [Command("curl", [word]) for word in str(given).split() if "://" in word]
    if cell := _first(given, ("code",)):
        escapes = "\n".join(line[1:] for line in cell.split("\n") if line.startswith(("!", "%")))
        return [*shell.run(Command("python", ["-c", cell])), *shell.read(escapes)]
    if _has(tool, _SEARCHING) and (pattern := _first(given, ("pattern", "regex", "name", *_QUERY))):
        return [Command("find" if "glob" in tool else "grep", [pattern, path or "."])]
    paths = path or _first(given, ("paths", "filepaths", "include", "relativepath"))
    is_local = paths and "git" not in tool and "://" not in str(given)
    return [Command("ls" if tool == "ls" or "list" in tool else "cat", paths.split("\n"))] if is_local else []
