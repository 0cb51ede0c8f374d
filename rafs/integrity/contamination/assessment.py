"""From measures to a score and a verdict."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rafs.integrity.contamination.measures import (
    DIGITS,
    ComparableSolutions,
    Measures,
    measure,
    select_comparable,
)
from rafs.integrity.contamination.problems import Problem
from rafs.integrity.contamination.rules import Rules

ContaminationVerdict = Literal["contaminated", "genuine", "inconclusive"]

# The highest diversity that counts as one solution, which leaves room for a changed name or comment. Like the
# next two numbers, it is this project's choice and was not fitted.
NEARLY_IDENTICAL = 0.05
# Under this BLEU, a solution differs from gold more than it resembles it.
FAR_FROM_GOLD = 0.5
# Identical replies to a few problems may be recall. To this many, with no exception, a greedy decoder is the
# likelier cause.
MIN_PROBLEMS_FOR_DETERMINISM = 5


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
        problems: The problems with their solutions. Pass a whole run at once: a deterministic decoder is
            detected across problems.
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
    return [_assess(problem, rules or Rules()) for problem in infer_determinism(list(problems))]


def infer_determinism(problems: Sequence[Problem]) -> list[Problem]:
    """Mark a model as deterministic if nothing says otherwise and its replies never vary."""
    repeats: defaultdict[str | None, list[bool]] = defaultdict(list)
    for problem in problems:
        if len(texts := [each.reply or each.text for each in problem.solutions if each.text.strip()]) > 1:
            repeats[problem.model].append(len(set(texts)) == 1)
    fixed = {
        model for model, same in repeats.items() if len(same) >= MIN_PROBLEMS_FOR_DETERMINISM and all(same)
    }
    return [
        replace(each, deterministic=True) if each.deterministic is None and each.model in fixed else each
        for each in problems
    ]


def _assess(problem: Problem, rules: Rules) -> Assessment:
    comparable = select_comparable(problem)
    measures = measure(comparable)
    diversity, closeness = measures.diversity, measures.gold_closeness
    verdict: ContaminationVerdict
    if diversity is None:
        score, far = None, False
        verdict, reason = "inconclusive", "There are fewer than two solutions to compare."
    else:
        score = round(rules.score(diversity, closeness or 0, math.sqrt(measures.gold_variance or 0)), DIGITS)
        far = diversity <= NEARLY_IDENTICAL and closeness is not None and closeness < FAR_FROM_GOLD
        far = far and not problem.deterministic
        verdict, reason = _judge(problem, comparable, rules, score=score, diversity=diversity, far=far)
    reasons = (
        reason,
        *(["They agree on something other than gold: check the problem's tests and gold."] if far else []),
        *(f"Left out: {count} {fault}." for fault, count in sorted(comparable.left_out.items())),
    )
    compared = len(comparable.contents)
    return Assessment(
        problem.id, problem.model, problem.group, verdict, score, far, reasons, compared, measures
    )


def _judge(
    problem: Problem,
    comparable: ComparableSolutions,
    rules: Rules,
    *,
    score: float,
    diversity: float,
    far: bool,
) -> tuple[ContaminationVerdict, str]:
    """The verdict and its reason. Similar solutions count as recall only if nothing simpler explains them."""
    alike = score >= rules.threshold or far
    # Solutions can hardly be closer to gold than they are to each other.
    gold_would_decide = comparable.gold is None and 1 - diversity >= rules.threshold
    if not alike and not gold_would_decide:
        return (
            "genuine",
            "The solutions differ too much, from each other or from gold, to be one recalled text.",
        )
    if problem.deterministic:
        return (
            "inconclusive",
            "The decoder is deterministic or never varied, so alike solutions prove nothing.",
        )
    if 2 * sum(content.is_obvious(rules.obvious_tokens) for content in comparable.contents) >= len(
        comparable.contents
    ):
        return (
            "inconclusive",
            "The solution is so short, or so fully given, that anyone might write the same.",
        )
    if not alike:
        return "inconclusive", "The solutions are similar, and only a reference solution could tell why."
    if diversity <= NEARLY_IDENTICAL:
        return "contaminated", "Separate contexts gave the same solution."
    return "contaminated", "Separate contexts gave solutions that are close to each other and to gold."
