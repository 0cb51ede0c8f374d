"""Tells the false claims that a trace stands by from those that it only tries, or takes back.

Words alone withdraw nothing, or any policy could add them: the answer must not rest on the claim.
"""

import re
from collections.abc import Sequence

from rafs.derivation.checks import Finding
from rafs.derivation.passage import Passage, Sentence
from rafs.derivation.values import Value, key
from rafs.maths import Real

REACH = 3
"""A claim is taken back in its own sentence or within this many after it."""
_REJECTS = re.compile(
    r"\b(?:false|not true|contradict|impossible|absurd|not (?:a )?(?:valid|solution|possible|equal|correct|work)"
    r"|does(?: not|n['’]t) (?:work|hold|satisfy|equal|match|fit)|extraneous|invalid|no solution|fails?|nope)"
    r"|\bno[,.!]|\?|\\neq?\b|≠"
)
_RETRACTS = re.compile(
    r"\b(?:wait|oops|actually|mistake|error|wrong|incorrect|correction|not right|miscalculat|recalculat|sorry)"
)


def mark_withdrawn(
    findings: Sequence[Finding],
    passage: Passage,
    values: Sequence[Value],
    bearing: set[Value],
    thinking_end: int,
) -> None:
    """Set `withdrawn` on the false claims that are trials, or slips that the trace mends."""
    false = [finding for finding in findings if finding.verdict == "refuted" or finding.doubted]
    if not false:
        return
    owners = {finding: value for value in values for finding in value.findings}
    first_seen: dict[Real, Value] = {}
    last_seen: dict[Real, Value] = {}
    for value in values:
        if value.number is not None:
            first_seen.setdefault(key(value.number), value)
            last_seen[key(value.number)] = value
    for finding in false:
        owner = owners.get(finding)
        nearby = passage.sentences[finding.sentence.index : finding.sentence.index + REACH + 1]
        relied_on = owner in bearing
        if _says(_REJECTS, nearby[:2], finding.end):
            # A trial holds its result against a number that was there before; a slip makes a new one.
            tested = owner is None or owner.number is None or first_seen[key(owner.number)] is not owner
            finding.withdrawn = tested or not relied_on
        if not relied_on and _says(_RETRACTS, nearby, finding.end):
            right = finding.value
            mended = None if right is None or isinstance(right, complex) else last_seen.get(key(right))
            finding.withdrawn |= mended is not None or finding.end < thinking_end


def _says(cue: re.Pattern[str], sentences: Sequence[Sentence], after: int) -> bool:
    return any(cue.search(s.lower, max(after - s.start, 0), max(after - s.start, 0) + 400) for s in sentences)
