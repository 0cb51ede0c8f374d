"""A folder of weights for the built-in verifier: a manifest, and one `.npz` file for each preset."""

import hashlib
import io
from collections.abc import Mapping, Sequence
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
from rafs.verifiers.features.sentences import SENTENCE_FEATURES
from rafs.verifiers.hazards import HazardModels
from rafs.verifiers.operations import StaticVectors
from rafs.verifiers.operations.graph import CONSTANTS, OPERATIONS, PairFeatures
from rafs.verifiers.operations.problem import TokenFeatures

BUNDLED = Path(__file__).parent / "weights"
MANIFEST = "manifest.json"
Arrays = Mapping[str, NDArray[Any]]


def feature_names() -> dict[str, list[str]]:
    """The inputs that this code gives each model, in order."""
    return {
        "alone": [*HAZARD_FEATURES],
        "with_samples": [*SAMPLE_FEATURES],
        "locator": [*SENTENCE_FEATURES],
        "unsupported": [*SUPPORT_FEATURES],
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
    network: Arrays
    learned_words: list[str]
    static_vectors: StaticVectors | None
    """`None` if the network reads the manifest's embedding model instead."""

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
        static = groups.get("static")
        return cls(
            HazardModels(*(BoostedTrees(**groups[field.name]) for field in fields(HazardModels))),
            groups["network"],
            _split(groups["learned"]["words"]),
            StaticVectors(_split(static["words"]), static["table"]) if static else None,
        )

    def save(self, folder: Path, preset: Preset) -> str:
        """Write a preset's file, and return its SHA-256 for the manifest."""
        groups = {name: vars(trees) for name, trees in vars(self.models).items()}
        groups |= {"network": dict(self.network), "learned": {"words": _joined(self.learned_words)}}
        if self.static_vectors:
            groups["static"] = {
                "words": _joined(self.static_vectors.words),
                "table": self.static_vectors.table,
            }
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
    return np.array(" ".join(words).encode())


def _split(words: NDArray[np.bytes_]) -> list[str]:
    return list(words.item().decode().split())
