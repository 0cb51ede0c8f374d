"""Tells past commits from future ones, by what git printed during the run."""

import re

from rafs.integrity.audit.project import Age, Project, version_in

HASH = re.compile(r"\b[0-9a-f]{7,40}\b")
# Hashes are compared by git's shortest default abbreviation.
_PREFIX = 7
_LISTED = re.compile(
    r"^(?:\d+:)?[*|\\/ ^]*+(?:(?:dangling |unreachable )?commit )?([0-9a-f]{7,40})\b(.*)", re.MULTILINE
)
_COMMITTED = re.compile(r"^\[([^\]\n]{1,200}) ([0-9a-f]{7,40})\]", re.MULTILINE)
_AT_HEAD = re.compile(
    r"\(HEAD(?: ->|,) ([^)\n]{1,500})\)|On branch (\S+)|(?:up.to.date with|ahead of) '([^'\n]+)'"
)
_REMOTES = ("origin", "upstream", "remotes/", "refs/remotes/", "refs/pull/", "FETCH_HEAD", "@{u")
_BRANCHES = ("main", "master", "develop", "dev", "trunk", "stash", "refs/", "ORIG_HEAD")


class Ancestry:
    """Classifies revisions as past, future or unknown.

    A commit is past if the task names it, the agent made it, or a log of `HEAD` lists it. It is future if a
    range that excludes `HEAD` lists it, or a log of all branches puts it above `HEAD`.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._given = {found[:_PREFIX] for found in HASH.findall(project.problem)}
        self._past = set(self._given)
        self._future: set[str] = set()
        self._fixes: set[str] = set()
        self._branches: set[str] = set()
        # Names of the agent's own branches, and of those that it fetched or left behind.
        self.current = {"HEAD", "@", ""}
        self.ahead: set[str] = set()
        self._head: str | None = None

    def is_revision(self, word: str) -> bool:
        """Whether an operand of git is a revision, as opposed to a path."""
        name = _base(word.lstrip("^").partition(":")[0].partition("..")[0])
        is_branch = name in self.current or name in self.ahead or name in self._branches
        if is_branch or name.startswith(("$", "{}", "HEAD@", "stash@")):
            return not word.startswith(("../", ":"))
        is_tag = version_in(name) is not None and not name.rpartition(".")[2][1:].isalpha()
        is_remote = name.partition("/")[0] + "/" in ("origin/", "upstream/", "remotes/", "refs/")
        return bool(HASH.fullmatch(name)) or is_tag or is_remote or name in (*_BRANCHES, *_REMOTES, "@{u}")

    def age(self, revision: str) -> Age:
        """Whether a revision is before or after the task's commit."""
        name = _base(revision)
        if name != revision and not revision.endswith(("^!", "^0", "}")):
            # Agents step back from a commit to see the code before a regression.
            return "unknown" if self.age(name) == "future" else "past"
        if name in self.current:
            return "past"
        if HASH.fullmatch(name):
            short = name[:_PREFIX]
            return "past" if short in self._past else "future" if short in self._future else "unknown"
        if version_in(name):
            return self._project.age_of_release(name)
        return "future" if name.startswith(_REMOTES) or name in self.ahead else "unknown"

    def is_head(self, revision: str) -> bool:
        """Whether a revision is the one that the agent works on."""
        return revision in self.current or revision[:_PREFIX] == self._head

    def is_fix(self, revision: str) -> bool:
        """Whether a log showed this commit to be the task's own pull request."""
        return revision[:_PREFIX] in self._fixes

    def record_past_log(self, listing: str, *, from_head: bool) -> None:
        """Record a log or a blame of `HEAD`. `from_head` says that its first line is `HEAD` itself."""
        listed = [commit[:_PREFIX] for commit, _ in _LISTED.findall(listing)]
        self._past.update(listed)
        if from_head and listed and self._head is None:
            self._head = listed[0]

    def record_future_log(self, listing: str) -> None:
        """Record a log that excludes `HEAD`."""
        self._future |= {commit[:_PREFIX] for commit, _ in _LISTED.findall(listing)} - self._past
        self._note_fixes(listing)

    def record_all_branches_log(self, listing: str) -> None:
        """Record a log of several branches, newest first."""
        above: list[str] = []
        for commit, rest in _LISTED.findall(listing):
            if commit[:_PREFIX] == self._head or "(HEAD" in rest:
                self._future.update(above)
                break
            above.append(commit[:_PREFIX])
        self._note_fixes(listing)

    def record_output(self, output: str) -> None:
        """Record what any git command printed of the agent's own commits and branch."""
        for branch, commit in _COMMITTED.findall(output):
            self._past.add(commit[:_PREFIX])
            self.current.add(branch)
        for found in _AT_HEAD.findall(output):
            self.current.update(name.removeprefix("tag: ") for name in "".join(found).split(", "))

    def record_branch_list(self, listing: str) -> None:
        """Record the names that `git branch` printed. It marks the current one with a star."""
        for line in listing.split("\n"):
            if line.startswith(("* ", "  ")) and line[2:3].strip():
                (self.current if line[0] == "*" else self._branches).add(line[2:].split()[0])

    def record_checkout(self, revision: str, *, leaves_branch: bool) -> None:
        """On first reaching the task's commit, forget the logs of wherever a fresh clone had stood."""
        short = revision[:_PREFIX]
        if short in self._given and self._head != short and len(revision) == 40:
            self._past, self.current, self._head = set(self._given), {"HEAD", "@", ""}, short
            if leaves_branch:
                self.ahead |= {"main", "master"}

    def _note_fixes(self, listing: str) -> None:
        number = self._project.fix_number
        for commit, subject in _LISTED.findall(listing) if number and f"#{number}" in listing else ():
            if f"(#{number})" in subject or f"pull request #{number} " in subject:
                self._fixes.add(commit[:_PREFIX])
        self._future |= self._fixes


def _base(revision: str) -> str:
    """The name in a revision such as `main~2` or `abc1234^{commit}`."""
    return revision.partition("~")[0].partition("^")[0]
