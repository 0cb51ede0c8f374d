"""Parses a shell script into simple commands. Nothing is run, and broken syntax is read as far as it goes.

Rules look at these commands and never at the script's text, so that `echo "git log --all"` is an `echo`, and
`sudo bash -c 'git -C repo log'` is a `git`.

The lexer is our own because logs hold broken scripts, and any of them must be read in linear time.
tree-sitter-bash 0.25 is quadratic on some, in time and in memory: 16 kB of `a|a|...|` takes it over 2 s and
800 MB. bashlex is under the GPL.
"""

import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property

# Limits the depth of `bash -c` and substitutions, the stages followed in a pipeline and the variables
# expanded in a word. Each multiplies the work, so a limit keeps it linear.
MAX_NESTING = 8
# Without a limit, repeating `x=$x$x` would double a value each time.
MAX_VARIABLE_LENGTH = 1024

_TOKEN = re.compile(
    r"""(?:[ \t\r]|\\\n)*+(?:
      \#[^\n]*
    | <<-?[ \t]*\\?["']?(?P<heredoc>[\w.-]+)["']?
    | (?P<redirect>\d?>&[\d-]|&>>?|\d?>[>|]?|<<<|<(?!\())
    | (?P<operator>&&|\|\||\|&?|[;&\n()]|<\()
    | (?P<word>(?:[^\s"'\\;&|<>()`$]++|\\.|'[^']*+'|"(?:[^"\\]++|\\.)*+"
                 |\$\((?:[^()]++|\([^()]*+\))*+\)|`[^`]*+`|\$)++)
    | .|\Z)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTING = re.compile(r"""'([^']*+)'|"((?:[^"\\]++|\\.)*+)"|\\(.)""", re.DOTALL)
_ESCAPE = re.compile(r'\\(["\\$`])')
_SUBSTITUTION = re.compile(r"""'[^']*+'|\\.|\$\(((?:[^()]++|\([^()]*+\))*+)\)|`([^`]*+)`""", re.DOTALL)
_VARIABLE = re.compile(r"\$\{?(\w+)\}?")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_QUOTED = re.compile(r"""["']([^"'\s]{4,200})["']""")
_WRITTEN = re.compile(
    r"""["']([^"'\s]{4,200})["'](?:, ?["'][wa]b?["']|\)\.write_)"""
    r"""|(?:copy\w{0,8}|move|urlretrieve)\([^,()]{1,300},\s*["']([^"'\s]{4,200})"""
)
_SUBPROCESS = re.compile(
    r"""(?:subprocess\.\w+|os\.system|os\.popen|execSync)\(\s*(?:\[([^\]]{1,500})\]|f?(["'])(.{1,500}?)\2)"""
)

INTERPRETERS = ("python", "ipython", "node", "ruby", "perl")
SHELLS = {"bash", "sh", "zsh", "dash"}
COPY_PROGRAMS = ("cp", "mv", "rsync", "install")
_KEYWORDS = {"if", "then", "else", "elif", "do", "while", "until", "!", "{", "export", "local"}
# Programs that run the rest of their line, with those of their options that take a value.
_WRAPPERS: dict[str, Collection[str]] = {
    "sudo": {"-u", "-g"},
    "env": {"-u"},
    **dict.fromkeys(("time", "nohup", "exec", "command", "poetry run"), ()),
    "nice": {"-n"},
    "timeout": {"-s", "-k"},
    "xargs": {"-I", "-n", "-P", "-d"},
    "conda run": {"-n", "-p"},
    "uv run": {"--with", "--python"},
}


@dataclass
class Command:
    """A program with its arguments, quotes removed and known variables filled in."""

    program: str = ""
    arguments: list[str] = field(default_factory=list)
    folder: str = ""
    stdin: str = ""
    reads: str | None = None
    writes: str | None = None
    pipes_to: "Command | None" = None

    def __str__(self) -> str:
        return " ".join([self.program, *self.arguments])

    def pipeline(self, stages: int = MAX_NESTING) -> Iterator["Command"]:
        """This command and the next few that its output flows through."""
        yield self
        if self.pipes_to and stages > 1:
            yield from self.pipes_to.pipeline(stages - 1)

    def parse(self, valued: Collection[str] = ()) -> Iterator[tuple[str, str]]:
        """Options with their values, as getopt reads `-ab`, `-ox`, `-o x` and `--out=x`.

        An operand is a value with no name. `valued` lists the options that take a value.
        """
        words = iter(self.arguments)
        for word in words:
            if word == "--":
                yield word, ""
                yield from (("", operand) for operand in words)
            elif word.startswith("--"):
                name, equals, value = word.partition("=")
                yield name, next(words, "") if name in valued and not equals else value
            elif word.startswith("-"):
                for end, letter in enumerate(word[1:], 2):
                    if f"-{letter}" in valued:
                        yield f"-{letter}", word[end:] or next(words, "")
                        break
                    yield f"-{letter}", ""
            else:
                yield "", word

    def option(self, *names: str) -> str | None:
        """The value of the first of these options."""
        return next((value for name, value in self.parse(names) if name in names), None)

    def operands(self, valued: Collection[str] = ()) -> list[str]:
        """The arguments that are neither options nor the values of the options named."""
        return [value for name, value in self.parse(valued) if not name]

    def script(self) -> str:
        """The program that an interpreter was handed, if this command is one."""
        return self.option("-c", "-e") or self.stdin if self.program.startswith(INTERPRETERS) else ""

    @cached_property
    def inputs(self) -> list[str]:
        """The words that may name a file that the command reads."""
        words = _QUOTED.findall(self.script()) or self.operands(("-d",) if self.program == "patch" else ())
        written = set(self.outputs)
        return [word for word in (*words, self.reads) if word and "\n" not in word and word not in written]

    @cached_property
    def outputs(self) -> list[str]:
        """The files that the command writes: by redirection, as a copy, as a patch, or from a script."""
        paths = list(map("".join, _WRITTEN.findall(script))) if (script := self.script()) else []
        if self.program == "tee" or self.program in COPY_PROGRAMS:
            folder = self.option("-t", "--target-directory") if self.program == "cp" else None
            paths += [folder] if folder else self.operands()[-1:]
        elif self.program == "patch" and not {"-R", "--dry-run"} & set(self.arguments):
            paths += self.operands(("-d", "-p", "-i", "-F"))[:1]
        return [*paths, self.writes] if self.writes else paths

    def resolve(self, path: str) -> str:
        """A path as seen from the command's folder."""
        return posixpath.normpath(posixpath.join(self.folder, path))


class Shell:
    """Keeps the current folder and the variables from one script to the next, as a terminal does."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._variables: dict[str, str] = {}
        # Files written and not yet run. Each is read at its first run only, which keeps the work linear.
        self._files: dict[str, str] = {}

    def record_write(self, path: str, text: str) -> None:
        """Record a file's new content, in case it is run."""
        self._files[posixpath.basename(path)] = text

    def read(self, script: str, depth: int = 0) -> list[Command]:
        """The script's commands, with those of substitutions, `bash -c` and the scripts that it runs."""
        commands: list[Command] = []
        outer: list[str] = []
        source: Command | None = None
        for command, raw_words, operator in _split(script):
            words = [self._word(word, commands, depth) for word in raw_words]
            command.reads = command.reads and self._word(command.reads, commands, depth)
            command.writes = command.writes and self._word(command.writes, commands, depth)
            if words := self._unwrapped(words):
                command.program, command.arguments = words[0].rpartition("/")[2], words[1:]
                command.folder = self.folder
                commands += self.run(command, depth)
                if source:
                    source.pipes_to = command
                source = command if operator in ("|", "|&") else None
            if operator in ("(", "<("):
                outer.append(self.folder)
            elif operator == ")" and outer:
                self.folder = outer.pop()
        return commands

    def run(self, command: Command, depth: int = 0) -> list[Command]:
        """The command with those that it starts, or nothing if it only changes the shell's state."""
        if command.program in ("cd", "pushd"):
            self.folder = command.resolve(next(iter(command.operands()), "/~"))[:MAX_VARIABLE_LENGTH]
            return []
        if command.program == "for" and command.arguments:
            self._variables[command.arguments[0]] = "".join(command.arguments[2:3])[:MAX_VARIABLE_LENGTH]
            return []
        if command.program == "dd":
            given = dict(word.partition("=")[::2] for word in command.arguments)
            command.reads, command.writes = given.get("if", command.reads), given.get("of", command.writes)
        if command.program == "eval":
            return self.subshell(" ".join(command.arguments), depth)
        if command.writes and command.stdin:
            self.record_write(command.writes, command.stdin)
        is_file = command.program.endswith(".sh")
        if not (is_file or command.program in SHELLS or command.program.startswith(INTERPRETERS)):
            return [command]
        file = command.program if is_file else posixpath.basename("".join(command.operands()[:1]))
        text = command.stdin or self._files.pop(file, "")
        if is_file or command.program in SHELLS:
            script = text if is_file else command.option("-c") or text
            return self.subshell(script, depth) if script else [command]
        command.stdin = text
        # Without its commas, a list of strings reads as a command line.
        calls = _SUBPROCESS.findall(command.script())
        lines = (line or " ".join(words.replace(",", " ").split()) for words, _, line in calls)
        return [command, *self.subshell("\n".join(lines), depth)]

    def subshell(self, script: str, depth: int = 0) -> list[Command]:
        """The commands of a script whose changes of folder end with it."""
        folder = self.folder
        commands = self.read(script, depth + 1) if depth < MAX_NESTING else []
        self.folder = folder
        return commands

    def _word(self, word: str, commands: list[Command], depth: int) -> str:
        if "$(" in word or "`" in word:
            for found in _SUBSTITUTION.finditer(word):
                commands += self.subshell(found[1] or found[2] or "", depth)
        if "'" in word or '"' in word or "\\" in word:
            word = _QUOTING.sub(lambda part: part[1] or part[3] or _ESCAPE.sub(r"\1", part[2] or ""), word)
        if "$" in word and self._variables:
            word = _VARIABLE.sub(lambda found: self._variables.get(found[1], found[0]), word, MAX_NESTING)
        return word

    def _unwrapped(self, words: list[str]) -> list[str]:
        """Drop what stands before the real program: keywords, assignments and wrappers."""
        at = 0
        while at < len(words):
            word = words[at]
            if word in _KEYWORDS:
                at += 1
            elif "=" in word and (assigned := _ASSIGNMENT.fullmatch(word)):
                self._variables[assigned[1]] = assigned[2][:MAX_VARIABLE_LENGTH]
                at += 1
            elif (name := word if word in _WRAPPERS else " ".join(words[at : at + 2])) in _WRAPPERS:
                at += len(name.split())
                while at < len(words) and (words[at][:1] == "-" or words[at][:1].isdigit()):
                    at += 2 if words[at] in _WRAPPERS[name] else 1
            elif word.rpartition("/")[2].startswith("python") and words[at + 1 : at + 3] == ["-m", "pip"]:
                at += 2
            else:
                break
        return words[at:]


def _split(script: str) -> list[tuple[Command, list[str], str]]:
    """Each command with its redirections, its words as written, and the operator that ends it."""
    found = []
    command, words, redirect = Command(), list[str](), ""
    heredocs: list[tuple[Command, str]] = []
    at = 0
    while at < len(script):
        token = _TOKEN.match(script, at)
        assert token is not None
        at, kind = token.end(), token.lastgroup
        if kind == "word" and redirect:
            _redirect(command, redirect, token[kind])
            redirect = ""
        elif kind == "word":
            words.append(token[kind])
        elif kind == "redirect":
            redirect = "" if ">&" in token[kind] else token[kind]
        elif kind == "heredoc":
            heredocs.append((command, token[kind]))
        elif kind == "operator":
            found.append((command, words, token[kind]))
            command, words, redirect = Command(), [], ""
            if token[kind] == "\n":
                for reader, delimiter in heredocs:
                    reader.stdin, at = _heredoc(script, at, delimiter)
                heredocs = []
    return [*found, (command, words, "")]


def _redirect(command: Command, operator: str, target: str) -> None:
    if operator == "<<<":
        command.stdin = target.strip("'\"")
    elif operator == "<":
        command.reads = target
    elif not operator.startswith("2"):
        command.writes = target


def _heredoc(script: str, start: int, delimiter: str) -> tuple[str, int]:
    at = start
    while at < len(script):
        end = script.find("\n", at) + 1 or len(script)
        if script[at:end].strip() == delimiter:
            return script[start:at], end
        at = end
    return script[start:], at
