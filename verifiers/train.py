"""Trains the built-in verifier for both presets, sets its thresholds and writes its manifest.

It fits on `train/`, sets the thresholds on `dev/`, never reads `test/`, and is seeded.
"""

import hashlib
import random
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from joblib import Parallel, delayed, parallel_config

from rafs.config import Config, Models, Preset
from rafs.gc_tuning import infrequent_gc
from rafs.models import Embedder
from rafs.verifiers.checkpoint import BUNDLED, Checkpoint, Manifest, PresetEntry, feature_names
from rafs.verifiers.hazards import HazardModels
from rafs.verifiers.operations import ContextualVectors, OperationModel, TrainedNetwork
from verifiers import corpus, operation_labels, thresholds
from verifiers.data import arguments, path_of, problem_key
from verifiers.fit import fit_models
from verifiers.operation_network import common_words, fit_network, static_vectors
from verifiers.records import records_of

T = TypeVar("T")

EPOCHS = 11
FINAL_EPOCHS = 4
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


def train(data: Path, embedding: str) -> dict[Preset, Checkpoint]:
    """`fast` has a network on static word vectors. `default` averages it with one on contextual vectors."""
    static, contextual = _in_parallel(train_network, (data, embedding, True), (data, embedding, False))
    members: dict[Preset, list[Networks]] = {"fast": [static], "default": [static, contextual]}
    models = _in_parallel(train_trees, *((data, embedding, own) for own in members.values()))
    return {
        preset: Checkpoint(trees, [networks.final for networks in own])
        for (preset, own), trees in zip(members.items(), models, strict=True)
    }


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
    return fit_models(records)


def _in_parallel(function: Callable[..., T], *calls: tuple[object, ...]) -> list[T]:
    """Each call in a process of its own, on one thread, so that the order of a sum never changes."""
    with parallel_config("loky", inner_max_num_threads=1):
        return list(Parallel(len(calls))(delayed(_run)(function, *call) for call in calls))


def _run(function: Callable[..., T], *arguments: object) -> T:
    with infrequent_gc():
        return function(*arguments)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--output", type=Path, default=BUNDLED, help="the folder for the weights")
    parser.add_argument(
        "--embedding", default=Models().embedding, help="the model that `default` reads problems with"
    )
    parser.add_argument(
        "--thresholds-only", action="store_true", help="keep the weights that are in the folder"
    )
    options = parser.parse_args()
    data, folder = options.data, options.output

    if options.thresholds_only:
        manifest = Manifest.load(folder)
    else:
        folder.mkdir(parents=True, exist_ok=True)
        entries = {
            name: PresetEntry(sha256=checkpoint.save(folder, name), accept=100, step=0)
            for name, checkpoint in train(data, options.embedding).items()
        }
        fitted = _hashes(data, [f"train/{name}" for name in (*operation_labels.FILES, *corpus.FILES)])
        manifest = Manifest(
            embedding=options.embedding, presets=entries, data=fitted, features=feature_names()
        )
        manifest.save(
            folder
        )  # The weights are safe from here on, and accept nothing until thresholds are set.
    manifest.data |= _hashes(data, thresholds.files(data))
    models = Models(builtin=str(folder), embedding=manifest.embedding)
    for name, entry in manifest.presets.items():
        entry.accept, entry.step = thresholds.choose(data, Config(preset=name, models=models))
        print(f"{name}: accept from {entry.accept:g}, name a step under {entry.step:g}", flush=True)
    manifest.save(folder)


def _hashes(data: Path, names: Iterable[str]) -> dict[str, str]:
    return {name: hashlib.sha256(path_of(data, name).read_bytes()).hexdigest() for name in sorted(names)}


if __name__ == "__main__":
    main()
