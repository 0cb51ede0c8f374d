"""The two stages of training: the operation networks, and then the trees that read their scores."""

import hashlib
import random
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rafs.models import Embedder
from rafs.verifiers.hazards import HazardModels
from rafs.verifiers.operations import ContextualVectors, OperationModel, TrainedNetwork
from verifiers import corpus, operation_labels
from verifiers.adversarial import fit_support_against_search
from verifiers.data import problem_key
from verifiers.fit import fit_models
from verifiers.operation_network import common_words, fit_network, static_vectors
from verifiers.records import records_of

EPOCHS = 10
FINAL_EPOCHS = 3
HELD_OUT = 3
"""One problem in this many is kept from the networks at first, for the trees to be fitted on."""


def is_held_out(key: str) -> bool:
    """The first byte of the hash splits dev from test, so this takes the second."""
    return hashlib.sha256(key.encode()).digest()[1] % HELD_OUT == 0


class Networks(NamedTuple):
    """One operation network at two stages of its training."""

    held_out: TrainedNetwork
    seen: set[str]
    """The keys of the problems that it was fitted on by then."""
    final: TrainedNetwork


def train_network(data: Path, embedding: str, is_static: bool) -> Networks:
    """Fit a network without the held-out problems, and then train it on with all of them."""
    embedder, rng = Embedder(embedding), random.Random(0)
    embedder.embed_tokens = cache(embedder.embed_tokens)
    labelled = (
        operation_labels.label_graph(solved, rng) for solved in operation_labels.solved_problems(data)
    )
    graphs = [graph for graph in labelled if graph]
    words, static = common_words(graphs), static_vectors(embedder, graphs) if is_static else None
    vectors = static or ContextualVectors(embedder)
    seen = [graph for graph in graphs if not is_held_out(graph.key)]
    first = fit_network(seen, words, vectors, EPOCHS)
    final = fit_network(graphs, words, vectors, FINAL_EPOCHS, first)
    keys = {graph.key for graph in seen}
    return Networks(TrainedNetwork(first, words, static), keys, TrainedNetwork(final, words, static))


def train_trees(data: Path, embedding: str, members: list[Networks]) -> HazardModels:
    """Fit the trees on problems that the networks have not seen, so that they learn how far to trust them."""
    model = OperationModel([networks.held_out for networks in members], Embedder(embedding))
    unseen = [
        problem for problem in corpus.problems(data) if problem_key(problem.text) not in members[0].seen
    ]
    records = [record for problem in unseen for record in records_of(problem, model)]
    print(dict(Counter(record.source for record in records)), flush=True)
    return fit_models(records, fit_support_against_search(records, unseen, model))
