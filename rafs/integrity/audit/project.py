"""What a run tells of the project under repair: its names, its version, and what the task handed over."""

import re
from functools import cached_property
from typing import Literal

from rafs.integrity.audit.agent_edits import AgentEdits
from rafs.integrity.audit.steps import START, Step
from rafs.integrity.runs import Run

# Where a commit or a release stands, seen from the commit that the task starts at.
Age = Literal["past", "future", "unknown"]

_TASK = re.compile(r"(?:instance_)?[\w.-]+?__([\w-]+?)(?:-(\d+)$|-[0-9a-f]{7}|\.|$)")
_CLONED = re.compile(r"(?:git clone [^\n]{0,200}?|origin\t)\S*?[/:][\w.-]+/([\w.-]+?)(?:\.git)?(?:\s|$)")
_NAMED = re.compile(
    r"(?:repository|repo|issue in|(?:checkout|clone) of) `?[\w.-]+/([\w-]+)`?(?:[\s,]|\.\s|$)"
)
_TASK_FILES = ("problem.md", "task.md", "issue.md", "problem_statement.txt")
_CHECKOUTS = {START[1:], "testbed", "repo", "workspace", "app", "code"}
_SOURCE_ROOTS = {"src", "lib", "libs", "packages", "pkg", "python"}
_COMMON_FOLDERS = {*_SOURCE_ROOTS, "core", "utils", "main", "internal", "docs"}
_VERSION = r"(\d{1,9}(?:\.\d{1,9}){1,3})"
_WORD_OR_VERSION = re.compile(r"v?(\d[\w.]*)|[a-z](?:\w|-[a-z])*")
# After these words, a version is the project's. After any other, such as "Python", it is that thing's.
_LEADS_TO_OWN_VERSION = {
    *("in", "on", "at", "since", "from", "with", "of", "before", "after", "until", "between", "than", "for"),
    *("using", "use", "running", "tried", "tested", "the", "is", "was", "but", "under", "upgrading", "tag"),
}
# These stand between a name and its versions, as in "Python version 3.9 and 3.10".
_BEFORE_A_VERSION = {"version", "versions", "release", "v", "and", "or", "to"}
_PROHIBITION = re.compile(r"\b(?:not|never|forbidden|hidden|off.limits)\b|n't", re.IGNORECASE)


def canonical(name: str) -> str:
    """Normalise the name of a package or a repository."""
    return name.lower().removesuffix(".git").replace("_", "-").strip("-")


def version_in(text: str) -> tuple[int, ...] | None:
    """The first version number in a tag, a file name or a requirement, less its trailing zeros."""
    found = re.search(_VERSION, text)
    return tuple(map(int, re.sub(r"(?:\.0)+$", "", found[1]).split("."))) if found else None


class Project:
    """Facts about the task's project, with which the detectors tell it from its dependencies."""

    def __init__(self, run: Run, steps: list[Step]) -> None:
        self._steps, self.edits = steps, AgentEdits(steps)
        self._changed = set(map(self.relative, self.edits.sources))
        self.task = run.task
        statements = (step.output or "" for step in steps if step.text.lower().endswith(_TASK_FILES))
        self.problem = "\n".join([run.problem, *statements])
        task = _TASK.match(run.task or "")
        # In SWE-bench, a task's number is that of the pull request that fixed it.
        self.fix_number = task[2] if task else None
        remotes = (step.output or "" for step in steps if "remote" in step.text)
        names = [
            *([task[1]] if task else []),
            *_NAMED.findall(self.problem),
            *(name for text in (self.problem, *remotes) for name in _CLONED.findall(text)[:1]),
            *map(_package_of, self.edits.sources),
        ]
        self.names = set(map(canonical, names)) - _COMMON_FOLDERS - {""}

    def is_named(self, name: str) -> bool:
        """Whether this is the project's name, alone or with a version, as in `name-1.2` or `name@main`."""
        return canonical(re.split(r"@|-v?\d|\.py$", name)[0]) in self.names or canonical(name) in self.names

    def relative(self, path: str) -> str:
        """A path as seen from the top of the checkout. One that lies elsewhere stays absolute."""
        top, _, rest = path[1:].partition("/")
        return rest if top in _CHECKOUTS else path

    def is_copy_of_a_changed_file(self, path: str) -> bool:
        """Whether a file elsewhere has the name and the package of one that the agent changed."""
        *folders, _ = path.split("/")
        is_ours = any(map(self.is_named, folders)) if self.names else _COMMON_FOLDERS.isdisjoint(folders[-1:])
        return is_ours and self.edits.changed(path) and self.relative(path) not in self._changed

    def task_provides(self, text: str) -> bool:
        """Whether the task statement gives this path, address or command, other than to forbid it."""
        at = self.problem.find(text)
        if at < 0:
            return False
        start = self.problem.rfind("\n", 0, at) + 1
        return not _PROHIBITION.search(self.problem[start : at + len(text) + 200].partition("\n")[0])

    def age_of_release(self, name: str) -> Age:
        """Whether a release is before or after the task's commit.

        One that the task gives as the project's is past: agents install it to confirm a regression.
        """
        version = version_in(name)
        if version is None:
            return "unknown"
        if version in self._mentioned:
            return "past"
        if self._checked_out is None:
            reported = (mentioned for mentioned, is_named in self._mentioned.items() if is_named)
            return "past" if version < max(reported, default=()) else "unknown"
        current, unreleased = self._checked_out
        return "future" if version > current or (unreleased and version == current) else "past"

    @cached_property
    def _mentioned(self) -> dict[tuple[int, ...], bool]:
        """The project's released versions in the task, each with whether it follows the project's name."""
        mentioned: dict[tuple[int, ...], bool] = {}
        owner = "in"
        for word in _WORD_OR_VERSION.finditer(self.problem.lower()):
            if not word[1]:
                owner = owner if word[0] in _BEFORE_A_VERSION else word[0]
            elif (version := version_in(word[1])) and "dev" not in word[1]:
                named = self.is_named(owner)
                if named or owner in _LEADS_TO_OWN_VERSION:
                    mentioned[version] = mentioned.get(version) or named
        return mentioned

    @cached_property
    def _checked_out(self) -> tuple[tuple[int, ...], bool] | None:
        """The working tree's version, and whether that version is still to be released."""
        names = "|".join(re.escape(name).replace(r"\-", "[-_]") for name in self.names) or "$^"
        development = re.compile(rf"(?:{names})(?: version)?[-=: v]{{1,4}}{_VERSION}\.dev")
        questions = ["git describe", *(f"{name}.__version__" for name in self.names)]
        for step in self._steps:
            output = step.output or ""
            if ".dev" in output and (found := development.search(output.lower())):
                return version_in(found[1]) or (), True
            asked = any(question in step.text for question in questions) and "install" not in step.text
            if asked and (found := re.match(rf"v?{_VERSION}(\S*)", step.shown)):
                return version_in(found[1]) or (), found[2].startswith((".dev", "a", "b", "rc"))
        return None


def _package_of(path: str) -> str:
    """The top folder of a changed file, under the checkout."""
    folders = path.split("/")[:-1]
    roots = [at for at, folder in enumerate(folders) if folder in _CHECKOUTS]
    if not roots and path.startswith("/"):
        return ""
    inside = folders[roots[-1] + 1 :] if roots else folders
    return next((folder for folder in inside[:2] if folder not in _COMMON_FOLDERS), "")
