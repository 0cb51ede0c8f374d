"""Trains the built-in verifier for both presets, sets its thresholds and writes its manifest.

It fits on `train/`, sets the thresholds on `dev/`, never reads `test/`, and is seeded.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from joblib import Memory, Parallel, delayed, parallel_config

from rafs.config import Config, Models, Preset
from rafs.gc_tuning import infrequent_gc
from rafs.models import Encoder
from rafs.verifiers.checkpoint import BUNDLED, Checkpoint, EncoderEntry, Manifest, PresetEntry, feature_names
from rafs.verifiers.hazards import HazardModels
from rafs.verifiers.operations import OperationModel
from verifiers import corpus, operation_labels, thresholds
from verifiers.adversarial import fit_support_against_search
from verifiers.data import arguments, path_of, problem_key
from verifiers.distillation import (
    DEFAULT_STUDENT,
    FAST_STUDENT,
    TEACHER,
    Networks,
    encode_problems,
    teach,
    train_student,
)
from verifiers.fit import fit_models
from verifiers.problem_model import fit_problem_model
from verifiers.records import records_of

T = TypeVar("T")


def train(data: Path, teacher: str, encoder: str, checkpoints: Memory) -> dict[Preset, Checkpoint]:
    """The network of `fast` reads static word vectors, and that of `default` the encoder's."""
    halves = _in_parallel(checkpoints.cache(encode_problems), (data, teacher, 0, 2), (data, teacher, 1, 2))
    [lessons] = _in_parallel(checkpoints.cache(teach), (data, halves.pop() | halves.pop()))
    students = _in_parallel(
        checkpoints.cache(train_student),
        (data, lessons, Models().embedding, FAST_STUDENT),
        (data, lessons, encoder, DEFAULT_STUDENT),
    )
    models = _in_parallel(checkpoints.cache(train_trees), *((data, encoder, own) for own in students))
    fast, default = (Checkpoint(trees, own.final) for trees, own in zip(models, students, strict=True))
    return {"fast": fast, "default": default}


def train_trees(data: Path, encoder: str, networks: Networks) -> HazardModels:
    """Fit the trees on problems that the network has not seen, so that they learn how far to trust it."""
    model = OperationModel(networks.held_out, Encoder(encoder))
    unseen = [problem for problem in corpus.problems(data) if problem_key(problem.text) not in networks.seen]
    records = [record for problem in unseen for record in records_of(problem, model)]
    print(dict(Counter(record.source for record in records)), flush=True)
    return fit_models(records, fit_problem_model(data), fit_support_against_search(records, unseen, model))


def _in_parallel(function: Callable[..., T], *calls: tuple[object, ...]) -> list[T]:
    """Each call in a process of its own, on one thread, so that the order of a sum never changes."""
    with parallel_config("loky", inner_max_num_threads=1):
        return list(Parallel(2)(delayed(_run)(function, *call) for call in calls))


def _run(function: Callable[..., T], *arguments: object) -> T:
    with infrequent_gc():
        return function(*arguments)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--output", type=Path, default=BUNDLED, help="the folder for the weights")
    parser.add_argument("--encoder", default=Models().encoder, help="what `default` reads problems with")
    parser.add_argument("--teacher", default=TEACHER, help="the larger encoder that both presets learn from")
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
        trained = train(data, options.teacher, options.encoder, Memory(options.checkpoints, verbose=0))
        entries = {
            name: PresetEntry(sha256=checkpoint.save(folder, name), accept=100, step=0)
            for name, checkpoint in trained.items()
        }
        fitted = _hashes(data, [f"train/{name}" for name in (*operation_labels.FILES, *corpus.FILES)])
        encoder = EncoderEntry.of(Encoder(options.encoder))
        manifest = Manifest(encoder=encoder, presets=entries, data=fitted, features=feature_names())
        # The weights are safe from here on, and accept nothing until thresholds are set.
        manifest.save(folder)
    manifest.data |= _hashes(data, thresholds.files(data))
    models = Models(builtin=str(folder), encoder=manifest.encoder.name)
    for name, entry in manifest.presets.items():
        entry.accept, entry.step = thresholds.choose(data, Config(preset=name, models=models))
        print(f"{name}: accept from {entry.accept:g}, name a step under {entry.step:g}", flush=True)
    manifest.save(folder)


def _hashes(data: Path, names: Iterable[str]) -> dict[str, str]:
    return {name: hashlib.sha256(path_of(data, name).read_bytes()).hexdigest() for name in sorted(names)}


if __name__ == "__main__":
    main()
