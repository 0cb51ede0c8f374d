"""Features of sentences, for placing a trace's risk among its steps. They can't change its score."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rafs.maths.words import word_set
from rafs.similarity import coverage
from rafs.verifiers.features.route import Route
from rafs.verifiers.features.wording import CueFeatures, cue_features

UNCLAIMED_HAZARD = 1e-4
"""The hazard of a sentence in no claim, such as a correct self-check."""
_PLANS = word_set("need want should let try start will determine")
_INFERS = word_set("since because means implies thus hence so therefore")
_RECALLS = word_set("formula theorem identity property rule law definition recall")
_REWRITES = word_set(
    "simplify simplifying simplifies expand expanding factor factoring substitute substituting combine"
    " combining rewrite rearranging solving"
)


class PlaceFeatures(NamedTuple):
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
    starts_step: bool
    is_closing: bool
    plans: bool
    infers: bool
    recalls: bool
    rewrites: bool
    from_problem: float
    unchecked_links: int
    confirmed_links: int


class HazardFeatures(NamedTuple):
    """A column each, from the sentences' even shares of their claims' hazards."""

    log_hazard: NDArray[np.float64]
    hazard_share: NDArray[np.float64]
    hazard_before: NDArray[np.float64]
    hazard_just_after: NDArray[np.float64]


SENTENCE_FEATURES = (*HazardFeatures._fields, *PlaceFeatures._fields, *CueFeatures._fields)


@dataclass(frozen=True, slots=True)
class SentenceLayout:
    """How a trace's claims lie over its sentences."""

    features: NDArray[np.float32]
    sentences: list[int]
    claims: list[int]
    shares: list[float]
    """The three lists run together: this sentence takes this share of this claim's hazard."""

    @classmethod
    def of(cls, route: Route) -> "SentenceLayout":
        derivation = route.derivation
        sentences = derivation.passage.sentences
        links, distance = [], [0] * len(sentences)
        for at, claim in enumerate(route.claims):
            is_proved = any(finding.stands_refuted for finding in claim.findings)
            own = claim.sentences[-1:] if is_proved else claim.sentences
            for sentence in own:
                links.append((sentence.index, at, 1 / len(own)))
                distance[sentence.index] = own[-1].index - sentence.index
        stated = Counter(value.sentence.index for value in route.values)
        mentioned = Counter(mention.sentence.index for mention in derivation.mentions)
        prose = {sentence for claim in route.claims for sentence in claim.prose}
        verdicts = Counter((finding.sentence.index, finding.verdict) for finding in derivation.findings)
        claims, rows = 0, []
        for at, sentence in enumerate(sentences):
            place = PlaceFeatures(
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
                starts_step=at == 0 or sentences[at - 1].step != sentence.step,
                is_closing=sentence is derivation.closing,
                plans=not _PLANS.isdisjoint(sentence.words),
                infers=not _INFERS.isdisjoint(sentence.words),
                recalls=not _RECALLS.isdisjoint(sentence.words),
                rewrites=not _REWRITES.isdisjoint(sentence.words),
                from_problem=coverage(sentence.words, derivation.problem.words),
                unchecked_links=verdicts[at, "unchecked"],
                confirmed_links=verdicts[at, "confirmed"],
            )
            rows.append(place + cue_features([sentence]))
            claims += stated[at]
        return cls(np.array(rows, dtype=np.float32), *map(list, zip(*links, strict=True)))

    def table(self, hazards: ArrayLike) -> NDArray[np.float32]:
        """One row of `SENTENCE_FEATURES` for each sentence, given the hazard of each claim."""
        taken = np.asarray(hazards)[self.claims] * self.shares
        own = UNCLAIMED_HAZARD + np.bincount(self.sentences, taken, minlength=len(self.features))
        share = own / own.sum()
        reached = share.cumsum()
        ahead = reached[np.minimum(np.arange(len(own)) + 3, len(own) - 1)]
        columns = HazardFeatures(np.log(own), share, reached - share, ahead - reached)
        return np.concatenate([np.array(columns, dtype=np.float32).T, self.features], axis=1)
