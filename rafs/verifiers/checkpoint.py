"""A folder of weights for the built-in verifier: a manifest, and one `.npz` file for each preset."""

import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from rafs.config import Preset
from rafs.errors import ModelError
from rafs.verifiers.boosted_trees import BoostedTrees
from rafs.verifiers.features import HAZARD_FEATURES, SUPPORT_FEATURES
from rafs.verifiers.features.samples import SAMPLE_FEATURES
from rafs.verifiers.hazards import HazardModels
from rafs.verifiers.locator import LOCATOR_FEATURES, SAMPLE_LOCATOR_FEATURES
from rafs.verifiers.operations import StaticVectors, TrainedNetwork
from rafs.verifiers.operations.graph import CONSTANTS, OPERATIONS, PairFeatures
from rafs.verifiers.operations.problem import TokenFeatures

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
        "network": [*TokenFeatures._fields, *PairFeatures._fields, *OPERATIONS, *map(str, CONSTANTS)],
    }


class PresetEntry(BaseModel):
    """One preset's file, and the thresholds that were set for it."""

    sha256: str
    accept: float
    step: float


class Manifest(BaseModel):
    """What a folder of weights was trained on and for."""

    embedding: str
    """The model whose token vectors the `default` network reads."""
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
    networks: Sequence[TrainedNetwork]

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
        models = HazardModels(*(BoostedTrees(**groups.pop(field.name)) for field in fields(HazardModels)))
        return cls(models, list(map(_network, groups.values())))

    def save(self, folder: Path, preset: Preset) -> str:
        """Write a preset's file, and return its SHA-256 for the manifest."""
        groups = {name: vars(trees) for name, trees in vars(self.models).items()}
        groups |= {f"network{at}": _arrays(network) for at, network in enumerate(self.networks)}
        arrays = {f"{group}.{name}": array for group, own in groups.items() for name, array in own.items()}
        path = folder / f"{preset}.npz"
        np.savez_compressed(path, allow_pickle=False, **arrays)
        return hashlib.sha256(path.read_bytes()).hexdigest()


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"can't load the built-in verifier's weights: {error}") from None


def _arrays(network: TrainedNetwork) -> Arrays:
    """A network as arrays. A list of words is one string of bytes."""
    arrays: Arrays = {**network.weights, "learned_words": np.array(" ".join(network.learned_words).encode())}
    if static := network.static_vectors:
        arrays |= {"static_words": np.array(" ".join(static.words).encode()), "static_table": static.table}
    return arrays


def _network(arrays: Arrays) -> TrainedNetwork:
    def words(name: str) -> list[str]:
        return list(arrays.pop(name).item().decode().split())

    static = (
        StaticVectors(words("static_words"), arrays.pop("static_table")) if "static_table" in arrays else None
    )
    return TrainedNetwork(learned_words=words("learned_words"), static_vectors=static, weights=arrays)
