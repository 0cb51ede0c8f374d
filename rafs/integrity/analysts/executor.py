"""The executor role. It is code, not a model, so no text in a solution can influence the measures."""

from collections import Counter
from collections.abc import Iterable

from rafs.integrity.analysts.messages import AnalystInput, Case, StudyProtocol
from rafs.integrity.contamination import Problem, assess
from rafs.integrity.contamination.assessment import infer_determinism
from rafs.integrity.contamination.measures import select_comparable

# Problems are split between several analysts, so that no one context sees them all.
ANALYSTS = 3
# These two limits keep a prompt of several cases within a small model's context.
SOLUTIONS_SHOWN = 3
EXCERPT_CHARACTERS = 600


def execute(protocol: StudyProtocol, problems: Iterable[Problem]) -> list[AnalystInput]:
    """Measure the problems, and split those that have a score between the analysts.

    The split is round-robin, so that a file sorted by group doesn't give an analyst a single group.

    Args:
        protocol: The protocol, from `design`.
        problems: The problems with their solutions. Cases are numbered from 1, in this order.

    Returns:
        One input for each analyst who has a case.

    Example:
        >>> from rafs.integrity.contamination import Rules, Solution
        >>> problems = [Problem(name, (Solution("x = 1"), Solution("x = 2"))) for name in "abcd"]
        >>> inputs = execute(StudyProtocol(Rules(), checklist=""), problems)
        >>> [[case.number for case in each.cases] for each in inputs]
        [[1, 4], [2], [3]]
    """
    judged = infer_determinism(list(problems))
    cases = []
    for number, (problem, result) in enumerate(zip(judged, assess(judged, protocol.rules), strict=True), 1):
        if result.score is None:
            continue
        kept, gold, _ = select_comparable(problem)
        commonest = Counter(content.lines for _, content in kept).most_common(SOLUTIONS_SHOWN)
        shown = tuple({"times": times, "text": _excerpt(lines)} for lines, times in commonest)
        excerpt = _excerpt(gold.lines) if gold else None
        cases.append(Case(number, result.score, result.measures, problem.decoder, len(kept), shown, excerpt))
    return [AnalystInput(protocol, tuple(own)) for turn in range(ANALYSTS) if (own := cases[turn::ANALYSTS])]


def _excerpt(lines: Iterable[str]) -> str:
    text = "\n".join(lines)
    return text if len(text) <= EXCERPT_CHARACTERS else f"{text[:EXCERPT_CHARACTERS]} [...]"
