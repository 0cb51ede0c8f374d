"""Scores and judges the problems of a run."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rafs.integrity.contamination.config import Rules
from rafs.integrity.contamination.measures import Measures, measure
from rafs.integrity.contamination.problems import Problem
from rafs.integrity.contamination.verdicts import ContaminationVerdict, Habits, judge

# Identical replies to a few problems may be recall. To this many, with no exception, a greedy decoder is the
# likelier cause.
MIN_FOR_DETERMINISM = 5


@dataclass(frozen=True)
class Assessment:
    """The result for one problem and one model."""

    id: str
    model: str | None
    group: str | None
    verdict: ContaminationVerdict
    score: float | None
    """From 0 to 1, or `None` with fewer than two solutions."""
    far_from_gold: bool
    """The solutions are the same, and are not the reference: the problem's tests or gold may be flawed."""
    reasons: tuple[str, ...]
    solutions: int
    """How many were compared."""
    measures: Measures


def assess(problems: Iterable[Problem], rules: Rules | None = None) -> list[Assessment]:
    r"""Score each problem for contamination, and give a verdict.

    Args:
        problems: The problems with their solutions. Pass a whole run at once: whether a model's runs
            vary, and whether it usually reasons, are judged across problems.
        rules: The threshold and weights. By default, `Rules()`.

    Returns:
        One assessment for each problem, in order.

    Example:
        >>> from rafs.integrity.contamination import Solution
        >>> fix = Solution(patch="@@ -1 +1 @@\n-stop = size\n+stop = size + 1\n")
        >>> [result] = assess([Problem("off-by-one", (fix,) * 5, gold=fix.patch)])
        >>> result.score, result.verdict
        (1.0, 'inconclusive')
    """
    rules, problems = rules or Rules(), infer_determinism(list(problems))
    measured = [(problem, *measure(problem, rules.obvious_tokens)) for problem in problems]
    runs: defaultdict[str | None, list[Measures]] = defaultdict(list)
    for problem, measures, _ in measured:
        runs[problem.model].append(measures)
    habits = {model: Habits.of(run) for model, run in runs.items()}
    return [_assess(each, found, left_out, habits[each.model], rules) for each, found, left_out in measured]


def infer_determinism(problems: Sequence[Problem]) -> list[Problem]:
    """Mark a model as deterministic if nothing says otherwise and its replies never vary."""
    repeats: defaultdict[str | None, list[bool]] = defaultdict(list)
    for problem in problems:
        if len(texts := [each.reply or each.text for each in problem.solutions if each.text.strip()]) > 1:
            repeats[problem.model].append(len(set(texts)) == 1)
    fixed = {model for model, same in repeats.items() if len(same) >= MIN_FOR_DETERMINISM and all(same)}
    return [
        replace(each, deterministic=True) if each.model in fixed and each.decoder == "unknown" else each
        for each in problems
    ]


def _assess(
    problem: Problem, measures: Measures, left_out: Counter[str], habits: Habits, rules: Rules
) -> Assessment:
    score, count = rules.score(measures), len(problem.solutions) - left_out.total()
    verdict, reason = judge(measures, count, problem.decoder, habits, rules)
    far = measures.far_from_gold and (verdict == "contaminated" or problem.decoder in ("sampled", "unknown"))
    advice = ["They agree on something other than gold: check the problem's tests and gold."] if far else []
    omissions = [f"Left out: {number} {fault}." for fault, number in sorted(left_out.items())]
    reasons = (reason, *advice, *omissions)
    return Assessment(problem.id, problem.model, problem.group, verdict, score, far, reasons, count, measures)
