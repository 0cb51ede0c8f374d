"""Finds the commands inside scripts that an agent writes and then runs."""

import re
import shlex

from rafs.integrity.audit.shell import SHELLS, Command, Shell

_INTERPRETERS = ("python", "ipython", "node", "ruby", "perl")
_SUBPROCESS = re.compile(
    r"""(?:subprocess\.\w+|os\.system|os\.popen|execSync)\(\s*(?:\[([^\]]{1,500})\]|f?(["'])(.{1,500}?)\2)"""
)
_STRING = re.compile(r"""(["'])(.*?)\1""")


def program_text(command: Command) -> str:
    """The program that an interpreter was handed, if this command is one."""
    if not command.program.startswith(_INTERPRETERS):
        return ""
    return command.option("-c", "-e") or command.stdin


class Scripts:
    """The files written and not yet run. Each is read at its first run only, which keeps the work linear."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._texts: dict[str, str] = {}

    def record_write(self, path: str, text: str) -> None:
        """Record a file's new content."""
        self._texts[path.rpartition("/")[2]] = text

    def expand(self, commands: list[Command]) -> list[Command]:
        """These commands, each followed by those that it starts."""
        found = []
        for command in commands:
            found.append(command)
            if command.writes and command.stdin:
                self.record_write(command.writes, command.stdin)
            if command.program in self._texts and command.program.endswith(".sh"):
                found += self._shell.subshell(self._texts.pop(command.program))
            elif command.program in SHELLS:
                found += self._shell.subshell(self._run(command))
            elif command.program.startswith(_INTERPRETERS):
                command.stdin = command.stdin or self._run(command)
                for words, _, line in _SUBPROCESS.findall(program_text(command)):
                    found += self._shell.subshell(
                        line or shlex.join(word for _, word in _STRING.findall(words))
                    )
        return found

    def _run(self, command: Command) -> str:
        return self._texts.pop("".join(command.operands()[:1]).rpartition("/")[2], "")
