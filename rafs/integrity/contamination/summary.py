"""Summarises the assessments of a run, for each model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import median
from typing import get_args

from rafs.integrity.contamination.assessment import Assessment
from rafs.integrity.contamination.groups import Comparison, compare_scores
from rafs.integrity.contamination.verdicts import ContaminationVerdict
from rafs.result.wording import printable

VERDICTS: tuple[ContaminationVerdict, ...] = get_args(ContaminationVerdict)
MAX_GROUPS = 12
"""Every pair of groups is tested, so a column of ids or dates would give thousands of tests."""
# Keeps the list to about one line. The output's rows have them all.
NAMES_SHOWN = 10


@dataclass(frozen=True)
class ContaminationSummary:
    """One model's results. `str()` gives the text for a terminal."""

    model: str | None
    verdicts: dict[ContaminationVerdict, int]
    why_inconclusive: dict[str, int]
    far_from_gold: tuple[str, ...]
    without_gold: int
    latency: dict[ContaminationVerdict, float]
    """The median over each verdict's problems, in seconds."""
    groups: tuple[str, ...]
    comparisons: dict[tuple[str, str], Comparison]

    def __str__(self) -> str:
        return "\n".join(map(printable, self._lines()))

    def _lines(self) -> Iterator[str]:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in self.verdicts.items())
        yield f"{self.model or 'Problems'}: {counts}"
        yield from (f"  {count} inconclusive: {reason}" for reason, count in self.why_inconclusive.items())
        if self.without_gold:
            yield f"  {self.without_gold} scored with no reference solution (see --gold)"
        if names := self.far_from_gold:
            more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
            yield f"  Identical but far from gold (check the tests): {', '.join(names[:NAMES_SHOWN])}{more}"
        if self.latency:
            times = (f"{name} {time:.1f} s" for name, time in self.latency.items())
            yield f"  Median latency: {', '.join(times)}"
        if len(self.groups) > MAX_GROUPS:
            yield f"  The {len(self.groups)} groups were not compared: the limit is {MAX_GROUPS}"
        for (first, second), test in self.comparisons.items():
            yield (
                f"  {first} (n = {test.sizes[0]}) against {second} (n = {test.sizes[1]}): "
                f"U = {test.u:g}, p = {test.p:.2g}, r = {test.r:.2f}, "
                f"AUROC {test.auroc:.2f} (95% interval {test.low:.2f} to {test.high:.2f})"
            )


def summarise_assessments(assessments: Iterable[Assessment]) -> list[ContaminationSummary]:
    """Count each model's verdicts, and compare the scores of its groups of problems.

    Groups come from the user's labels, never from the verdicts, which the score would separate by
    construction. Inconclusive scores count too: they are all high, so leaving them out would bias the test.

    Args:
        assessments: The results of `assess`.

    Returns:
        One summary for each model.

    Example:
        >>> from rafs.integrity.contamination import Problem, Solution, assess
        >>> [summary] = summarise_assessments(assess([Problem("lone", (Solution("x = 1"),))]))
        >>> summary.verdicts
        {'contaminated': 0, 'genuine': 0, 'inconclusive': 1}
    """
    rows = list(assessments)
    models = dict.fromkeys(row.model for row in rows)
    return [_summarise(model, [row for row in rows if row.model == model]) for model in models]


def _summarise(model: str | None, rows: Sequence[Assessment]) -> ContaminationSummary:
    scores: defaultdict[str, list[float]] = defaultdict(list)
    times: defaultdict[ContaminationVerdict, list[float]] = defaultdict(list)
    for row in rows:
        if row.group is not None and row.score is not None:
            scores[row.group].append(row.score)
        if row.measures.latency is not None:
            times[row.verdict].append(row.measures.latency)
    groups = tuple(sorted(scores))
    pairs = combinations(groups, 2) if len(groups) <= MAX_GROUPS else ()
    return ContaminationSummary(
        model,
        verdicts={verdict: sum(row.verdict == verdict for row in rows) for verdict in VERDICTS},
        why_inconclusive=Counter(row.reasons[0] for row in rows if row.verdict == "inconclusive"),
        far_from_gold=tuple(row.id for row in rows if row.far_from_gold),
        without_gold=sum(row.score is not None and row.measures.gold_closeness is None for row in rows),
        latency={verdict: median(times[verdict]) for verdict in VERDICTS if verdict in times},
        groups=groups,
        comparisons={pair: compare_scores(scores[pair[0]], scores[pair[1]]) for pair in pairs},
    )
