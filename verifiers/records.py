"""Turns training traces into the features and labels that the models are fitted on."""

from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rafs.verifiers.features import Features, Route, extract
from rafs.verifiers.features.sites import Sites
from rafs.verifiers.features.value_path import ValuePath
from rafs.verifiers.operations import OperationModel
from verifiers import corpus
from verifiers.data import problem_key

WORDLESS_SHARE = 0.08
"""The share of traces whose words are hidden, so that the models learn to judge other languages."""


class Located(NamedTuple):
    """The sites of a trace whose wrong step is labelled."""

    sites: Sites
    is_wrong: NDArray[np.bool_]


class Record(NamedTuple):
    """An example, cut down to what a fit needs."""

    source: str
    problem: str
    features: Features
    blamed: list[int]
    """The claims among which the first error lies. There are none in a valid trace."""
    path: ValuePath
    located: Located | None = None


def records_of(problem: corpus.Problem, model: OperationModel) -> list[Record]:
    """The records of a problem's real and built traces."""
    rng = Random(problem.text)
    records = filter(None, (record_of(example, model) for example in corpus.examples(problem)))
    return [
        one._replace(features=one.features.without_words()) if rng.random() < WORDLESS_SHARE else one
        for one in records
    ]


def record_of(example: corpus.Example, model: OperationModel) -> Record | None:
    """The record of one trace, or `None` if it has no sentence."""
    route, error = Route(example.derivation), set(example.error)
    if not route.claims:
        return None
    blamed = [at for at, claim in enumerate(route.claims) if any(s.index in error for s in claim.sentences)]
    return Record(
        example.source,
        problem_key(example.derivation.problem.text),
        extract(route, *model.score_all([route.working])),
        blamed or [len(route.claims) - 1] * bool(error),
        ValuePath.of(route),
        _located(route, example.error[0]) if example.is_located else None,
    )


def _located(route: Route, sentence: int) -> Located | None:
    """A label teaches nothing if its step holds every site, or none."""
    sites = Sites.of(route)
    is_wrong = sites.steps == route.derivation.passage.sentences[sentence].step
    return Located(sites, is_wrong) if 0 < is_wrong.sum() < len(is_wrong) else None
