"""A list in a temporary file, so that a large input can be read once and then accessed in any order."""

import os
import pickle
import tempfile
from array import array
from collections.abc import Iterator
from contextlib import suppress
from typing import Generic, Self, TypeVar

from rafs.errors import OutputError

Item = TypeVar("Item")


class Spool(Generic[Item]):
    """Append items, then read them by index. The file has no name, so even a kill leaves nothing behind."""

    def __init__(self) -> None:
        self._offsets = array("q")

    def __enter__(self) -> Self:
        self._file = tempfile.TemporaryFile()
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # On a full disk, closing tries the failed write again.
            self._file.close()

    def append(self, item: Item) -> None:
        pickled = pickle.dumps(item)
        try:
            self._offsets.append(self._file.seek(0, os.SEEK_END))
            self._file.write(pickled)
            self._file.flush()
        except OSError as error:
            raise OutputError(
                f"can't write a temporary file in {tempfile.gettempdir()}: {error.strerror}. "
                "Free some space there, or set TMPDIR"
            ) from None

    def __len__(self) -> int:
        return len(self._offsets)

    def __getitem__(self, index: int) -> Item:
        self._file.seek(self._offsets[index])
        item: Item = pickle.load(self._file)
        return item

    def __iter__(self) -> Iterator[Item]:
        return map(self.__getitem__, range(len(self)))
