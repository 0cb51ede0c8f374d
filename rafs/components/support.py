"""Support: whether the working entails the answer, and whether the answer moves when the working does."""

import math
from collections.abc import Sequence

from rafs.derivation import WORKED, Derivation, DerivedAnswer
from rafs.result import Counterfactual

UNMEASURED = 0.1
"""Support that can't be measured counts as this, so that hiding the working doesn't pay."""
MISCOPIED = 0.05
UNREACHED = 0.3
"""Entailment of an answer that the graph doesn't reach, when no model reads the prose."""
MOST_FROM_PROSE = 0.7
"""A language model's word for it never counts as much as working that was followed."""
GAP = 0.8
"""What is left of entailment for each number on the way to the answer that has no working."""
MAX_GAPS = 4
PREMISE_CHARACTERS = 500


def prose_question(derivation: Derivation, derived: DerivedAnswer) -> tuple[str, str] | None:
    """The premise and hypothesis for an entailment model, where the conclusion is drawn in prose."""
    conclusion, sentences = derivation.conclusion, derivation.passage.sentences
    closing = derivation.closing
    if (
        conclusion is None
        or closing is None
        or derived.miscopied
        or conclusion.origin in (*WORKED, "inferred")
    ):
        return None
    text = derivation.trace.text
    premise = " ".join(
        text[sentence.start : sentence.end]
        for sentence in sentences[max(closing.index - 8, 0) : closing.index]
    )
    return (premise[-PREMISE_CHARACTERS:], text[closing.start : closing.end]) if premise else None


def entailment(derivation: Derivation, derived: DerivedAnswer, from_prose: float | None) -> float:
    """How surely the answer follows from the working, taking the working as valid."""
    if derived.miscopied:
        return MISCOPIED
    if derivation.conclusion is None or derived.reached is not derivation.conclusion:
        return UNREACHED if from_prose is None else UNMEASURED + (MOST_FROM_PROSE - UNMEASURED) * from_prose
    gaps = sum(value.origin in ("inferred", "nowhere") for value in derivation.answer_ancestors)
    return GAP ** min(gaps, MAX_GAPS)


def support(entailed: float, counterfactuals: Sequence[Counterfactual]) -> float | None:
    """The geometric mean of entailment and mean sensitivity. A generator's evidence outranks replay's."""
    observed = [edit for edit in counterfactuals if edit.method == "generator"] or counterfactuals
    if not observed:
        return None
    sensitivity = sum(edit.sensitivity for edit in observed) / len(observed)
    return math.sqrt(entailed * max(sensitivity, UNMEASURED))
