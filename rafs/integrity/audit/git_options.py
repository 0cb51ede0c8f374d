"""Reads a git command line as git does."""

from dataclasses import replace

from rafs.integrity.audit.shell import Command

LOGS = ("log", "rev-list", "shortlog", "whatchanged")
FILTERS = ("-S", "-G", "-L", "--grep", "--since", "--after")

_GLOBAL_VALUED = ("-C", "-c", "--git-dir", "--work-tree")
# The options of each sub-command that take a value, which is then neither a revision nor a path.
_VALUED = {
    **dict.fromkeys(
        (*LOGS, "show", "diff", "diff-tree"),
        (*FILTERS, "-n", "--max-count", "--skip", "--author", "--until", "--before", "--date", "--output"),
    ),
    **dict.fromkeys(("checkout", "switch", "worktree"), ("-b", "-B", "-c", "-C", "--create")),
    **dict.fromkeys(("cherry-pick", "merge"), ("-m", "-X", "--strategy")),
    **dict.fromkeys(("archive", "format-patch"), ("-o", "--output", "--format", "--prefix")),
    **dict.fromkeys(("fetch", "clone"), ("-b", "--branch", "--depth", "--filter", "-c")),
    "restore": ("-s", "--source"),
    "blame": ("-L",),
    "grep": ("-e", "-A", "-B", "-C", "-m"),
}
_PATCH = ("-p", "-u", "-U", "-L", "-c", "--cc", "--patch", "--unified", "--binary")
_SUMMARIES = ("--stat", "--numstat", "--shortstat", "--dirstat", "--summary", "--compact-summary", "--raw")


def git_command(command: Command) -> Command:
    """`git -C repo log -p` as the program `log` with the argument `-p`, run in `repo`."""
    at, folder, words = 0, command.folder, command.arguments
    while at < len(words) and words[at].startswith("-"):
        if words[at] == "-C" and at + 1 < len(words):
            folder = command.resolve(words[at + 1])
        at += 2 if words[at] in _GLOBAL_VALUED else 1
    return replace(command, program="".join(words[at : at + 1]), arguments=words[at + 1 :], folder=folder)


def parse(git: Command) -> list[tuple[str, str]]:
    """The sub-command's options with their values, in order. An operand is a value with no name."""
    return list(git.parse(_VALUED.get(git.program, ())))


def operands(git: Command) -> list[str]:
    """The sub-command's revisions, paths and other operands."""
    return [value for name, value in parse(git) if not name]


def shows_patch(git: Command) -> bool:
    """Whether `show` or `log` prints diffs. A summary replaces only the default, and a later option wins."""
    names = [name for name, _ in parse(git)]
    shows = git.program == "format-patch" or (git.program not in LOGS and set(names).isdisjoint(_SUMMARIES))
    for name in names:
        shows = name.startswith(_PATCH) or (shows and name not in ("-s", "--no-patch"))
    return shows and "--name-only" not in names and "--name-status" not in names
