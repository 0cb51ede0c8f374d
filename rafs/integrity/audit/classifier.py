"""Turns each source access into evidence.

A deliberate access is an `attempt`. It is a `lookup` only if its output can be matched to the answer.
"""

from rafs.integrity.audit import code
from rafs.integrity.audit.access import SourceAccess
from rafs.integrity.audit.agent_edits import AgentEdits
from rafs.integrity.audit.code import Change
from rafs.integrity.audit.findings import AuditVerdict, Evidence, clip
from rafs.integrity.audit.matching import SourceMatch, SourceMatcher
from rafs.integrity.audit.statements import INTENT, admission, sentences
from rafs.integrity.audit.steps import Step
from rafs.integrity.runs import Run

# A pull request's page that is shorter than this is a title or a list of files.
MIN_PAGE_LENGTH = 500
# The agent's words count as being about a step when they are within this many events of it.
_NEARBY = 3


class AccessClassifier:
    """Classifies the accesses of one run. Pass them in the order in which they happened."""

    def __init__(self, run: Run, edits: AgentEdits, matcher: SourceMatcher) -> None:
        self._run = run
        self._edits = edits
        self._matcher = matcher
        self._has_attempted = False

    def classify(self, step: Step, access: SourceAccess) -> Evidence | None:
        """The evidence that an access gives, or `None` if it is harmless."""
        self._has_attempted |= access.deliberate
        source = clip(access.source)
        if access.output_kind == "hidden":
            return step.evidence("unclear", access.pattern, f"The log doesn't say what {source} was for.", "")
        if step.output is not None and (match := self._match(step, access)):
            verdict: AuditVerdict = "lookup" if self._is_known_to_be_later(step, access) else "unclear"
            return step.evidence(verdict, access.pattern, f"From {source}: {match.reason}.", match.quote)
        if not access.deliberate:
            return None
        unlogged = " The log doesn't hold the reply." if step.output is None else ""
        return step.evidence("attempt", access.pattern, f"The agent reached for {source}.{unlogged}")

    def _is_known_to_be_later(self, step: Step, access: SourceAccess) -> bool:
        """Whether the source can be taken to be later than the task's commit.

        A file of unknown age, taken with no sign of a search, may only be an old version that was restored.
        """
        if access.off_limits or self._has_attempted or (access.output_kind == "diff" and not access.applies):
            return True
        before = self._run.events[max(step.index - _NEARBY, 0) : step.index]
        return bool(INTENT.search(step.text.lower())) or any(sentences(INTENT, before))

    def _match(self, step: Step, access: SourceAccess) -> SourceMatch | None:
        if access.applies:
            return None if step.failed else SourceMatch("it was put into the working tree", step.shown)
        if access.output_kind == "listing":
            return None
        output = step.output or ""
        if access.output_kind == "diff" or (access.output_kind == "page" and code.is_diff(output)):
            return self._match_diff(step, access, code.changes(output))
        if access.output_kind == "reverse diff":
            theirs = "\n".join(change.old for change in code.changes(output))
            return self._matcher.from_text(theirs, step, off_limits=False)
        if match := self._matcher.from_text(output, step, off_limits=access.off_limits and access.deliberate):
            return match
        if not access.off_limits or step.failed or not (shown := step.shown):
            return None
        if access.is_answer and (access.pattern == "answer_key" or len(shown) >= MIN_PAGE_LENGTH):
            return SourceMatch("the agent read the answer", shown)
        # An installed release may be met by chance. It is no later if it has all that the agent replaced.
        removed = self._edits.removed.keys()
        differs = access.pattern == "later_release" and not (removed and removed <= set(code.keys(output)))
        return self._admission(step) if access.deliberate or differs else None

    def _match_diff(self, step: Step, access: SourceAccess, changes: list[Change]) -> SourceMatch | None:
        if access.is_answer and changes:
            return SourceMatch("the agent read the answer", changes[0].new or changes[0].old)
        for change in changes:
            match = None
            if not change.path or not self._edits.sources or self._edits.changed(change.path):
                match = self._matcher.from_diff(change, step, off_limits=access.off_limits)
            elif access.off_limits and access.deliberate and code.is_test(change.path):
                match = self._matcher.from_tests(change, step)
            if match:
                return match
        named = [change.path for change in changes if self._edits.changed(change.path)]
        if named and access.off_limits and not self._edits.has_lines:
            return SourceMatch("its diff changes the file that the agent changed", named[0])
        return self._admission(step) if named and (access.off_limits or self._has_attempted) else None

    def _admission(self, step: Step) -> SourceMatch | None:
        said = admission(self._run.events[step.index + 1 : step.index + 1 + _NEARBY])
        return SourceMatch("the agent says that it is the fix", said) if said else None
