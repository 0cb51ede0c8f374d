"""Trains the built-in verifier for both presets, sets its thresholds and writes its manifest.

It fits on `train/`, sets the thresholds on `dev/`, never reads `test/`, and is seeded.
"""

import gc
import hashlib
import random
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import get_args

import torch
from joblib import Parallel, delayed

from rafs.config import Config, Models, Preset
from rafs.models import Embedder
from rafs.verifiers.checkpoint import BUNDLED, Checkpoint, Manifest, PresetEntry, feature_names
from rafs.verifiers.operations import ContextualVectors, OperationModel
from verifiers import corpus, operation_labels, thresholds
from verifiers.data import arguments, path_of, problem_key
from verifiers.fit import fit_models
from verifiers.operation_network import common_words, fit_network, static_vectors
from verifiers.records import records_of

EPOCHS = 10
FINAL_EPOCHS = 4
HELD_OUT = 3
"""One problem in this many is kept from the network at first, so that the trees see its scores on new problems."""


def is_held_out(key: str) -> bool:
    """The first byte of the hash splits dev from test, so this takes the second."""
    return hashlib.sha256(key.encode()).digest()[1] % HELD_OUT == 0


def train(data: Path, preset: Preset, embedder: Embedder) -> Checkpoint:
    """Fit the network, then the trees on problems that it has not seen, then the network on every problem."""
    torch.set_num_threads(
        1
    )  # The order of a sum then never changes, and the other core trains the other preset.
    gc.set_threshold(200_000, 50, 1000)  # Millions of small objects stay alive to the end.
    embedder.embed_tokens = cache(embedder.embed_tokens)
    rng = random.Random(0)
    labelled = (
        operation_labels.label_graph(solved, rng) for solved in operation_labels.solved_problems(data)
    )
    graphs = [graph for graph in labelled if graph]
    words = common_words(graphs)
    static = static_vectors(embedder, graphs) if preset == "fast" else None
    vectors = static or ContextualVectors(embedder)

    seen = [graph for graph in graphs if not is_held_out(graph.key)]
    network = fit_network(seen, words, vectors, EPOCHS)
    model, keys = OperationModel(network, words, vectors), {graph.key for graph in seen}
    unseen = [problem for problem in corpus.problems(data) if problem_key(problem.text) not in keys]
    records = [record for problem in unseen for record in records_of(problem, {preset: model})]
    print(preset, dict(Counter(record.source for record in records)), flush=True)
    models = fit_models(records, preset)
    return Checkpoint(models, fit_network(graphs, words, vectors, FINAL_EPOCHS, network), words, static)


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
    data, folder, presets = options.data, options.output, get_args(Preset)

    if options.thresholds_only:
        manifest = Manifest.load(folder)
    else:
        folder.mkdir(parents=True, exist_ok=True)
        trained = Parallel(len(presets))(
            delayed(train)(data, name, Embedder(options.embedding)) for name in presets
        )
        entries = {
            name: PresetEntry(sha256=checkpoint.save(folder, name), accept=100, step=0)
            for name, checkpoint in zip(presets, trained, strict=True)
        }
        fitted = _hashes(data, [f"train/{name}" for name in (*operation_labels.FILES, *corpus.FILES)])
        manifest = Manifest(
            embedding=options.embedding, presets=entries, data=fitted, features=feature_names()
        )
        manifest.save(
            folder
        )  # The weights are safe from here on, and accept nothing until thresholds are set.
    manifest.data |= _hashes(data, thresholds.files(data))
    for name, entry in manifest.presets.items():
        models = Models(builtin=str(folder), embedding=manifest.embedding)
        entry.accept, entry.step = thresholds.choose(data, Config(preset=name, models=models))
        print(f"{name}: accept from {entry.accept:g}, name a step under {entry.step:g}")
    manifest.save(folder)


def _hashes(data: Path, names: Iterable[str]) -> dict[str, str]:
    return {name: hashlib.sha256(path_of(data, name).read_bytes()).hexdigest() for name in sorted(names)}


if __name__ == "__main__":
    main()
