"""The sentences in which a trace's first error may lie, and what tells them apart.

A wrong value is often set up in the prose before it, so each sentence that leads up to a claim is a site.
These features choose among the sites of one trace. They never reach its score, so they may read its style.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rafs.derivation import Sentence
from rafs.derivation.quantities import topic
from rafs.maths.words import word_set
from rafs.verifiers.features.route import Route
from rafs.verifiers.features.wording import CueFeatures, cue_features

_PLANS = word_set("need let first next now calculate find determine solve compute step steps")
_INFERS = word_set("therefore thus so hence means implies gives")
_EXPLAINS = word_set("since because as")
_CONCLUDES = word_set("answer boxed final finally")
_RECALLS = word_set("given know told problem states")


class SiteFeatures(NamedTuple):
    sites_of_claim: int
    sites_to_claim: int
    characters: int
    words: int
    problem_words: int
    new_words: int
    formulas: int
    relations: int
    has_variables: bool
    introduces: bool
    plans: bool
    infers: bool
    explains: bool
    concludes: bool
    recalls: bool


SITE_FEATURES = (*SiteFeatures._fields, *(f"sentence_{name}" for name in CueFeatures._fields))


class Sites(NamedTuple):
    """One entry a site."""

    claims: NDArray[np.int64]
    """The index of the claim that it leads up to."""
    steps: NDArray[np.int64]
    table: NDArray[np.float32]
    """The columns are `SITE_FEATURES`."""

    @classmethod
    def of(cls, route: Route) -> "Sites":
        """The sites of a trace that has at least one sentence. A refuted claim has only its own."""
        leads = [
            claim.sentences[-1:] if any(one.stands_refuted for one in claim.findings) else claim.sentences
            for claim in route.claims
        ]
        cells = np.fromiter(chain.from_iterable(_rows(route, leads)), np.float32)
        return cls(
            np.repeat(np.arange(len(leads)), list(map(len, leads))),
            np.array([sentence.step for lead in leads for sentence in lead]),
            cells.reshape(-1, len(SITE_FEATURES)),
        )


def _rows(route: Route, leads: list[list[Sentence]]) -> Iterator[tuple[float, ...]]:
    seen = set(route.problem_topic)
    for lead in leads:
        for at, sentence in enumerate(lead):
            words, about = sentence.words, topic(sentence.words)
            yield SiteFeatures(
                sites_of_claim=len(lead),
                sites_to_claim=len(lead) - 1 - at,
                characters=len(sentence.lower),
                words=len(words),
                problem_words=len(about & route.problem_topic),
                new_words=len(about - seen),
                formulas=len(sentence.chains),
                relations=sum([len(one.relations) for one in sentence.chains]),
                has_variables=any(one.sides[0].variables for one in sentence.chains),
                introduces=sentence.lower.rstrip("* ").endswith(":"),
                plans=not _PLANS.isdisjoint(words),
                infers=not _INFERS.isdisjoint(words),
                explains=not _EXPLAINS.isdisjoint(words),
                concludes=not _CONCLUDES.isdisjoint(words),
                recalls=not _RECALLS.isdisjoint(words),
            ) + cue_features([sentence])
            seen |= about
