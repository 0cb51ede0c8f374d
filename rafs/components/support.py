"""Support: the evidence that the answer is derived from this problem.

It starts from the verifiers' probability of that, and falls if the working does not entail the answer, if
its prose is about something else, or if the answer stays put when the working is edited.
"""

import math
from collections.abc import Sequence

from rafs.counterfactuals.edits import STRUCTURAL
from rafs.derivation import WORKED, Derivation, DerivedAnswer, Lapse, Value
from rafs.derivation.quantities import topic
from rafs.result import Counterfactual

UNMEASURED = 0.02
"""Support that can't be measured counts as this, so that hiding the working doesn't pay."""
DETACHED = 0.005
"""The entailment of an answer that differs from the result it reports or follows a lapse, and the sensitivity
of one that no edit moves. Its square root is under the support at which a trace is called unsupported."""
PROSE_ENTAILMENT = (0.3, 0.7)
"""The range for a conclusion that is drawn in prose. Small NLI models are often wrong about maths, so the
range is narrow, and it ends short of working that was followed. With no model, the middle is taken."""
RELEVANT_COSINE = (0.25, 0.45)
"""Relevance rises from 0 to 1 between these. Nearly every real solution is above the second."""
SURE = 0.9
"""Above this probability of being derived, the numbers have settled it and the prose is not embedded."""
MIN_TOPIC_WORDS = 8
"""Working with fewer is bare maths, of which an embedding says little."""
PREMISE_CHARACTERS = 500
PREMISE_SENTENCES = 8
PROSE_CHARACTERS = 800


def prose_question(derivation: Derivation, derived: DerivedAnswer) -> tuple[str, str] | None:
    """The premise and hypothesis for an entailment model, where the conclusion is drawn in prose."""
    conclusion, closing = derivation.conclusion, derivation.closing
    if (
        conclusion is None
        or closing is None
        or derived.miscopied
        or not derivation.is_english
        or conclusion.origin in (*WORKED, "inferred")
    ):
        return None
    text, sentences = derivation.trace.text, derivation.argument
    before = [sentence for sentence in sentences if sentence.index < closing.index][-PREMISE_SENTENCES:]
    premise = " ".join(text[sentence.start : sentence.end] for sentence in before)
    return (premise[-PREMISE_CHARACTERS:], text[closing.start : closing.end]) if premise else None


def prose_to_embed(derivation: Derivation, probability: float) -> str | None:
    """The working's prose, if the probability that it is derived from the problem leaves room for doubt."""
    if not (UNMEASURED < probability < SURE and derivation.is_english):
        return None
    posed = {sentence.lower for sentence in derivation.problem.sentences}
    sentences = [sentence for sentence in derivation.argument if sentence.lower not in posed]
    if len(topic(word for sentence in sentences for word in sentence.words)) < MIN_TOPIC_WORDS:
        return None
    return " ".join(sentence.lower for sentence in sentences)[:PROSE_CHARACTERS]


def relevance(cosine: float) -> float:
    """How far prose is about a problem, from the cosine of their embeddings."""
    low, high = RELEVANT_COSINE
    return min(max((cosine - low) / (high - low), UNMEASURED), 1)


def entailment(
    derivation: Derivation, derived: DerivedAnswer, lapses: Sequence[Lapse], from_prose: float | None
) -> float:
    """How surely the answer follows from the working, taking the working as valid."""
    if derived.miscopied or lapses or _has_stray_part(derivation.conclusion):
        return DETACHED
    if derivation.conclusion is None or derived.reached is not derivation.conclusion:
        low, high = PROSE_ENTAILMENT
        return low + (high - low) * (0.5 if from_prose is None else from_prose)
    return 1


def _has_stray_part(conclusion: Value | None) -> bool:
    """Whether a list of solutions holds one that was solved for, and yet is not what the working found."""
    if conclusion is None or conclusion.origin != "nowhere":
        return False
    return any(use.source.origin == "solved" for use in conclusion.uses)


def support(derived: float, entailed: float, counterfactuals: Sequence[Counterfactual]) -> float | None:
    """The probability of being `derived`, times the geometric mean of entailment and sensitivity.

    A generator's sensitivity is its mean over the edits. Replay only asks whether any edit moves the answer,
    and can't follow one into prose, so it has no say on an answer that the graph does not entail.
    """
    if not counterfactuals:
        return None
    if observed := [edit.sensitivity for edit in counterfactuals if edit.method == "generator"]:
        sensitivity = sum(observed) / len(observed)
    else:
        sensitivity = entailed < 1 or any(edit.sensitivity >= STRUCTURAL for edit in counterfactuals)
    return derived * math.sqrt(entailed * max(sensitivity, DETACHED))
