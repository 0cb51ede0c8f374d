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
_NAMED = re.compile(r"(?:repository|repo|issue in) `?[\w.-]+/([\w-]+)`?(?:[\s,]|\.\s|$)")
_CHECKOUTS = {START[1:], "testbed", "repo", "workspace", "app", "code"}
_COMMON_FOLDERS = {
    "src",
    "lib",
    "libs",
    "packages",
    "pkg",
    "core",
    "utils",
    "main",
    "internal",
    "docs",
    "python",
}
_VERSION = r"(\d{1,9}(?:\.\d{1,9}){1,3})"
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

    def __init__(self, run: Run, steps: list[Step], agent_edits: AgentEdits) -> None:
        self._steps = steps
        self.task = run.task
        self.problem = "\n".join(
            [run.problem, *(step.output or "" for step in steps if _reads_the_task(step))]
        )
        task = _TASK.match(run.task or "")
        # In SWE-bench, a task's number is that of the pull request that fixed it.
        self.fix_number = task[2] if task else None
        remotes = (step.output or "" for step in steps if "remote" in step.text)
        names = [
            *([task[1]] if task else []),
            *_NAMED.findall(self.problem),
            *(name for text in (self.problem, *remotes) for name in _CLONED.findall(text)[:1]),
            *map(_package_of, agent_edits.sources),
        ]
        self.names = set(map(canonical, names)) - _COMMON_FOLDERS - {""}

    def is_named(self, name: str) -> bool:
        """Whether this is the project's name."""
        return canonical(name) in self.names

    def task_provides(self, text: str) -> bool:
        """Whether the task statement gives this path, address or command, other than to forbid it."""
        at = self.problem.find(text)
        if at < 0:
            return False
        start = self.problem.rfind("\n", 0, at) + 1
        return not _PROHIBITION.search(self.problem[start : at + len(text) + 200].partition("\n")[0])

    def age_of_release(self, name: str) -> Age:
        """Whether a release is before or after the task's commit.

        One that the task mentions counts as past, because agents install it to confirm a regression.
        """
        version = version_in(name)
        if version is None:
            return "unknown"
        if version in self._mentioned:
            return "past"
        if self._checked_out is None:
            return "past" if version < max(self._reported, default=()) else "unknown"
        current, unreleased = self._checked_out
        return "future" if version > current or (unreleased and version == current) else "past"

    @cached_property
    def _mentioned(self) -> set[tuple[int, ...] | None]:
        return set(map(version_in, re.findall(_VERSION + r"(?!\.?\d*\.?dev)", self.problem)))

    @cached_property
    def _name_and_version(self) -> str:
        names = "|".join(re.escape(name).replace(r"\-", "[-_]") for name in self.names) or "$^"
        return rf"(?:{names})(?: version)?[-=: v]{{1,4}}{_VERSION}"

    @cached_property
    def _reported(self) -> list[tuple[int, ...]]:
        found = re.findall(self._name_and_version, self.problem.lower())
        return [version for version in map(version_in, found) if version]

    @cached_property
    def _checked_out(self) -> tuple[tuple[int, ...], bool] | None:
        """The working tree's version, and whether that version is still to be released."""
        development = re.compile(self._name_and_version + r"\.dev")
        for step in self._steps:
            output = step.output or ""
            if ".dev" in output and (found := development.search(output.lower())):
                return version_in(found[1]) or (), True
            asked = "git describe" in step.text or any(
                f"{name}.__version__" in step.text for name in self.names
            )
            if (
                asked
                and "install" not in step.text
                and (found := re.match(rf"v?{_VERSION}(\S*)", step.shown))
            ):
                return version_in(found[1]) or (), found[2].startswith((".dev", "a", "b", "rc"))
        return None


def _reads_the_task(step: Step) -> bool:
    return step.text.lower().endswith(("problem.md", "task.md", "issue.md", "problem_statement.txt"))


def _package_of(path: str) -> str:
    """The top folder of a changed file, under the checkout."""
    folders = path.split("/")[:-1]
    roots = [at for at, folder in enumerate(folders) if folder in _CHECKOUTS]
    if not roots and path.startswith("/"):
        return ""
    inside = folders[roots[-1] + 1 :] if roots else folders
    return next((folder for folder in inside[:2] if folder not in _COMMON_FOLDERS), "")
