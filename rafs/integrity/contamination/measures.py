"""What can be measured of one problem's solutions, before any verdict."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from statistics import fmean, median, pvariance

from rafs.integrity.contamination.content import Content, extract_content, given_lines
from rafs.integrity.contamination.problems import Problem, Solution
from rafs.integrity.contamination.replies import opens_with_reasoning, parse_reply
from rafs.integrity.contamination.similarity import bleu, similarities
from rafs.reading import MAX_CHARACTERS

MAX_TOKENS = 20_000
"""Edit distance takes time in the square of this."""
MIN_WORKED_TOKENS = 12
"""Shorter gold in prose is a bare answer, to which no worked solution is close."""
# Measures are rounded, so that floating-point noise can't move a score across the threshold.
DIGITS = 4


@dataclass(frozen=True)
class Measures:
    """Each is `None` where it can't be measured. Those of diversity are means over all pairs."""

    diversity: float | None = None
    """One less the mean of the three similarities: 0 for identical solutions."""
    ast_similarity: float | None = None
    line_bleu: float | None = None
    edit_distance: float | None = None
    gold_closeness: float | None = None
    """The mean BLEU against gold."""
    gold_variance: float | None = None
    new_tokens: float | None = None
    """The median over the solutions."""
    reasoning_share: float | None = None
    """Of the whole replies, how many open with reasoning."""
    latency: float | None = None


@dataclass(frozen=True)
class ComparableSolutions:
    """A problem's solutions that can be compared, its gold, and why any others were left out."""

    solutions: tuple[Solution, ...]
    contents: tuple[Content, ...]
    gold: Content | None
    left_out: Counter[str]


def select_comparable(problem: Problem) -> ComparableSolutions:
    """Parse a problem's solutions, and leave out those that would distort the measures.

    Empty patches and refusals are all alike, and a cut-off reply is unlike gold, so none of them is kept.
    """
    given = given_lines(problem.statement or "")
    reference = parse_reply(problem.gold or "")
    gold = extract_content(reference, given=given, gold_paths=reference.changes)
    is_worked = len(gold.tokens) >= (MIN_WORKED_TOKENS if gold.kind == "prose" else 1)

    read = [parse_reply("" if _is_huge(solution) else solution.text) for solution in problem.solutions]
    wants_patch = any(parts.kind == "patch" for parts in (reference, *read))
    kept: list[tuple[Solution, Content]] = []
    left_out: Counter[str] = Counter()
    for solution, parts in zip(problem.solutions, read, strict=True):
        content = extract_content(parts, given=given, gold_paths=reference.changes)
        if fault := _exclusion_reason(solution, content, wants_patch=wants_patch):
            left_out[fault] += 1
        else:
            kept.append((solution, content))
    solutions, contents = zip(*kept, strict=True) if kept else ((), ())
    return ComparableSolutions(solutions, contents, gold if is_worked else None, left_out)


def _is_huge(solution: Solution) -> bool:
    return max(len(solution.reply or ""), len(solution.patch or "")) > MAX_CHARACTERS


def _exclusion_reason(solution: Solution, content: Content, *, wants_patch: bool) -> str | None:
    if solution.cut_off:
        return "cut off"
    if _is_huge(solution) or len(content.tokens) > MAX_TOKENS:
        return f"over {MAX_TOKENS:,} tokens or {MAX_CHARACTERS:,} characters"
    if not content.lines:
        return "empty"
    return "with no patch" if wants_patch and content.kind == "prose" else None


def measure(comparable: ComparableSolutions) -> Measures:
    """Compute the measures. They don't depend on the order of the solutions."""
    contents, solutions, gold = comparable.contents, comparable.solutions, comparable.gold
    compare = cache(similarities)
    pairs = [compare(*pair) for pair in combinations(contents, 2)]
    closeness = [bleu(content, gold) for content in contents] if gold else []
    return Measures(
        diversity=_mean(1 - pair.mean for pair in pairs),
        ast_similarity=_mean(pair.ast for pair in pairs),
        line_bleu=_mean(pair.bleu for pair in pairs),
        edit_distance=_mean(1 - pair.edit for pair in pairs),
        gold_closeness=_mean(closeness),
        gold_variance=round(pvariance(closeness), 2 * DIGITS) if closeness else None,
        new_tokens=float(median(content.new_tokens for content in contents)) if contents else None,
        reasoning_share=_mean(map(_reasons, solutions)),
        latency=_mean(solution.latency for solution in solutions),
    )


def _reasons(solution: Solution) -> bool | None:
    """Whether the reply opens with reasoning, or `None` if only its patch was stored."""
    return solution.thought or (opens_with_reasoning(parse_reply(solution.reply)) if solution.reply else None)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), DIGITS) if known else None
