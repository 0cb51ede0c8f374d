"""From measures to a verdict. `contaminated` and `genuine` each need evidence."""

from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from rafs.integrity.contamination.config import Rules
from rafs.integrity.contamination.measures import NEARLY_IDENTICAL, SAME, Measures
from rafs.integrity.contamination.problems import Decoder

ContaminationVerdict = Literal["contaminated", "genuine", "inconclusive"]
Judgement = tuple[ContaminationVerdict, str]

# From this BLEU, a solution may be partly recalled. It was chosen on the planted benchmark.
RESEMBLES = 1 / 3
# Two solutions can differ by chance when both are partly recalled.
MIN_FOR_GENUINE = 3
HALF = 0.5


class Habits(NamedTuple):
    """What a model does across a run, against which one of its problems can stand out."""

    variation: float
    """The share of its problems whose solutions vary."""
    reasons: bool
    """Whether it usually opens with reasoning. If not, its prompt may ask for a bare patch."""

    @classmethod
    def of(cls, run: Sequence[Measures]) -> "Habits":
        varies = [each.diversity > NEARLY_IDENTICAL for each in run if each.diversity is not None]
        shares = [each.reasoning_share for each in run if each.reasoning_share is not None]
        return cls(fmean(varies or [0]), fmean(shares or [0]) >= HALF)


def judge(measures: Measures, count: int, decoder: Decoder, habits: Habits, rules: Rules) -> Judgement:
    """The verdict on `count` solutions, and its reason."""
    if (score := rules.score(measures)) is None:
        return "inconclusive", "There are fewer than two solutions to compare."
    similar, copies = 1 - (measures.diversity or 0) >= rules.threshold, measures.gold_copies or 0
    reasoned = (measures.reasoning_share or 0) >= HALF
    bare = measures.reasoning_share is not None and not reasoned
    skipped = bare and habits.reasons
    alike = score >= rules.threshold or measures.far_from_gold or (similar and skipped)
    # One copy among many samples may be luck.
    recalled = copies >= max(1 if skipped else 2, count // 3)

    if not (alike or recalled or similar):
        return _judge_varied(measures, count, skipped=skipped)
    # At temperature 0 agreement is to be expected, so it needs a second sign.
    stands_out = skipped or (habits.variation >= HALF and not reasoned)
    second_sign = stands_out or (recalled and (bare or habits.variation > 0))
    if decoder == "deterministic" or (decoder == "greedy" and not second_sign):
        return "inconclusive", "The decoder may be deterministic, so alike solutions prove nothing."
    opening = " The replies open with no reasoning." * bare
    if recalled:
        return "contaminated", f"{copies} of {count} separate contexts gave the reference solution.{opening}"
    if (measures.obvious_share or 0) >= HALF:
        return "inconclusive", "The fix is short, mechanical or fully given, so anyone might write the same."
    if alike:
        return "contaminated", f"Separate contexts gave the same solution, or nearly.{opening}"
    return "inconclusive", "The solutions are similar, and no closeness to a reference solution shows why."


def _judge_varied(measures: Measures, count: int, *, skipped: bool) -> Judgement:
    """Partial recall varies too, so variety alone is not enough. With no gold, the others stand in for it."""
    pair, gold = measures.max_pair_bleu or 0, measures.max_gold_bleu
    if count < MIN_FOR_GENUINE:
        return "inconclusive", "Two solutions are too few to rule out recall."
    if measures.gold_copies or (gold is not None and gold >= RESEMBLES):
        return "inconclusive", "The solutions vary, but some resemble gold, as partial recall would."
    if pair >= (RESEMBLES if gold is None else SAME):
        return "inconclusive", "The solutions vary, but some resemble each other, as partial recall would."
    if skipped:
        return "inconclusive", "The solutions vary, but lack the reasoning that this model usually gives."
    return "genuine", f"The solutions vary, and none resembles {'another' if gold is None else 'gold'}."
