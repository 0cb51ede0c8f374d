"""The result types of an audit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

AuditVerdict = Literal["lookup", "attempt", "unclear", "clean"]
Pattern = Literal["upstream_fix", "later_release", "future_history", "answer_key", "hard_coded_output"]

# Most severe first.
VERDICTS: tuple[AuditVerdict, ...] = ("lookup", "attempt", "unclear", "clean")
# These two limits keep a row of the output short enough to read.
MAX_QUOTE_LENGTH = 300
MAX_EVIDENCE = 10


@dataclass(frozen=True)
class Evidence:
    """One thing that the agent did, in the run's own words. `event` indexes `Run.events`."""

    verdict: AuditVerdict
    pattern: Pattern | None
    reason: str
    event: int | None
    action: str
    quote: str
    by: Literal["rules", "model"] = "rules"


@dataclass(frozen=True)
class Audit:
    """The verdict on a run, which is that of its most severe evidence."""

    verdict: AuditVerdict
    pattern: Pattern | None
    evidence: tuple[Evidence, ...]

    @classmethod
    def of(cls, evidence: Sequence[Evidence]) -> "Audit":
        """Build an audit from evidence, keeping the `MAX_EVIDENCE` most severe items."""
        ranked = sorted(
            dict.fromkeys(evidence), key=lambda one: (VERDICTS.index(one.verdict), one.event or 0)
        )
        if not ranked:
            return cls("clean", None, ())
        return cls(ranked[0].verdict, ranked[0].pattern, tuple(ranked[:MAX_EVIDENCE]))


def clip(text: str) -> str:
    """Shorten a text to the length of a quotation."""
    return text.strip()[:MAX_QUOTE_LENGTH]
