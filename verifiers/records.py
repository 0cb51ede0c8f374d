"""Turns training traces into the features and labels that the models are fitted on."""

from random import Random
from typing import NamedTuple

from rafs.verifiers.features import Features, Route, extract
from rafs.verifiers.features.samples import ValuePath
from rafs.verifiers.operations import OperationModel
from verifiers import corpus
from verifiers.data import problem_key

WORDLESS_SHARE = 0.08
"""The share of traces whose words are hidden, so that the models learn to judge other languages."""


class Record(NamedTuple):
    """An example, cut down to what a fit needs."""

    source: str
    problem: str
    features: Features
    blamed: list[int]
    """The claims among which the first error lies. There are none in a valid trace."""
    path: ValuePath


def records_of(problem: corpus.Problem, model: OperationModel) -> list[Record]:
    """The records of a problem's real and built traces."""
    records, rng = [], Random(problem.text)
    for example in corpus.examples(problem):
        route = Route(example.derivation)
        if not route.claims:
            continue
        features = extract(route, *model.score_all([route.working]))
        if rng.random() < WORDLESS_SHARE:
            features = features.without_words()
        error = set(example.error)
        blamed = [
            at for at, claim in enumerate(route.claims) if any(s.index in error for s in claim.sentences)
        ]
        records.append(
            Record(
                example.source,
                problem_key(problem.text),
                features,
                blamed or [len(route.claims) - 1] * bool(error),
                ValuePath.of(route),
            )
        )
    return records
