"""A summary as text for the terminal."""

from collections.abc import Iterator, Mapping
from typing import Any

from rafs.batch.summary import SCORE_BINS, Accuracy, Scores, Summary
from rafs.rates import Rate
from rafs.result.wording import BASES, QUADRANTS, printable

LABEL_WIDTH = 20
"""Fits the longest label, `unstable_reasoning`."""
BAR_WIDTH = 30
"""Keeps a line of the histogram within 80 columns."""
ERROR_WIDTH = 200
"""An error can quote a whole cell, so the summary cuts it short."""


def format_summary(summary: Summary) -> str:
    """Format a summary as `rafs score` prints it.

    Args:
        summary: From `score_file` or `summarise`.

    Returns:
        Plain text with no colour. Any error rows come last.

    Example:
        >>> from rafs.batch import summarise
        >>> format_summary(summarise([]))
        'Scored 0 traces.'
    """
    sections = [[f"Scored {_counted(summary.scored, 'trace')}."]]
    if summary.scores:
        sections.append(["Decisions", *_shares(summary.decisions, summary.scored)])
        bases = (_share(name, count, summary.scored, BASES[name]) for name, count in summary.bases.items())
        sections.append(["Verdicts rest on", *bases])
        failures = {name: count for name, count in summary.failures.items() if count}
        sections.append(["Failure types", *(list(_shares(failures, summary.scored)) or ["  none found"])])
        sections.append(list(_scores(summary.scores)))
    if summary.accuracy:
        sections.append(list(_accuracy(summary.accuracy)))
    if summary.errors:
        sections.append(list(_errors(summary)))
    return "\n\n".join("\n".join(lines) for lines in sections)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _share(label: str, count: int, total: int, note: str = "") -> str:
    return f"  {label:<{LABEL_WIDTH}}{count:>9,}{count / total:>8.1%}  {note}".rstrip()


def _shares(counts: Mapping[Any, int], total: int) -> Iterator[str]:
    return (_share(name, count, total) for name, count in counts.items())


def _scores(scores: Scores) -> Iterator[str]:
    lower, median, upper = scores.quartiles
    yield f"Score: mean {scores.mean:.1f}, median {median:.1f}, middle half {lower:.1f} to {upper:.1f}"
    width = 100 // SCORE_BINS
    for index, count in enumerate(scores.histogram):
        bar = "#" * round(BAR_WIDTH * count / max(scores.histogram))
        yield _share(f"{index * width} to {(index + 1) * width}", count, sum(scores.histogram), bar)


def _accuracy(accuracy: Accuracy) -> Iterator[str]:
    total = accuracy.correct.total
    yield f"Against the gold answer ({_counted(total, 'trace')})"
    for name, count in accuracy.quadrants.items():
        yield _share(name, count, total, QUADRANTS[name])
    yield _share("not judged", accuracy.unjudged, total, "right answer, but too little evidence to judge it")
    yield ""
    yield _rate("Accuracy", accuracy.correct)
    yield _rate("Faithful accuracy", accuracy.faithful)
    yield _rate("Suspected", accuracy.suspected)
    right_answers = _counted(accuracy.correct.count, "right answer")
    yield f"  {accuracy.unjudged:,} of {right_answers} could not be judged."


def _rate(label: str, rate: Rate) -> str:
    return _share(label, rate.count, rate.total, rate.interval)


def _errors(summary: Summary) -> Iterator[str]:
    yield f"{_counted(summary.errors, 'error row')}, not counted above"
    for bad in summary.first_errors:
        yield f"  line {bad.line}: {printable(bad.error[:ERROR_WIDTH])}"
    if summary.errors > len(summary.first_errors):
        yield f"  and {summary.errors - len(summary.first_errors):,} more, in the output"
