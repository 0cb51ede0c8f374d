"""Finds the answer that the working reaches, which may differ from the one that the trace reports."""

from dataclasses import dataclass

from rafs.derivation.graph import Derivation
from rafs.derivation.miscopy import is_miscopy
from rafs.derivation.replay import Replay
from rafs.derivation.values import WORKED, Value, ancestry
from rafs.maths import show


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
    """The refuted claims are all on the route to the answer, and correcting them leaves it the same."""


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
    miscopied = bool(conclusion and last and is_miscopy(derivation, conclusion, last))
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
    # Errors cancel only if correcting them moves a value, and a route with no gap still gives this number.
    has_gap = any(value.origin in ("inferred", "nowhere") for value in answer_ancestors)
    survives = bool(follows and held and changes) and not has_gap and reached.number is not None
    return DerivedAnswer(reached, derived, derived if sure else None, miscopied, survives)


def _last_result(derivation: Derivation) -> Value | None:
    """The last result before any self-check. An inferred answer is skipped, as it may match by chance."""
    work = [v for v in derivation.work if v is not derivation.conclusion or v.origin in WORKED]
    results = [value for value in work if not value.sentence.announces_check] or work
    return results[-1] if results else None
