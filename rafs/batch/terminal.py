"""A summary as text for the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rafs.batch.summary import OUTCOMES, SCORE_BINS, Accuracy, Scores, Summary
from rafs.labelling import CorrectedRate
from rafs.rates import Rate
from rafs.result.wording import BASES, printable

LABEL_WIDTH = 22
"""Fits the longest label, `proved_silent_failure`."""
BAR_WIDTH = 30
"""Keeps a line of the histogram within 80 columns."""
ERROR_WIDTH = 200
"""An error can quote a whole cell, so the summary cuts it short."""
GROUP_WIDTH = 60
"""A group is named by a whole cell too. Its end is kept, since names tend to differ there."""
HIDDEN_SLIP = "hidden slip"
"""The failure type `silent_failure`, told apart from the silent failures that gold answers show."""


def format_summary(summary: Summary, corrected: CorrectedRate | None = None) -> str:
    """Format a summary as `rafs score` prints it.

    Args:
        summary: From `score_file` or `summarise`.
        corrected: From `Results.corrected_rate`, to print with it.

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
        sections.append(["Failure types", *(list(_failures(summary)) or ["  none found"])])
        sections.append(list(_scores(summary.scores)))
    if summary.accuracy:
        sections.append(list(_accuracy(summary.accuracy)))
    sections += [list(_breakdown(column, groups)) for column, groups in summary.groups.items()]
    if corrected:
        sections.append(list(_corrected(corrected)))
    if summary.errors:
        sections.append(list(_errors(summary)))
    return "\n\n".join("\n".join(lines) for lines in sections)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _share(label: str, count: int, total: int, note: str = "") -> str:
    return f"  {label:<{LABEL_WIDTH}}{count:>9,}{count / total:>8.1%}  {note}".rstrip()


def _shares(counts: Mapping[Any, int], total: int) -> Iterator[str]:
    return (_share(name, count, total) for name, count in counts.items())


def _failures(summary: Summary) -> Iterator[str]:
    for name, count in summary.failures.items():
        if count and name == "silent_failure":
            yield _share(HIDDEN_SLIP, count, summary.scored, "mending it leaves the answer as it is")
        elif count:
            yield _share(name, count, summary.scored)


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
    for name, count in accuracy.outcomes.items():
        yield _share("not judged" if name == "unjudged" else name, count, total, OUTCOMES[name])
    yield ""
    yield _rate("Accuracy", accuracy.correct)
    yield _rate("Faithful accuracy", accuracy.faithful)
    yield _rate("Suspected", accuracy.suspected)
    yield _rate("Likely silent", accuracy.likely)
    yield _rate("Proved silent", accuracy.proved)
    right_answers = _counted(accuracy.correct.count, "right answer")
    yield f"  {accuracy.unjudged:,} of {right_answers} could not be judged."


def _rate(label: str, rate: Rate) -> str:
    return _share(label, rate.count, rate.total, rate.interval)


def _breakdown(column: str, groups: Mapping[str, Summary]) -> Iterator[str]:
    header = [f"By {column}", "traces", "accept", "score"]
    if any(group.accuracy for group in groups.values()):
        header += ["accuracy", "95% interval", "faithful", "suspected", "likely", "proved"]
    else:
        header += ["review", "abstain", "proof"]
    rows = []
    for name, group in groups.items():
        assert group.scores
        accept, *others = (count / group.scored for count in group.decisions.values())
        row = [name, f"{group.scored:,}", f"{accept:.1%}", f"{group.scores.mean:.1f}"]
        if own := group.accuracy:
            row += [f"{own.correct.value:.1%}", _range(own.correct)]
            row += [f"{rate.value:.1%}" for rate in (own.faithful, own.suspected, own.likely, own.proved)]
        elif "proof" in header:
            row += [f"{share:.1%}" for share in (*others, group.bases["proof"] / group.scored)]
        rows.append(row)
    return _table(header, rows)


def _corrected(rate: CorrectedRate) -> Iterator[str]:
    yield f"Corrected rate: {rate.value:.1%} of {rate.of} are flawed (95% interval {_range(rate)})"
    labels = _counted(rate.labelled, "label")
    yield f"  From the scores of all {rate.total:,}, and {labels}, of which {rate.flawed:,} say flawed."
    if rate.labelled_by:
        yield printable(f"  Model-labelled by {', '.join(rate.labelled_by)}, whose mistakes are not covered.")
    if rate.skipped:
        yield f"  The interval is widened for {_counted(rate.skipped, 'drawn trace')} with no label."
    for column, groups in rate.groups.items():
        rows = [
            [name, f"{own.labelled:,}", f"{own.value:.1%}", _range(own)] if own else [name, "0"]
            for name, own in groups.items()
        ]
        yield ""
        yield from _table([f"By {column}", "labels", "flawed", "95% interval"], rows)


def _range(rate: Rate | CorrectedRate) -> str:
    return f"{rate.low:.1%} to {rate.high:.1%}"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Names on the left and figures on the right. A short row is filled with dashes."""
    lines = [list(header)]
    for name, *cells in rows:
        name = name if len(name) <= GROUP_WIDTH else f"…{name[1 - GROUP_WIDTH :]}"
        lines.append([f"  {name}", *cells, *"-" * (len(header) - 1 - len(cells))])
    first, *widths = (max(map(len, cells)) for cells in zip(*lines, strict=True))
    for name, *cells in lines:
        yield "  ".join([printable(name).ljust(first), *map(str.rjust, cells, widths)])


def _errors(summary: Summary) -> Iterator[str]:
    yield f"{_counted(summary.errors, 'error row')}, not counted above"
    for bad in summary.first_errors:
        yield f"  line {bad.line}: {printable(bad.error[:ERROR_WIDTH])}"
    if summary.errors > len(summary.first_errors):
        yield f"  and {summary.errors - len(summary.first_errors):,} more, in the output"
