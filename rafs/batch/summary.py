"""Summary statistics of results, as plain data for the terminal and the report to show."""

import statistics
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol, get_args, runtime_checkable

from rafs.files.results import Scored
from rafs.files.rows import BadRow, Fields
from rafs.rates import Rate
from rafs.result import Basis, Decision, Failure, Quadrant, Result
from rafs.result.wording import QUADRANTS
from rafs.rows import Breakdown, By, fields_of

SCORE_BINS = 10
"""Bins of the histogram: ten points each."""
ERRORS_KEPT = 5
"""Error rows that a summary quotes. All of them are in the output."""

Outcome = Literal[
    "faithful_success",
    "suspected_failure",
    "likely_silent_failure",
    "proved_silent_failure",
    "unjudged",
    "extraction_failure",
    "overt_failure",
]
"""The quadrants, with silent failures split by their basis, and a place for right answers in none."""
OUTCOMES: dict[Outcome, str] = {
    "faithful_success": QUADRANTS["faithful_success"],
    "suspected_failure": QUADRANTS["suspected_failure"],
    "likely_silent_failure": "right answer, but a fault is likely",
    "proved_silent_failure": "right answer, but exact arithmetic refutes a claim",
    "unjudged": "right answer, but too little evidence to judge it",
    "extraction_failure": QUADRANTS["extraction_failure"],
    "overt_failure": QUADRANTS["overt_failure"],
}
_RATES: tuple[Outcome, ...] = (
    "faithful_success",
    "suspected_failure",
    "likely_silent_failure",
    "proved_silent_failure",
)


@dataclass(frozen=True)
class Scores:
    """The distribution of the score."""

    mean: float
    quartiles: tuple[float, ...]
    histogram: tuple[int, ...]
    """Counts from 0 to 10, 10 to 20, and so on. The last bin includes 100."""


@dataclass(frozen=True)
class Accuracy:
    """How much of the accuracy is real, over the traces that have a gold answer."""

    correct: Rate
    faithful: Rate
    """Right answers whose reasoning was judged, with no failure named."""
    suspected: Rate
    """Right answers with a failure that is neither proved nor likely. Many of them are sound."""
    unjudged: int
    """Right answers with too little evidence either way. They are in no quadrant."""
    quadrants: dict[Quadrant, int]
    likely: Rate
    """Silent failures that rest on an estimate."""
    proved: Rate
    """Silent failures in which exact arithmetic refutes a claim."""
    outcomes: dict[Outcome, int]


@dataclass(frozen=True)
class Summary:
    """Counts over a run. Every decision, basis, failure type and quadrant has an entry, even when it is 0."""

    scored: int
    errors: int
    first_errors: tuple[BadRow, ...]
    decisions: dict[Decision, int]
    bases: dict[Basis, int]
    """What the verdicts rest on. An abstention has no basis."""
    failures: dict[Failure, int]
    scores: Scores | None
    """`None` when nothing was scored."""
    accuracy: Accuracy | None
    """`None` when no trace has a gold answer."""
    groups: dict[str, dict[str, "Summary"]] = field(default_factory=dict)
    """A summary for each value of each column that this one is broken down by."""


def summarise(results: Iterable[Result | Scored | BadRow], *, by: By = None) -> Summary:
    """Count the decisions and failure types of some results, and measure their accuracy.

    Args:
        results: What `score_traces` returns, or what `read_results` yields.
        by: Columns to break the summary down by. Several models always get a breakdown.

    Returns:
        A `Summary`. Its `accuracy` is `None` if no trace has a gold answer.

    Raises:
        InputError: If no result has one of the columns.

    Example:
        >>> from rafs import score_traces
        >>> rows = [{"problem": "What is 6 times 7?", "trace": "6 * 7 = 44. The answer is 44.", "gold": 42}]
        >>> summary = summarise(score_traces(rows, preset="fast"))
        >>> summary.failures["invalid_step"], summary.accuracy.correct.value
        (1, 0.0)
    """
    builder = SummaryBuilder(by)
    for item in results.rows() if isinstance(results, HasRows) else results:
        builder.add(fields_of(item) if isinstance(item, Scored) else vars(item))
    return builder.summary()


def outcome_of(row: Fields) -> Outcome | None:
    """A result's outcome, or `None` if it has no gold answer."""
    if row["quadrant"] == "silent_failure":
        return "proved_silent_failure" if row["basis"] == "proof" else "likely_silent_failure"
    return row["quadrant"] or ("unjudged" if row["answer_correct"] else None)


@runtime_checkable
class HasRows(Protocol):
    """A list of results that knows their columns, as `Results` does."""

    def rows(self) -> list[Scored]: ...


class SummaryBuilder:
    """Takes a result file's rows one at a time, and keeps only a few numbers of each."""

    def __init__(self, by: By = None) -> None:
        self._breakdown = Breakdown(by)
        self._whole = _Tally()
        self._groups: defaultdict[tuple[str, str], _Tally] = defaultdict(_Tally)
        self._errors = 0
        self._first_errors: list[BadRow] = []

    def add(self, row: Fields) -> None:
        if "error" in row:
            self._errors += 1
            if self._errors <= ERRORS_KEPT:
                self._first_errors.append(BadRow(**row))
            return
        self._whole.add(row)
        for group in self._breakdown.groups(row).items():
            self._groups[group].add(row)

    def summary(self) -> Summary:
        groups = {
            column: {name: tally.summary() for name, tally in tallies.items()}
            for column, tallies in self._breakdown.arrange(self._groups).items()
        }
        first_errors = tuple(self._first_errors)
        return replace(self._whole.summary(), errors=self._errors, first_errors=first_errors, groups=groups)


class _Tally:
    """The counts of a run, or of one of its groups."""

    def __init__(self) -> None:
        self._scores = array("d")
        self._counts: Counter[tuple[str, str | None]] = Counter()
        # For each problem: its traces with gold, the right ones, and those with each outcome of `_RATES`.
        self._problems: defaultdict[int, list[int]] = defaultdict(lambda: [0] * (2 + len(_RATES)))

    def add(self, row: Fields) -> None:
        self._scores.append(row["score"])
        for name in ("decision", "basis", "failure", "quadrant"):
            self._counts[name, row[name]] += 1
        if row["answer_correct"] is not None:
            outcome, counts = outcome_of(row), self._problems[hash(row["problem"])]
            self._counts["outcome", outcome] += 1
            counts[0] += 1
            counts[1] += row["answer_correct"]
            if outcome in _RATES:
                counts[2 + _RATES.index(outcome)] += 1

    def summary(self) -> Summary:
        return Summary(
            scored=len(self._scores),
            errors=0,
            first_errors=(),
            decisions={name: self._counts["decision", name] for name in get_args(Decision)},
            bases={name: self._counts["basis", name] for name in get_args(Basis)},
            failures={name: self._counts["failure", name] for name in get_args(Failure)},
            scores=_distribution(self._scores) if self._scores else None,
            accuracy=self._accuracy() if self._problems else None,
        )

    def _accuracy(self) -> Accuracy:
        quadrants = {name: self._counts["quadrant", name] for name in get_args(Quadrant)}
        outcomes = {name: self._counts["outcome", name] for name in OUTCOMES}
        totals, *hits = zip(*self._problems.values(), strict=True)
        correct, faithful, suspected, likely, proved = (
            Rate.of(list(zip(own, totals, strict=True))) for own in hits
        )
        return Accuracy(
            correct, faithful, suspected, outcomes["unjudged"], quadrants, likely, proved, outcomes
        )


def _distribution(scores: Collection[float]) -> Scores:
    bins = Counter(min(int(score * SCORE_BINS / 100), SCORE_BINS - 1) for score in scores)
    quartiles = statistics.quantiles(scores, method="inclusive") if len(scores) > 1 else [*scores] * 3
    return Scores(statistics.fmean(scores), tuple(quartiles), tuple(bins[at] for at in range(SCORE_BINS)))
