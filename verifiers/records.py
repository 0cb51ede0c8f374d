"""Turns training traces into the features and labels that the models are fitted on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rafs.config import Preset
from rafs.verifiers.features import Features, Route, extract
from rafs.verifiers.features.samples import ValuePath
from rafs.verifiers.features.sentences import SentenceLayout
from rafs.verifiers.operations import OperationModel
from verifiers import corpus
from verifiers.data import problem_key


class Record(NamedTuple):
    """An example, cut down to what a fit needs."""

    source: str
    problem: str
    features: dict[Preset, Features]
    blamed: list[int]
    """The claims among which the first error lies. There are none in a valid trace."""
    path: ValuePath
    layout: SentenceLayout
    error: Sequence[int]
    """The sentences among which the first error lies."""


def records_of(problem: corpus.Problem, models: Mapping[Preset, OperationModel]) -> list[Record]:
    """The records of a problem's real and built traces."""
    records = []
    for example in corpus.examples(problem):
        route = Route(example.derivation)
        if not route.claims:
            continue
        features = {
            preset: extract(route, model.score(example.derivation.problem, route.givens, route.values))
            for preset, model in models.items()
        }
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
                SentenceLayout.of(route),
                example.error,
            )
        )
    return records
