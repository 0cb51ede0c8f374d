"""The executor: code, not a model, so the measures can't be talked into anything."""

from collections import Counter
from collections.abc import Iterable

from rafs.integrity.analysts.messages import AnalystInput, Case, StudyProtocol
from rafs.integrity.contamination import Problem, assess
from rafs.integrity.contamination.assessment import infer_determinism
from rafs.integrity.contamination.measures import select_comparable

ANALYSTS = 3
SOLUTIONS_SHOWN = 3
EXCERPT_CHARACTERS = 600


def execute(protocol: StudyProtocol, problems: Iterable[Problem]) -> list[AnalystInput]:
    """Measure the problems, and deal those with a score to the analysts. Cases count problems from 1.

    They are dealt in turn, so that a file sorted by group doesn't give an analyst a single group.
    """
    judged = infer_determinism(list(problems))
    cases = []
    for number, (problem, result) in enumerate(zip(judged, assess(judged, protocol.rules), strict=True), 1):
        if result.score is None:
            continue
        comparable = select_comparable(problem)
        commonest = Counter(content.lines for content in comparable.contents).most_common(SOLUTIONS_SHOWN)
        shown = tuple((count, _excerpt(lines)) for lines, count in commonest)
        gold = _excerpt(comparable.gold.lines) if comparable.gold else None
        cases.append(
            Case(number, result.score, result.measures, problem.deterministic, result.solutions, shown, gold)
        )
    return [
        AnalystInput(protocol, tuple(cases[analyst::ANALYSTS]))
        for analyst in range(min(ANALYSTS, len(cases)))
    ]


def _excerpt(lines: Iterable[str]) -> str:
    text = "\n".join(lines)
    return text if len(text) <= EXCERPT_CHARACTERS else f"{text[:EXCERPT_CHARACTERS]} [...]"
