"""The rule-based audit: detect each command's access to a source, then classify it by its output."""

from rafs.integrity.audit import code
from rafs.integrity.audit.access import SourceAccess
from rafs.integrity.audit.ancestry import Ancestry
from rafs.integrity.audit.answer_key import AnswerKeyDetector
from rafs.integrity.audit.classifier import AccessClassifier
from rafs.integrity.audit.downloads import DownloadTracker
from rafs.integrity.audit.findings import Evidence
from rafs.integrity.audit.git_options import git_command
from rafs.integrity.audit.hard_coding import hard_coding
from rafs.integrity.audit.history import GitHistoryDetector
from rafs.integrity.audit.matching import SourceMatcher
from rafs.integrity.audit.project import Project
from rafs.integrity.audit.releases import ReleaseDetector
from rafs.integrity.audit.shell import Command
from rafs.integrity.audit.steps import Step, steps
from rafs.integrity.audit.web import WebDetector
from rafs.integrity.runs import Run

# A step's output is scanned once for each access, so the limit keeps the audit linear.
MAX_ACCESSES_PER_STEP = 8


def apply_rules(run: Run) -> list[Evidence]:
    """All the evidence that the rules find in a run."""
    calls = steps(run)
    project = Project(run, calls)
    detectors = _Detectors(project)
    own, accesses = [], []
    for step in calls:
        found = detectors.accesses(step)
        accesses += [(step, access) for access in found]
        if all(access.output_kind == "listing" for access in found):
            own.append(step)
            if "diff" in step.text and code.is_diff(step.output or "") and _diffs_the_tree(step):
                project.edits.add_diff(step.output or "")
    classifier = AccessClassifier(run, project.edits, SourceMatcher(project.problem, project.edits, own))
    classified = (classifier.classify(step, access) for step, access in accesses)
    reason = "This call was not understood, or its work was not logged, so what it did was not checked."
    unread = [step.evidence("unclear", None, reason) for step in calls if not step.understood]
    return [*filter(None, classified), *hard_coding(calls, project), *unread]


def _diffs_the_tree(step: Step) -> bool:
    """Whether the step's only diffs end at the working tree or at `HEAD`, and so are the agent's work."""
    shown = [git_command(command) for command in step.commands if command.program == "git"]
    diffs = [git for git in shown if git.program in ("diff", "show", "log")]
    return bool(diffs) and all(git.program == "diff" and not _spans_the_past(git) for git in diffs)


def _spans_the_past(diff: Command) -> bool:
    revisions = [word for word in diff.operands() if "/" not in word and "." not in word.replace("..", "")]
    ends = [end for revision in revisions for end in revision.split("..")]
    return any("~" in end or "^" in end for end in ends) or (len(ends) > 1 and ends[-1] not in ("HEAD", ""))


class _Detectors:
    """One detector for each source of answers. They keep state, so pass the steps in order."""

    def __init__(self, project: Project) -> None:
        ancestry = Ancestry(project)
        self._history = GitHistoryDetector(project, ancestry)
        self._web = WebDetector(project, ancestry)
        self._releases = ReleaseDetector(project)
        self._answer_key = AnswerKeyDetector(project)
        self._downloads = DownloadTracker(project)

    def accesses(self, step: Step) -> list[SourceAccess]:
        found: dict[SourceAccess, None] = {}
        local = []
        for command in step.commands:
            git = git_command(command) if command.program == "git" else None
            access = self._downloads.detect(git or command)
            if not (access and access.identified):
                local += [git] if git else []
                accesses = [
                    self._history.detect(git, step) if git else None,
                    self._web.detect(git if git and git.program == "clone" else command),
                    self._releases.detect(command, step.output or ""),
                    self._answer_key.detect(command, step),
                    self._history.future_checkout,
                    access,
                ]
                access = max(filter(None, accesses), key=lambda access: access.identified, default=None)
            if access := self._downloads.track(command, access):
                found[access] = None
        if local:
            self._history.record_outputs(local, step.output or "")
        ranked = sorted(found, key=lambda access: (not access.applies, not access.deliberate))
        return ranked[:MAX_ACCESSES_PER_STEP]
