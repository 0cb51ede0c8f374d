"""What can be measured of one problem's solutions, before any verdict."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import combinations, starmap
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
Parsed = tuple[Solution, Content]
SAME = 0.9
"""From this BLEU, two texts count as one. It leaves room for a changed name or comment."""
# The same allowance for a whole set of solutions, as a diversity.
NEARLY_IDENTICAL = 0.05
# Under this BLEU, a solution differs from gold more than it resembles it.
FAR_FROM_GOLD = 0.5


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
    gold_copies: int | None = None
    """How many solutions are the same as gold or hold it among other lines, unless gold is obvious."""
    max_gold_bleu: float | None = None
    max_pair_bleu: float | None = None
    new_tokens: float | None = None
    """The median over the solutions."""
    obvious_share: float | None = None
    reasoning_share: float | None = None
    """Of the whole replies, how many open with reasoning."""
    latency: float | None = None

    @property
    def far_from_gold(self) -> bool:
        """Whether the solutions are the same, and are not the reference."""
        same = self.diversity is not None and self.diversity <= NEARLY_IDENTICAL
        return same and self.gold_closeness is not None and self.gold_closeness < FAR_FROM_GOLD


def select_comparable(problem: Problem) -> tuple[list[Parsed], Content | None, Counter[str]]:
    """The solutions that can be compared, the gold, and a count of why any others were left out.

    Empty patches and refusals are all alike, and a cut-off reply is unlike gold, so none of them is kept.
    """
    given = given_lines(problem.statement or "")
    reference = parse_reply(problem.gold or "")
    gold = extract_content(reference, given=given, gold_paths=reference.changes)
    is_worked = len(gold.tokens) >= (MIN_WORKED_TOKENS if gold.kind == "prose" else 1)

    small = [one for one in problem.solutions if max(len(one.reply or ""), len(one.text)) <= MAX_CHARACTERS]
    read = [parse_reply(solution.text) for solution in small]
    wants_patch = any(parts.kind == "patch" for parts in (reference, *read))
    kept: list[Parsed] = []
    left_out = +Counter({f"over {MAX_CHARACTERS:,} characters": len(problem.solutions) - len(small)})
    for solution, parts in zip(small, read, strict=True):
        content = extract_content(parts, given=given, gold_paths=reference.changes)
        faults = {
            "cut off": solution.cut_off,
            f"over {MAX_TOKENS:,} tokens": len(content.tokens) > MAX_TOKENS,
            "empty": not content.lines,
            "with no patch": wants_patch and content.kind == "prose",
        }
        if fault := next(filter(faults.get, faults), None):
            left_out[fault] += 1
        else:
            kept.append((solution, content))
    return kept, gold if is_worked else None, left_out


def measure(problem: Problem, obvious_tokens: int) -> tuple[Measures, Counter[str]]:
    """The measures, which don't depend on the order of the solutions, and why any were left out."""
    kept, gold, left_out = select_comparable(problem)
    contents = [content for _, content in kept]
    pairs = list(starmap(cache(similarities), combinations(contents, 2)))
    closeness = [bleu(content, gold) for content in contents] if gold else []
    copies = None
    if gold and not gold.is_obvious(obvious_tokens):
        held = (bleu(gold, content, penalise_brevity=False) for content in contents)
        copies = sum(max(both) >= SAME for both in zip(closeness, held, strict=True))
    measures = Measures(
        diversity=_mean(1 - fmean(each for each in pair if each is not None) for pair in pairs),
        ast_similarity=_mean(tree for tree, _, _ in pairs),
        line_bleu=_mean(lines for _, lines, _ in pairs),
        edit_distance=_mean(1 - edit for _, _, edit in pairs),
        gold_closeness=_mean(closeness),
        gold_variance=round(pvariance(closeness), 2 * DIGITS) if closeness else None,
        gold_copies=copies,
        max_gold_bleu=round(max(closeness), DIGITS) if closeness else None,
        max_pair_bleu=round(max(lines for _, lines, _ in pairs), DIGITS) if pairs else None,
        obvious_share=_mean(content.is_obvious(obvious_tokens) for content in contents),
        new_tokens=float(median(content.new_tokens for content in contents)) if contents else None,
        reasoning_share=_mean(_reasons(solution) for solution, _ in kept),
        latency=_mean(solution.latency for solution, _ in kept),
    )
    return measures, left_out


def _reasons(solution: Solution) -> bool | None:
    """Whether the reply opens with reasoning, or `None` if only its patch was stored."""
    return solution.thought or (opens_with_reasoning(parse_reply(solution.reply)) if solution.reply else None)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), DIGITS) if known else None
