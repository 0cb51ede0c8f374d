"""Finds the answer that the working reaches, which may differ from the one that the trace reports."""

from dataclasses import dataclass

from rapidfuzz.distance import DamerauLevenshtein

from rafs.derivation.graph import Derivation, ancestry
from rafs.derivation.origins import is_common_knowledge
from rafs.derivation.replay import Replay
from rafs.derivation.values import WORKED, Value
from rafs.maths import Real, show
from rafs.maths.arithmetic import apply
from rafs.maths.words import FUNCTION_WORDS, word_set

_ANSWER_WORDS = word_set("the final answer is so thus therefore hence boxed a")


@dataclass(frozen=True, slots=True)
class DerivedAnswer:
    """The answer that the working reaches, as written and with its errors corrected."""

    reached: Value | None
    """The value that the working ends on."""
    text: str | None = None
    """That value as text, or `None` if the working reaches no answer."""
    repaired: str | None = None
    """The answer once refuted claims are corrected, or `None` if it can't be recomputed."""
    miscopied: bool = False
    """The working reaches one number and the trace reports another."""
    survives_repair: bool = False
    """The answer is known to stay the same when the refuted claims are corrected."""


def derived_answer(derivation: Derivation) -> DerivedAnswer:
    """Follow the working to its end, and again with its refuted claims corrected.

    Args:
        derivation: What `derive` returned for the trace.

    Returns:
        Both answers, and whether the trace miscopied its result.

    Example:
        >>> from rafs.derivation import Passage, derive
        >>> from rafs.reading import read_trace
        >>> problem = Passage.of_problem("13 pens cost 4 each.")
        >>> found = derived_answer(derive(problem, read_trace("13 * 4 = 56.")))
        >>> found.text, found.repaired
        ('56', '52')
    """
    conclusion = derivation.conclusion
    last = _last_result(derivation)
    miscopied = bool(conclusion and last and _is_miscopy(derivation, conclusion, last))
    follows = conclusion and not miscopied and conclusion.origin in (*WORKED, "inferred") and derivation.work
    reached = conclusion if follows else last
    if reached is None or (reached.number is None and not follows):
        return DerivedAnswer(reached)
    derived = derivation.trace.answer if follows or reached.number is None else show(reached.number)
    refuted_claims = derivation.refuted_claims
    if not refuted_claims:
        return DerivedAnswer(reached, derived, derived, miscopied)
    answer_ancestors = ancestry([reached])
    changes = Replay(derivation, answer_ancestors).repaired()
    if reached in changes:
        number = changes[reached]
        return DerivedAnswer(reached, derived, None if number is None else show(number), miscopied)
    # The answer is unchanged. That counts only if the graph holds every error, or has no gap to hide one.
    held = {finding for value in answer_ancestors for finding in value.findings}.issuperset(refuted_claims)
    sure = held or all(value.origin in ("given", "known", "computed") for value in answer_ancestors)
    return DerivedAnswer(
        reached, derived, derived if sure else None, miscopied, survives_repair=sure and bool(follows)
    )


def _last_result(derivation: Derivation) -> Value | None:
    """The last result before any self-check. An inferred answer is skipped, as it may match by chance."""
    work = [v for v in derivation.work if v is not derivation.conclusion or v.origin in WORKED]
    results = [value for value in work if not value.sentence.announces_check] or work
    return results[-1] if results else None


def _is_miscopy(derivation: Derivation, conclusion: Value, last: Value) -> bool:
    """A new number at the close is a miscopy if it is a keystroke off, or its line says nothing more."""
    closing = derivation.closing
    if conclusion.origin in WORKED or conclusion.number is None or last.number is None or closing is None:
        return False
    if _is_conversion(derivation, conclusion.number, last.number) or _counts_another_thing(conclusion, last):
        return False
    is_new = conclusion.origin in ("inferred", "nowhere")
    said = [mention.sentence.index for mention in derivation.mentions if mention.source is last]
    ended = max([last.sentence.index, *said])
    if is_new and conclusion.sentence.index <= last.sentence.index and conclusion.sentence is not closing:
        return False
    reported, reached = show(conclusion.number), show(last.number)
    one_key = DamerauLevenshtein.distance(reported, reached, score_cutoff=1) == 1
    if one_key and min(len(reported), len(reached)) > 1 and conclusion.origin == "nowhere":
        return conclusion.sentence.index - ended <= 1 or conclusion.sentence is closing
    is_bare = closing.words <= _ANSWER_WORDS and closing.index - ended <= 1
    return is_bare and (conclusion.sentence is closing or not is_new)


def _counts_another_thing(first: Value, second: Value) -> bool:
    """Such as `17 small dogs` after `12 cats`."""
    ours, theirs = (set(value.node.unit.split()) - FUNCTION_WORDS for value in (first, second))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _is_conversion(derivation: Derivation, first: Real, second: Real) -> bool:
    """Whether the two may be one quantity in two units, as 120 minutes and 2 hours are."""
    low, high = sorted((first, second))
    factor = apply("/", (high, low))
    words = derivation.problem.words, derivation.passage.words
    return isinstance(factor, int) and factor > 2 and is_common_knowledge(factor, *words)
