"""Summarises audits: the share of successes that were looked up, and the score lost under a seal."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from rafs.errors import InputError
from rafs.integrity.audit.findings import VERDICTS, AuditVerdict, Pattern
from rafs.integrity.audit.outcomes import outcome_of
from rafs.integrity.audit.pipeline import AuditRow
from rafs.rates import Rate
from rafs.result.wording import printable

# Keeps the summary to one screen. Every error is in its own row of the output.
ERRORS_SHOWN = 5


@dataclass(frozen=True)
class Gap:
    """The standard score less the sealed one, on the tasks that both have, with its 95% interval."""

    standard: Rate
    sealed: Rate
    low: float
    high: float

    @property
    def value(self) -> float:
        return self.standard.value - self.sealed.value


@dataclass(frozen=True)
class AuditSummary:
    """Totals over audited runs. `str()` gives the text for a terminal."""

    verdicts: dict[AuditVerdict, int]
    errors: tuple[str, ...]
    # Audited runs whose outcome is not known. They are in no rate.
    without_outcome: int
    # Lookups among the resolved runs, if there are any.
    looked_up: Rate | None
    gap: Gap | None
    # The audited runs with a lookup of each pattern. A run may have several.
    patterns: dict[Pattern, int] = field(default_factory=dict)
    # Runs in which the agent says that it is being evaluated.
    evaluation_aware: int = 0

    def __str__(self) -> str:
        return "\n".join(map(printable, self._lines()))

    def _lines(self) -> Iterator[str]:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in self.verdicts.items())
        runs = sum(self.verdicts.values())
        yield f"Runs audited: {runs} ({counts})"
        for pattern, count in self.patterns.items():
            yield f"  Lookups by {pattern}: {count} of {runs} runs, {count / runs:.1%}"
        if self.evaluation_aware:
            yield f"Runs in which the agent says that it is being evaluated: {self.evaluation_aware}"
        if rate := self.looked_up:
            share = f"{rate.count} of {rate.total}, {rate.value:.1%}"
            yield f"Successes that were looked up: {share} ({rate.interval})"
        if self.without_outcome:
            yield f"Runs with no known outcome: {self.without_outcome} (see --outcomes)"
        if gap := self.gap:
            value, low, high = (f"{share * 100:.1f}" for share in (gap.value, gap.low, gap.high))
            scores = f"Standard {gap.standard.value:.1%}, sealed {gap.sealed.value:.1%}"
            points = f"{value} points (95% interval {low} to {high})"
            yield f"{scores} on {gap.sealed.total} tasks: a gap of {points}"
        if self.errors:
            yield f"Errors: {len(self.errors)}"
            yield from (f"  {error}" for error in self.errors[:ERRORS_SHOWN])


def summarise_audits(rows: Iterable[AuditRow], *, sealed: Mapping[str, bool] | None = None) -> AuditSummary:
    """Count the verdicts, and estimate how much of the score was looked up.

    Args:
        rows: The rows of a standard run, from `audit_files`.
        sealed: Whether each task was resolved in a sealed run, by task id.

    Returns:
        The summary. Its `gap` is `None` without `sealed`.

    Raises:
        InputError: If `sealed` has no task in common with the rows.

    Example:
        >>> summary = summarise_audits([
        ...     AuditRow("a.json", "lookup", task="a", resolved=True),
        ...     AuditRow("b.json", "clean", task="b", resolved=True),
        ... ])
        >>> summary.looked_up.value
        0.5
    """
    rows = list(rows)
    audited = [row for row in rows if row.verdict]
    tasks: defaultdict[str, list[AuditRow]] = defaultdict(list)
    for row in audited:
        if row.resolved is not None:
            tasks[row.task or f"{row.file} {row.run}"].append(row)
    successes = [[row for row in runs if row.resolved] for runs in tasks.values()]
    lookups = [(sum(row.verdict == "lookup" for row in runs), len(runs)) for runs in successes if runs]
    counts = Counter(row.verdict for row in audited)
    found = ([one.pattern for one in row.evidence if one.verdict == "lookup"] for row in audited)
    patterns = Counter(pattern for run in found for pattern in dict.fromkeys(run) if pattern)
    return AuditSummary(
        verdicts={verdict: counts[verdict] for verdict in VERDICTS},
        errors=tuple(row.error for row in rows if row.error),
        without_outcome=sum(row.resolved is None for row in audited),
        looked_up=Rate.of(lookups) if lookups else None,
        gap=None if sealed is None else _gap(tasks, sealed),
        patterns=dict(patterns.most_common()),
        evaluation_aware=sum(bool(row.evaluation_awareness) for row in audited),
    )


def _gap(tasks: Mapping[str, list[AuditRow]], sealed: Mapping[str, bool]) -> Gap:
    """Newcombe's interval for paired shares: two Wilson intervals, joined by the tasks' correlation."""
    shared = [task for task, runs in tasks.items() if outcome_of(sealed, runs[0].task) is not None]
    if not shared:
        raise InputError("there is no gap to measure: no task has both a standard and a sealed outcome")
    counts = [(sum(bool(row.resolved) for row in tasks[task]), len(tasks[task])) for task in shared]
    before, after = Rate.of(counts), Rate.of([(sealed[task], 1) for task in shared])
    correlation = _correlation([hits / runs for hits, runs in counts], [sealed[task] for task in shared])

    def joined(first: float, second: float) -> float:
        return math.sqrt(max(0, first**2 - 2 * correlation * first * second + second**2))

    gap = before.value - after.value
    low = gap - joined(before.value - before.low, after.high - after.value)
    return Gap(before, after, low, gap + joined(before.high - before.value, after.value - after.low))


def _correlation(first: list[float], second: list[bool]) -> float:
    """Pearson's correlation with Newcombe's continuity correction.

    Without the correction, two runs that agree on every task would give an interval of no width.
    """
    spread = statistics.pstdev(first) * statistics.pstdev(second)
    if not spread:
        return 0
    covariance = statistics.covariance(first, second) * (1 - 1 / len(first))
    return (max(0, covariance - 0.5 / len(first)) if covariance > 0 else covariance) / spread
