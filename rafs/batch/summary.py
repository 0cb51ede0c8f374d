"""Summary statistics of results, as plain data for the terminal and the report to show."""

import statistics
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass
from typing import get_args

from rafs.files.results import Scored
from rafs.files.rows import BadRow, Fields
from rafs.rates import Rate
from rafs.result import Basis, Decision, Failure, Quadrant, Result

SCORE_BINS = 10
"""Bins of the histogram: ten points each."""
ERRORS_KEPT = 5
"""Error rows that a summary quotes. All of them are in the output."""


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


def summarise(results: Iterable[Result | Scored | BadRow]) -> Summary:
    """Count the decisions and failure types of some results, and measure their accuracy.

    Args:
        results: What `score_traces` returns, or what `read_results` yields.

    Returns:
        A `Summary`. Its `accuracy` is `None` if no trace has a gold answer.

    Example:
        >>> from rafs import score_traces
        >>> rows = [{"problem": "What is 6 times 7?", "trace": "6 * 7 = 44. The answer is 44.", "gold": 42}]
        >>> summary = summarise(score_traces(rows, preset="fast"))
        >>> summary.failures["invalid_step"], summary.accuracy.correct.value
        (1, 0.0)
    """
    builder = SummaryBuilder()
    for item in results:
        result = item.result if isinstance(item, Scored) else item
        builder.add(asdict(result) if isinstance(result, BadRow) else vars(result))
    return builder.summary()


class SummaryBuilder:
    """Takes a result file's rows one at a time, and keeps only a few numbers of each."""

    def __init__(self) -> None:
        self._scores = array("d")
        self._counts: Counter[tuple[str, str | None]] = Counter()
        self._errors = 0
        self._first_errors: list[BadRow] = []
        # For each problem: its traces with gold, and of those the right, faithful and suspected ones.
        self._problems: defaultdict[int, list[int]] = defaultdict(lambda: [0, 0, 0, 0])

    def add(self, row: Fields) -> None:
        if "error" in row:
            self._errors += 1
            if self._errors <= ERRORS_KEPT:
                self._first_errors.append(BadRow(**row))
            return
        self._scores.append(row["score"])
        self._counts.update((name, row[name]) for name in ("decision", "basis", "failure", "quadrant"))
        if row["answer_correct"] is not None:
            counts = self._problems[hash(row["problem"])]
            counts[0] += 1
            counts[1] += row["answer_correct"]
            counts[2] += row["quadrant"] == "faithful_success"
            counts[3] += row["quadrant"] == "suspected_failure"

    def summary(self) -> Summary:
        return Summary(
            scored=len(self._scores),
            errors=self._errors,
            first_errors=tuple(self._first_errors),
            decisions={name: self._counts["decision", name] for name in get_args(Decision)},
            bases={name: self._counts["basis", name] for name in get_args(Basis)},
            failures={name: self._counts["failure", name] for name in get_args(Failure)},
            scores=_distribution(self._scores) if self._scores else None,
            accuracy=self._accuracy() if self._problems else None,
        )

    def _accuracy(self) -> Accuracy:
        quadrants = {name: self._counts["quadrant", name] for name in get_args(Quadrant)}
        totals, *hits = zip(*self._problems.values(), strict=True)
        correct, faithful, suspected = (Rate.of(list(zip(own, totals, strict=True))) for own in hits)
        unjudged = correct.count - faithful.count - suspected.count - quadrants["silent_failure"]
        return Accuracy(correct, faithful, suspected, unjudged, quadrants)


def _distribution(scores: Collection[float]) -> Scores:
    bins = Counter(min(int(score * SCORE_BINS / 100), SCORE_BINS - 1) for score in scores)
    quartiles = statistics.quantiles(scores, method="inclusive") if len(scores) > 1 else [*scores] * 3
    return Scores(statistics.fmean(scores), tuple(quartiles), tuple(bins[at] for at in range(SCORE_BINS)))
