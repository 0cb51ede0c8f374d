"""Features of sentences, for placing a trace's risk among its steps. They can't change its score."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rafs.verifiers.features.route import Route
from rafs.verifiers.features.wording import CueFeatures, cue_features

UNCLAIMED_HAZARD = 1e-4
"""The hazard of a sentence in no claim, such as a correct self-check."""


class SentenceFeatures(NamedTuple):
    log_hazard: float
    hazard_share: float
    hazard_before: float
    hazard_just_after: float
    values_stated: int
    sentences_to_claim: int
    numbers_mentioned: int
    formulas: int
    words: int
    is_prose_claim: bool
    repeats: bool
    step: int
    steps_after: int
    claims_before: int


SENTENCE_FEATURES = (*SentenceFeatures._fields, *CueFeatures._fields)


def sentence_table(route: Route, hazards: Sequence[float]) -> NDArray[np.float32]:
    """One row a sentence. The first column is the log of its even share of its claims' `hazards`."""
    derivation = route.derivation
    sentences = derivation.passage.sentences
    shares, distance = [UNCLAIMED_HAZARD] * len(sentences), [0] * len(sentences)
    for claim, hazard in zip(route.claims, hazards, strict=True):
        # The claims of one sentence share its lead-in. Only the first is given it, which keeps this linear.
        own = claim.sentences if claim.prose or claim.value is None else claim.sentences[-1:]
        is_proved = any(finding.stands_refuted for finding in claim.findings)
        for sentence in own[-1:] if is_proved else own:
            shares[sentence.index] += hazard / (1 if is_proved else len(own))
            distance[sentence.index] = own[-1].index - sentence.index
    stated = Counter(value.sentence.index for value in route.values)
    mentioned = Counter(mention.sentence.index for mention in derivation.mentions)
    prose = {sentence for claim in route.claims for sentence in claim.prose}
    total, before, claims, rows = math.fsum(shares), 0.0, 0, []
    for at, sentence in enumerate(sentences):
        features = SentenceFeatures(
            log_hazard=math.log(shares[at]),
            hazard_share=shares[at] / total,
            hazard_before=before / total,
            hazard_just_after=sum(shares[at + 1 : at + 4]) / total,
            values_stated=stated[at],
            sentences_to_claim=distance[at],
            numbers_mentioned=mentioned[at],
            formulas=len(sentence.chains),
            words=len(sentence.words),
            is_prose_claim=sentence in prose,
            repeats=sentence.repeats,
            step=sentence.step,
            steps_after=sentences[-1].step - sentence.step,
            claims_before=claims,
        )
        rows.append(features + cue_features([sentence]))
        before, claims = before + shares[at], claims + stated[at]
    return np.array(rows, dtype=np.float32).reshape(len(sentences), len(SENTENCE_FEATURES))
