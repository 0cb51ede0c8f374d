"""A disk cache of replies, so that a resumed run repeats no request."""

import hashlib
import json
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from rafs.errors import OutputError

# The sub-folder of the entries. Change it when their layout or meaning does, so that old ones are not read.
CACHE_VERSION = "replies-2"
# Weights, settings, chat templates and vocabularies.
_MODEL_FILES = (".safetensors", ".bin", ".npz", ".json", ".jinja", ".model", ".txt")


def digest(value: object) -> str:
    """A hash of anything that JSON can hold, the same in every process."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def file_stamps(folder: Path) -> list[list[object]]:
    """The name, size and dates of each file that shapes a model's output, for the key of a cache.

    A copy can keep a file's size and its date of modification, but not the date of its last change.
    """
    files = {
        file.name: file.stat() for file in folder.glob("*") if file.suffix in _MODEL_FILES and file.is_file()
    }
    return [[name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns] for name, stat in sorted(files.items())]


@dataclass(frozen=True)
class Cache:
    """One small JSON file for each entry, named by a hash of its key and readable by its owner alone.

    A file appears whole or not at all, so threads, processes and machines can share a folder.
    """

    folder: Path

    @classmethod
    def from_setting(cls, setting: bool | str) -> Self | None:
        """The folder named; for `True`, `rafs` in the user's cache folder; for `False`, no cache."""
        if isinstance(setting, str):
            return cls(Path(setting).expanduser())
        home = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
        return cls(Path(home, "rafs").expanduser()) if setting else None

    def get(self, key: object) -> Any:
        """The value kept under the key. `None` if there is none, or a crash has damaged it."""
        try:
            return json.loads(self._path(key).read_bytes())
        except (OSError, ValueError):
            return None

    def put(self, key: object, value: object) -> None:
        """Store a JSON value under a JSON key."""
        path = self._path(key)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
                json.dump(value, draft)
            Path(draft.name).replace(path)
        except OSError as error:
            raise OutputError(
                f"can't write to the cache in {self.folder}: {error.strerror}. "
                "Set models.cache to another folder, or to false"
            ) from None

    def _path(self, key: object) -> Path:
        name = digest(key)
        return self.folder / CACHE_VERSION / name[:2] / f"{name[2:]}.json"
