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


class SentenceFeatures(NamedTuple):
    characters: int
    words: int
    problem_words: int
    formulas: int
    relations: int
    has_variables: bool
    introduces: bool
    plans: bool
    infers: bool
    explains: bool
    concludes: bool
    recalls: bool


SITE_FEATURES = (
    "sites_of_claim",
    "sites_to_claim",
    "new_words",
    *SentenceFeatures._fields,
    *(f"sentence_{name}" for name in CueFeatures._fields),
)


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
    """A sentence with many values leads up to many claims, and is read once."""
    seen = set(route.problem_topic)
    read: dict[Sentence, tuple[float, ...]] = {}
    for lead in leads:
        for at, sentence in enumerate(lead):
            new_words = 0
            if sentence not in read:
                about = topic(sentence.words)
                read[sentence] = _sentence_features(sentence, about & route.problem_topic) + cue_features(
                    [sentence]
                )
                new_words = len(about - seen)
                seen |= about
            yield len(lead), len(lead) - 1 - at, new_words, *read[sentence]


def _sentence_features(sentence: Sentence, problem_words: frozenset[str]) -> SentenceFeatures:
    words, chains = sentence.words, sentence.chains
    return SentenceFeatures(
        characters=len(sentence.lower),
        words=len(words),
        problem_words=len(problem_words),
        formulas=len(chains),
        relations=sum(len(one.relations) for one in chains),
        has_variables=any(one.sides[0].variables for one in chains),
        introduces=sentence.lower.rstrip("* ").endswith(":"),
        plans=not _PLANS.isdisjoint(words),
        infers=not _INFERS.isdisjoint(words),
        explains=not _EXPLAINS.isdisjoint(words),
        concludes=not _CONCLUDES.isdisjoint(words),
        recalls=not _RECALLS.isdisjoint(words),
    )
