"""A mapping and a sequence that are worked out when they are first read. Most results quote no note."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar

from propcache.api import cached_property

Notes = TypeVar("Notes", Mapping[int, str], Sequence[str])


class _Deferred(Generic[Notes]):
    def __init__(self, write: Callable[[], Notes]) -> None:
        self._write: Callable[[], Notes] = write

    @cached_property
    def _notes(self) -> Notes:
        return self._write()

    def __getitem__(self, at: Any) -> Any:
        return self._notes[at]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._notes)

    def __len__(self) -> int:
        return len(self._notes)


class DeferredMapping(_Deferred[Mapping[int, str]], Mapping[int, str]):
    """The mapping that a function returns."""


class DeferredSequence(_Deferred[Sequence[str]], Sequence[str]):
    """The sequence that a function returns."""

    def __eq__(self, other: object) -> bool:
        return self._notes == other
