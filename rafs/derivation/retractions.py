"""Tells the false claims that a trace stands by from those that it only tries, or takes back.

A word such as "wait" is not enough, since a policy could add it anywhere. The graph must also show that
the answer does not depend on the claim.
"""

import re
from collections.abc import Sequence

from rafs.derivation.checks import Finding
from rafs.derivation.passage import Link, Passage, Sentence
from rafs.derivation.thinking import Slips
from rafs.derivation.values import Value, key
from rafs.maths import Real, close

REACH = 3
"""A claim is taken back in its own sentence or within this many after it."""
WINDOW = 400
"""Characters of each of those sentences that are searched."""
_REJECTS = re.compile(
    r"\b(?:false|contradict|impossible|absurd|extraneous|invalid|no solution|fails?|nope"
    r"|(?:not|isn['’]t) (?:an? |the )?(?:true|valid|solution|possible|equal|correct|work|case)"
    r"|reject|discard|can(?:not|['’]t) (?:be|hold|happen)"
    r"|does(?: not|n['’]t) (?:work|hold|satisfy|equal|match|fit))"
    r"|\bno[,.!]|\?|\\neq?\b|≠"
)
_SUPPOSES = re.compile(
    r"\b(?:(?:if|whether|suppose|assume|(?:not true|false) that)(?: that)?"
    r"|(?:would|['’]d) (?:mean|imply)(?: that)?)[\s:$\\(\[]*$"
)
"""Words just before a claim that put it up for a test."""
_RETRACTS = re.compile(
    r"\b(?:wait|oops|actually|mistake|error|wrong|incorrect|correction|not right"
    r"|miscalculat|recalculat|sorry)"
)


def find_withdrawn(
    findings: Sequence[Finding],
    passage: Passage,
    values: Sequence[Value],
    answer_ancestors: set[Value],
    slips: Slips,
) -> frozenset[Finding]:
    """The false claims that the trace only tries, later corrects, or has abandoned in its thinking."""
    false = [finding for finding in findings if finding.is_false]
    if not false:
        return frozenset()
    dependencies = _Dependencies(findings, values, answer_ancestors)
    last_forms = _last_forms(findings)

    def is_withdrawn(finding: Finding) -> bool:
        nearby = passage.sentences[finding.sentence.index : finding.sentence.index + REACH + 1]
        last = last_forms.get(finding, finding).sentence.index
        verdicts = nearby[:2] + passage.sentences[last : last + 2]
        is_rejected = _is_supposed(finding) or _says(_REJECTS, verdicts, finding.end)
        if dependencies.rests_on(finding):
            return is_rejected and dependencies.is_trial(finding)
        if finding in slips.carried:
            return _is_supposed(finding)
        if finding in slips.abandoned:
            return True
        may_retract = finding.sentence.index < len(passage.thinking) or dependencies.is_corrected(finding)
        may_reject = may_retract or dependencies.is_traceable(finding)
        is_retracted = may_retract and _says(_RETRACTS, nearby, finding.end)
        return is_retracted or (may_reject and is_rejected)

    return frozenset(filter(is_withdrawn, false))


class _Dependencies:
    """What the graph shows about how each false claim is used."""

    def __init__(
        self, findings: Sequence[Finding], values: Sequence[Value], answer_ancestors: set[Value]
    ) -> None:
        self.answer_ancestors = answer_ancestors
        self.owners = {finding: value for value in values for finding in value.findings}
        self.sentences = {value.sentence for value in answer_ancestors}
        self.conclusion = max(answer_ancestors, key=lambda value: value.index, default=None)
        self.first: dict[Real, Value] = {}
        self.last: dict[Real, Value] = {}
        for value in values:
            if value.number is not None:
                self.first.setdefault(key(value.number), value)
                self.last[key(value.number)] = value
        self.redone: dict[Link, int] = {}
        """For each equation, where a later one was last seen to follow from it."""
        self.continued: dict[Link, int] = {}
        """The same, through any number of equations in between."""
        for finding in reversed(findings):
            if finding.verdict == "confirmed" and finding.basis and finding.link:
                self.redone.setdefault(finding.basis, finding.start)
                reach = self.continued.get(finding.link, finding.start)
                self.continued[finding.basis] = max(reach, self.continued.get(finding.basis, 0))

    def rests_on(self, finding: Finding) -> bool:
        """Whether the answer may rest on the claim."""
        if self._is_replaced(finding):
            return False
        owner = self.owners.get(finding)
        return owner in self.answer_ancestors if owner else finding.sentence in self.sentences

    def is_trial(self, finding: Finding) -> bool:
        """Whether the claim tests a number that was already established, and does not produce a new one."""
        owner = self.owners.get(finding)
        if owner is None or owner is self.conclusion or finding.link is None:
            return False
        left = finding.link.left
        number = left.value if left.literal else owner.number
        first = None if number is None or isinstance(number, complex) else self.first.get(key(number))
        if first is None or first.index >= owner.index:
            return False
        is_false = any(one.verdict == "refuted" for one in first.findings)  # Even if it was withdrawn.
        return first.origin not in ("nowhere", "inferred") and not is_false

    def is_traceable(self, finding: Finding) -> bool:
        """Whether the graph would show any use of the claim. It follows numbers better than algebra."""
        owner = self.owners.get(finding)
        return owner is not None and (owner.number is not None or finding.kind == "substitution")

    def is_corrected(self, finding: Finding) -> bool:
        """Whether the right value turns up, or the step is done again."""
        right = finding.value
        is_found = right is not None and not isinstance(right, complex) and key(right) in self.last
        return is_found or self._is_replaced(finding)

    def _is_replaced(self, finding: Finding) -> bool:
        """Whether a right equation is drawn from the same source, and the work goes on from that one."""
        if not (finding.basis and finding.link) or self.redone.get(finding.basis, 0) < finding.end:
            return False
        owner = self.owners.get(finding)
        is_answer = owner is not None and owner is self.conclusion
        return not is_answer and self.continued[finding.basis] > self.continued.get(finding.link, 0)


def _last_forms(findings: Sequence[Finding]) -> dict[Finding, Finding]:
    """Where each false equality ends up, if the next claims only simplify it: `1 = √9 + 4`, `1 = 7`."""
    last: dict[Finding, Finding] = {}
    for at, finding in reversed(list(enumerate(findings))):
        for later in findings[at + 1 : at + 1 + REACH] if finding.link and finding.is_false else ():
            if _restates(later, finding):
                last[finding] = last.get(later, later)
                break
    return last


def _restates(later: Finding, finding: Finding) -> bool:
    """Whether a claim soon after has the same value on each side."""
    if not (finding.link and later.link) or later.sentence.index - finding.sentence.index > REACH:
        return False
    pairs = ((finding.link.left, later.link.left), (finding.link.right, later.link.right))
    return all(None not in (a.value, b.value) and close(a.value, b.value) for a, b in pairs)


def _is_supposed(finding: Finding) -> bool:
    at = (finding.link.chain.start if finding.link else finding.start) - finding.sentence.start
    return at > 0 and bool(_SUPPOSES.search(finding.sentence.lower, max(at - WINDOW, 0), at))


def _says(cue: re.Pattern[str], sentences: Sequence[Sentence], after: int) -> bool:
    starts = ((sentence.lower, max(after - sentence.start, 0)) for sentence in sentences)
    return any(cue.search(text, start, start + WINDOW) for text, start in starts)
