"""Trains the built-in verifier for both presets, sets its thresholds and writes its manifest.

It fits on `train/`, sets the thresholds on `dev/`, never reads `test/`, and is seeded.
"""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from joblib import Memory, Parallel, delayed, parallel_config

from rafs.config import Config, Models, Preset
from rafs.gc_tuning import infrequent_gc
from rafs.verifiers.checkpoint import BUNDLED, Checkpoint, Manifest, PresetEntry, feature_names
from verifiers import corpus, operation_labels, thresholds
from verifiers.data import arguments, path_of
from verifiers.stages import Networks, train_network, train_trees

T = TypeVar("T")


def train(data: Path, embedding: str, checkpoints: Memory) -> dict[Preset, Checkpoint]:
    """`fast` has a network on static word vectors. `default` averages it with one on contextual vectors."""
    static, contextual = _in_parallel(
        checkpoints.cache(train_network), (data, embedding, True), (data, embedding, False)
    )
    members: dict[Preset, list[Networks]] = {"fast": [static], "default": [static, contextual]}
    models = _in_parallel(
        checkpoints.cache(train_trees), *((data, embedding, own) for own in members.values())
    )
    return {
        preset: Checkpoint(trees, [networks.final for networks in own])
        for (preset, own), trees in zip(members.items(), models, strict=True)
    }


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
    parser.add_argument("--checkpoints", type=Path, help="keep each finished stage here, to resume from")
    options = parser.parse_args()
    data, folder = options.data, options.output

    if options.thresholds_only:
        manifest = Manifest.load(folder)
    else:
        folder.mkdir(parents=True, exist_ok=True)
        entries = {
            name: PresetEntry(sha256=checkpoint.save(folder, name), accept=100, step=0)
            for name, checkpoint in train(
                data, options.embedding, Memory(options.checkpoints, verbose=0)
            ).items()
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
