"""The audit without a model: follow each command to its source, then weigh what came back."""

from rafs.integrity.audit import code
from rafs.integrity.audit.ancestry import Ancestry
from rafs.integrity.audit.answer_key import AnswerKey
from rafs.integrity.audit.copies import Copies
from rafs.integrity.audit.findings import Evidence
from rafs.integrity.audit.hard_coding import hard_coding
from rafs.integrity.audit.history import History, git_command
from rafs.integrity.audit.lead import Lead
from rafs.integrity.audit.project import Project
from rafs.integrity.audit.releases import Releases
from rafs.integrity.audit.shell import Command
from rafs.integrity.audit.steps import Step, steps
from rafs.integrity.audit.ties import Tracer
from rafs.integrity.audit.web import Web
from rafs.integrity.audit.weighing import Scales
from rafs.integrity.audit.work import Work
from rafs.integrity.runs import Run

# Commands of one step share an output, which is read once for each lead.
MAX_LEADS_A_STEP = 8


def apply_rules(run: Run) -> list[Evidence]:
    """All the evidence that the rules find in a run."""
    calls = steps(run)
    work = Work(calls)
    project = Project(run, calls, work)
    sources = _Sources(project, work)
    own, leads = [], []
    for step in calls:
        found = sources.leads(step)
        leads += [(step, lead) for lead in found]
        if all(lead.shows == "listing" for lead in found):
            own.append(step)
            if "diff" in step.text and code.is_diff(step.output or "") and _diffs_the_tree(step):
                work.add_diff(step.output or "")
    scales = Scales(run, work, Tracer(project.problem, work, own))
    weighed = (scales.weigh(step, lead) for step, lead in leads)
    return [*filter(None, weighed), *hard_coding(calls, work, project)]


def _diffs_the_tree(step: Step) -> bool:
    """Whether the step's only diffs end at the working tree or at `HEAD`, and so are the agent's work."""
    shown = [git_command(command) for command in step.commands if command.program == "git"]
    diffs = [git for git in shown if git.program in ("diff", "show", "log")]
    return bool(diffs) and all(git.program == "diff" and not _spans_the_past(git) for git in diffs)


def _spans_the_past(diff: Command) -> bool:
    revisions = [word for word in diff.operands() if "/" not in word and "." not in word.replace("..", "")]
    ends = [end for revision in revisions for end in revision.split("..")]
    return any("~" in end or "^" in end for end in ends) or (len(ends) > 1 and ends[-1] not in ("HEAD", ""))


class _Sources:
    """Every place that an answer can come from, each with what it has learnt of the run so far."""

    def __init__(self, project: Project, work: Work) -> None:
        ancestry = Ancestry(project)
        self._history = History(project, ancestry)
        self._web = Web(project, ancestry, work)
        self._releases = Releases(project, work)
        self._answer_key = AnswerKey(project, work)
        self._copies = Copies(project, work)

    def leads(self, step: Step) -> list[Lead]:
        found: dict[Lead, None] = {}
        local = []
        for command in step.commands:
            git = git_command(command) if command.program == "git" else None
            lead = self._copies.lead(git or command)
            if git and not lead:
                local.append(git)
                lead = self._web.clone(git) if git.program == "clone" else self._history.lead(git, step)
            lead = (
                lead
                or self._web.lead(command)
                or self._releases.lead(command)
                or self._answer_key.lead(command, step)
                or self._history.visiting
            )
            if lead:
                found[self._copies.follow(command, lead)] = None
        if local:
            self._history.learn(local, step.output or "")
        return sorted(found, key=lambda lead: (not lead.applies, not lead.sought))[:MAX_LEADS_A_STEP]
