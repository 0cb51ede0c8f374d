"""A folder of weights for the built-in verifier: a manifest, and one `.npz` file for each preset."""

import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from rafs.config import Preset
from rafs.errors import ModelError
from rafs.models import Encoder
from rafs.verifiers.boosted_trees import BoostedTrees
from rafs.verifiers.features import HAZARD_FEATURES, SUPPORT_FEATURES
from rafs.verifiers.features.samples import SAMPLE_FEATURES
from rafs.verifiers.hazards import ClaimModel, HazardModels
from rafs.verifiers.locator import LOCATOR_FEATURES, SAMPLE_LOCATOR_FEATURES
from rafs.verifiers.operations import StaticVectors, TrainedNetwork
from rafs.verifiers.operations.graph import OPERATIONS, SHARED_LEAVES, PairFeatures
from rafs.verifiers.operations.problem import TokenFeatures
from rafs.verifiers.problem_model import ProblemModel

BUNDLED = Path(__file__).parent / "weights"
MANIFEST = "manifest.json"
Arrays = dict[str, NDArray[Any]]


def feature_names() -> dict[str, list[str]]:
    """The inputs that this code gives each model, in order."""
    return {
        "alone": [*HAZARD_FEATURES],
        "with_samples": [*SAMPLE_FEATURES],
        "unsupported": [*SUPPORT_FEATURES],
        "locator": [*LOCATOR_FEATURES],
        "locator_with_samples": [*SAMPLE_LOCATOR_FEATURES],
        "network": [*TokenFeatures._fields, *PairFeatures._fields, *OPERATIONS, *SHARED_LEAVES],
    }


class PresetEntry(BaseModel):
    """One preset's file, and the thresholds that were set for it."""

    sha256: str
    accept: float
    step: float


class EncoderEntry(BaseModel):
    """The model whose token vectors the `default` network reads."""

    name: str
    probe: list[float]
    """The start of its vector for one word, by which a copy under another name is known."""

    @classmethod
    def of(cls, encoder: Encoder) -> "EncoderEntry":
        [tokens] = encoder.encode(["Ann has 3 boxes of pens."])
        return cls(name=encoder.name, probe=[round(cell, 2) for cell in tokens.vectors[0, :16].tolist()])

    def check(self, encoder: Encoder) -> None:
        """Raise `ModelError` for any other model, whose vectors would mean nothing to the network."""
        if encoder.name != self.name and not np.allclose(self.of(encoder).probe, self.probe, atol=0.15):
            raise ModelError(
                f"The built-in verifier's weights were trained to read '{self.name}', and models.encoder,"
                f" '{encoder.name}', is no copy of it."
            )


class Manifest(BaseModel):
    """What a folder of weights was trained on and for."""

    encoder: EncoderEntry
    presets: dict[Preset, PresetEntry]
    data: dict[str, str]
    """The SHA-256 of each file that the weights were fitted on, or the thresholds set on."""
    features: dict[str, list[str]]

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        """Read a folder's manifest. Weights for other features than this code's raise `ModelError`."""
        try:
            manifest = cls.model_validate_json(_read(folder / MANIFEST))
        except ValidationError as error:
            raise ModelError(f"{folder / MANIFEST} is no manifest: {error}") from None
        for model, names in feature_names().items():
            if (trained := manifest.features.get(model, [])) != names:
                differing = ", ".join(sorted(set(names) ^ set(trained))[:5]) or "their order"
                raise ModelError(
                    f"The weights in {folder} were trained on other features than this rafs gives the model"
                    f" '{model}' ({differing}). Train them again with `python -m verifiers.train DATA`."
                )
        return manifest

    def save(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(self.model_dump_json(indent=1) + "\n", encoding="utf-8")


@dataclass(frozen=True)
class Checkpoint:
    """The weights of one preset."""

    models: HazardModels
    network: TrainedNetwork

    @classmethod
    def load(cls, folder: Path, preset: Preset, manifest: Manifest) -> "Checkpoint":
        """Read a preset's file. One that the manifest does not vouch for raises `ModelError`."""
        path = folder / f"{preset}.npz"
        content = _read(path)
        if (
            preset not in manifest.presets
            or hashlib.sha256(content).hexdigest() != manifest.presets[preset].sha256
        ):
            raise ModelError(f"{path} is not the file that its manifest describes.")
        groups: dict[str, dict[str, NDArray[Any]]] = {}
        for key, array in np.load(io.BytesIO(content)).items():
            group, name = key.split(".")
            groups.setdefault(group, {})[name] = array
        network, problems = _network(groups.pop("network")), groups.pop("problems")
        trees = {name: BoostedTrees(**arrays) for name, arrays in groups.items()}
        problem_model = ProblemModel(_words(problems["words"]), problems["weights"])
        alone = ClaimModel(problem_model, trees.pop("general"), trees.pop("competition"))
        return cls(HazardModels(alone, **trees), network)

    def save(self, folder: Path, preset: Preset) -> str:
        """Write a preset's file, and return its SHA-256 for the manifest."""
        problems, models = self.models.alone.problems, vars(self.models) | vars(self.models.alone)
        groups = {name: vars(model) for name, model in models.items() if isinstance(model, BoostedTrees)}
        groups["problems"] = {"words": _joined(problems.words), "weights": problems.weights}
        groups["network"] = _arrays(self.network)
        arrays = {f"{group}.{name}": array for group, own in groups.items() for name, array in own.items()}
        path = folder / f"{preset}.npz"
        np.savez_compressed(path, allow_pickle=False, **arrays)
        return hashlib.sha256(path.read_bytes()).hexdigest()


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"can't load the built-in verifier's weights: {error}") from None


def _joined(words: Sequence[str]) -> NDArray[np.bytes_]:
    """A list of words is stored as one string of bytes."""
    return np.array(" ".join(words).encode())


def _words(joined: NDArray[np.bytes_]) -> list[str]:
    return joined.item().decode().split()


def _arrays(network: TrainedNetwork) -> Arrays:
    arrays: Arrays = {**network.weights, "learned_words": _joined(network.learned_words)}
    if static := network.static_vectors:
        arrays |= {"static_words": _joined(static.words), "static_table": static.table}
    return arrays


def _network(arrays: Arrays) -> TrainedNetwork:
    learned, static = _words(arrays.pop("learned_words")), None
    if "static_table" in arrays:
        static = StaticVectors(_words(arrays.pop("static_words")), arrays.pop("static_table"))
    return TrainedNetwork(arrays, learned, static)
